package admm

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/certificate"
)

// A judge turns iterates, which are not quite feasible, into the best feasible point and proved bound so far.
type judge struct {
	certificate.Communities
	tolerance float64
	// best has a status once the solver should stop.
	best *network.Solution
	// tried is the last signs that failed to be the unique optimum.
	tried []float64
}

func newJudge(program certificate.Communities, tolerance float64) *judge {
	return &judge{Communities: program, tolerance: tolerance,
		best: &network.Solution{Problem: program.Problem, Objective: math.Inf(-1), Bound: math.Inf(1)}}
}

// interval is the number of iterations that repay one look.
func (j *judge) interval() int {
	if j.Problem.K > 2 {
		return 20
	}
	return 6
}

// examine looks at the current iterate. Stop, unless empty, is why it must be the last.
func (j *judge) examine(ctx context.Context, s *splitting, stop network.Status) error {
	look := j.lookAtTwo
	if j.Problem.K > 2 {
		look = j.lookAtMany
	}
	proof, err := look(ctx, s, stop != "")
	if err != nil {
		return err
	}
	best := j.best
	if proof != nil && (proof.Bound < best.Bound || best.Unique) {
		best.Bound, best.Dual, best.Proof = proof.Bound, proof.Dual, proof.Method
	}
	best.Bound = max(best.Bound, best.Objective)
	if best.Gap, best.Status = j.Gap(best.Objective, best.Bound), stop; best.Gap <= j.tolerance || best.Unique {
		best.Status = network.Converged
	}
	return nil
}

func (j *judge) offer(factor *network.Points, objective float64) {
	if objective > j.best.Objective {
		j.best.Factor, j.best.Objective = factor, objective
	}
}

func (j *judge) lookAtMany(ctx context.Context, s *splitting, _ bool) (*certificate.Proof, error) {
	j.offer(j.Settle(s.factor()))
	return j.Prove(ctx, s.multipliers())
}

// lookAtTwo also tries the signs of the leading eigenvector, which are exact long before an iterate of rank one is.
func (j *judge) lookAtTwo(ctx context.Context, s *splitting, last bool) (*certificate.Proof, error) {
	raw := s.factor()
	leading := make([]float64, j.Nodes)
	for i := range leading {
		leading[i] = raw.Row(i)[0]
	}
	split := j.Split(certificate.Round(j.Problem.Kind, leading))
	factor := j.Repair(raw)
	objective, dual := j.Evaluate(factor)
	j.offer(factor, objective)
	if j.Feasible(split) && j.Goal(split.Objective, 1e-12) >= j.best.Objective {
		signs := &network.Points{Rows: j.Nodes, Dim: 1, Coords: split.Signs}
		j.offer(signs, split.Objective)
		if !slices.Equal(split.Signs, j.tried) {
			j.tried = split.Signs
			if proof, err := j.Unique(ctx, split); proof != nil || err != nil {
				j.best.Factor, j.best.Objective, j.best.Unique = signs, split.Objective, true
				return proof, err
			}
		}
	}
	proof, err := j.Attempt(ctx, dual, j.Goal(j.best.Objective, j.tolerance))
	if proof == nil && err == nil && last {
		return j.Bound(ctx, dual, math.NaN())
	}
	return proof, err
}

func (j *judge) iterate(iteration int, elapsed time.Duration) network.Iterate {
	iterate := network.Iterate{Iteration: iteration, Seconds: elapsed.Seconds(), Objective: j.best.Objective}
	if bound := j.best.Bound; !math.IsInf(bound, 1) {
		iterate.Bound = &bound
	}
	return iterate
}
