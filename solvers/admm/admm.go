// Package admm solves the programs of package certificate on dense matrices, by the
// alternating direction method of multipliers. It splits the constraints between the
// positive semidefinite cone, across the ones vector for a balanced program, and the
// entries: a unit diagonal and, for more than two communities, a floor.
//
// An iteration needs only the positive eigenpairs of one matrix, which are few and
// change little. It costs N² times their number, and memory grows as N².
package admm

import (
	"cmp"
	"context"
	"time"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/certificate"
)

// bytesPerEntry is the memory that the solver holds for each entry of X.
const bytesPerEntry = 160

// Solver is ADMM with Anderson acceleration and an adaptive step.
type Solver struct {
	// Tolerance is the gap at which to stop. The default is network.DefaultTolerance.
	Tolerance float64
	// Iterations is the most to take. The default is 20,000.
	Iterations int
	// Memory is how many bytes the solver may use. The default is 16 GB.
	Memory uint64
	// Deadline, unless zero, is when the solver gives its best point so far.
	Deadline time.Time
	Seed     uint64
	// Trace, unless nil, is told of the progress.
	Trace func(network.Iterate)
}

// Solve solves the problem on a canonical network. Its answer is always feasible, with a proved bound.
func (s Solver) Solve(ctx context.Context, net *network.Network, problem network.Problem) (*network.Solution, error) {
	start := time.Now()
	s.Tolerance, s.Iterations = cmp.Or(s.Tolerance, network.DefaultTolerance), cmp.Or(s.Iterations, 20_000)
	if err := s.fits(net.Nodes, problem.K); err != nil {
		return nil, err
	}
	program, err := certificate.NewCommunities(ctx, net, problem, s.Seed)
	if err != nil {
		return nil, err
	}
	program.Deadline = s.Deadline
	split, judge := newSplitting(program, s.Tolerance, s.Seed), newJudge(program, s.Tolerance)
	for iteration, look := 1, 1; ; iteration++ {
		if err := split.step(ctx); err != nil {
			return nil, err
		}
		var stop network.Status
		if iteration >= s.Iterations {
			stop = network.IterationLimit
		} else if !s.Deadline.IsZero() && time.Now().After(s.Deadline) {
			stop = network.TimeLimit
		}
		if iteration >= look || stop != "" {
			look = iteration + max(judge.interval(), iteration/16)
			if err := judge.examine(ctx, split, stop); err != nil {
				return nil, err
			}
			if s.Trace != nil {
				s.Trace(judge.iterate(iteration, time.Since(start)))
			}
			if judge.best.Status != "" {
				return judge.best, nil
			}
		}
		split.advance()
	}
}

func (s Solver) fits(nodes, k int) error {
	need, free := bytesPerEntry*float64(nodes)*float64(nodes), float64(cmp.Or(s.Memory, 16e9))
	if need <= free {
		return nil
	}
	instead := "burer-monteiro"
	if k > 2 {
		instead = "spectral, or burer-monteiro for two communities"
	}
	return network.Refuse("%d nodes need %.1f GB and %.1f GB are free; use %s", nodes, need/1e9, free/1e9, instead)
}
