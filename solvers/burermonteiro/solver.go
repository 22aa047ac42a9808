// Package burermonteiro solves the bisection and max-cut programs through a thin
// factor of X = VV' (Burer and Monteiro, 2003), and proves a bound with every answer.
package burermonteiro

import (
	"cmp"
	"context"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/certificate"
	"github.com/coterie/coterie/solvers/linalg"
	"github.com/coterie/coterie/solvers/rounding"
)

// DefaultSweeps is the default limit on sweeps.
const DefaultSweeps = 100_000

// fewDoubtful is the share of doubtful nodes up to which the climb starts from the guess.
const fewDoubtful = 0.01

// A Solver first guesses a split and tries to prove it the only optimum, or at
// least within the tolerance, in a few dozen products with W. Failing that it
// climbs by coordinate ascent, and widens the factor until the gap closes. A sweep
// costs the rank times the entries of W.
type Solver struct {
	// Tolerance is the gap to reach, above 0. The default is network.DefaultTolerance.
	Tolerance float64
	// Rank is the width of the first factor, rounded up to a multiple of 8. By default it follows the size.
	Rank int
	// Sweeps limits the sweeps over all nodes. The default is DefaultSweeps.
	Sweeps int
	// Deadline, unless zero, is when to give the best answer so far.
	Deadline time.Time
	Seed     uint64
	// Trace, unless nil, is told the best feasible value from time to time, and the bound at the end.
	Trace func(network.Iterate)
}

// search is the state of one call of Solve.
type search struct {
	Solver
	program *certificate.Program
	started time.Time
	sweeps  int

	// best is the best feasible factor so far.
	best      *network.Points
	objective float64
	// dual is the latest estimate, and proof is nil until the gap has closed.
	dual   []float64
	proof  *certificate.Proof
	unique bool
	// tried is the last signs that were offered for a proof.
	tried []float64
}

// Solve solves the problem, for two communities, on a canonical network. A
// solution that stops short says so in its status, and is still feasible and bounded.
func (s Solver) Solve(ctx context.Context, net *network.Network, problem network.Problem) (*network.Solution, error) {
	if problem.K != 2 {
		return nil, network.Refuse("k is %d, but the low-rank solver finds 2 communities; use admm or spectral", problem.K)
	}
	s.Tolerance, s.Sweeps = cmp.Or(s.Tolerance, network.DefaultTolerance), cmp.Or(s.Sweeps, DefaultSweeps)
	r := &search{Solver: s, started: time.Now(), objective: math.Inf(-1)}
	var err error
	if r.program, err = certificate.New(ctx, net, problem, s.Seed); err != nil {
		return nil, err
	}
	r.program.Deadline = s.Deadline
	guess, err := r.program.Guess(ctx)
	if err == nil {
		err = r.trySplit(ctx, guess)
	}
	status := network.Converged
	if err == nil && r.proof == nil {
		status, err = r.lowRank(ctx, net, guess)
	}
	if err != nil {
		return nil, err
	}
	return r.finish(ctx, status)
}

// offer keeps a feasible factor if it is the best so far.
func (r *search) offer(factor *network.Points, objective float64) {
	if objective >= r.objective {
		r.best, r.objective = factor, objective
	}
	r.trace(nil)
}

func (r *search) trace(bound *float64) {
	if r.Trace != nil {
		r.Trace(network.Iterate{Iteration: r.sweeps, Seconds: time.Since(r.started).Seconds(), Objective: r.objective, Bound: bound})
	}
}

// trySplit offers signs, and tries to prove them optimal unless something better is known.
func (r *search) trySplit(ctx context.Context, split *certificate.Split) error {
	r.tried = split.Signs
	if !r.program.Feasible(split) || r.program.Gap(split.Objective, r.objective) > 1e-12 {
		return nil
	}
	factor := &network.Points{Rows: len(split.Signs), Dim: 1, Coords: split.Signs, Values: []float64{float64(len(split.Signs))}}
	r.offer(factor, split.Objective)
	proof, err := r.program.Unique(ctx, split)
	if proof != nil {
		r.best, r.objective, r.proof, r.unique = factor, split.Objective, proof, true
	}
	if err != nil || r.proof != nil {
		return err
	}
	// The signs may be within the tolerance all the same: one of several optima, or short of one at a few nodes.
	r.dual = r.program.Dual(split)
	if dual := r.program.Firmed(split, 0.8*(r.goal()-r.objective)); dual != nil {
		r.proof, err = r.program.Attempt(ctx, dual, r.goal())
	}
	return err
}

// goal is the bound that would close the gap.
func (r *search) goal() float64 { return r.program.Goal(r.objective, 0.99*r.Tolerance) }

// tryBound tries to close the gap with the latest dual vector, that of a factor on
// its principal axes. The slack is nearly singular along the factor's columns, and
// the small ones may lie on a few doubtful nodes, so half of the room goes by leverage.
func (r *search) tryBound(ctx context.Context, factor *network.Points) (err error) {
	goal, leverage := r.goal(), make([]float64, factor.Rows)
	for i := range leverage {
		for k, x := range factor.Row(i) {
			leverage[i] += x * x / (factor.Values[k] + 1e-9*float64(factor.Rows))
		}
	}
	room := max(0, goal-floats.Sum(r.dual))
	dual := floats.AddScaledTo(leverage, r.dual, room/2/floats.Sum(leverage), leverage)
	r.proof, err = r.program.Attempt(ctx, dual, goal)
	return err
}

// lowRank climbs in rounds of growing length, and looks at the factor after each.
func (r *search) lowRank(ctx context.Context, net *network.Network, guess *certificate.Split) (network.Status, error) {
	var start []float64
	if r.program.Doubtful(guess) < fewDoubtful {
		start = guess.Signs
	}
	c := newClimb(newLayout(r.program, net), r.Rank, start, r.Seed)
	for previous := r.objective; ; {
		for end := min(r.Sweeps, r.sweeps+c.roundLength()); r.sweeps < end && !r.late(); r.sweeps++ {
			if err := ctx.Err(); err != nil {
				return "", err
			}
			began := time.Now()
			c.step()
			r.leaveTimeToFinish(time.Since(began))
		}
		factor, err := rounding.Principal(r.program.Repair(c.factor()))
		if err != nil {
			return "", err
		}
		objective, dual := r.program.Evaluate(factor)
		r.dual = dual
		r.offer(factor, objective)
		gain := math.Abs(r.program.Gap(previous, objective))
		previous = objective
		if gain < r.Tolerance {
			if err := r.tryBound(ctx, factor); err != nil {
				return "", err
			}
		}
		if r.proof != nil || factor.Values[0] > 0.9*float64(factor.Rows) {
			if err := r.tryRounding(ctx, factor); err != nil {
				return "", err
			}
		}
		switch {
		case r.proof != nil:
			return network.Converged, nil
		case r.late():
			return network.TimeLimit, nil
		case r.sweeps >= r.Sweeps:
			return network.IterationLimit, nil
		case !c.adapt(objective, factor.Values[:c.width], gain < 0.1*r.Tolerance):
			return network.Loose, nil
		}
	}
}

// tryRounding tries the signs of the top eigenvector, unless they have been tried.
func (r *search) tryRounding(ctx context.Context, factor *network.Points) error {
	signs := certificate.Round(r.program.Problem.Kind, linalg.DenseOf(factor.Rows, factor.Dim, factor.Coords).Column(0))
	if agreement := floats.Dot(signs, r.tried); math.Abs(agreement) == float64(len(signs)) {
		return nil
	}
	dual := r.dual
	err := r.trySplit(ctx, r.program.Split(signs))
	r.dual = dual
	return err
}

// finishingSweeps is about what a last look, a bound and the rounding that follows cost.
const finishingSweeps = 50

// leaveTimeToFinish brings the deadline of the search forward, by at most two thirds of its time.
func (r *search) leaveTimeToFinish(sweep time.Duration) {
	if !r.Deadline.IsZero() {
		r.program.Deadline = r.Deadline.Add(-min(finishingSweeps*sweep, r.Deadline.Sub(r.started)*2/3))
	}
}

func (r *search) late() bool {
	return !r.program.Deadline.IsZero() && time.Now().After(r.program.Deadline)
}

// finish states the answer, with the best bound that the dual vector gives if the gap is still open.
func (r *search) finish(ctx context.Context, status network.Status) (*network.Solution, error) {
	if r.proof == nil {
		var err error
		if r.proof, err = r.program.Bound(ctx, r.dual, math.NaN()); err != nil {
			return nil, err
		}
	}
	gap := r.program.Gap(r.objective, r.proof.Bound)
	if gap <= r.Tolerance {
		status = network.Converged
	} else if status == network.Converged { // Rounding errors exceed the tolerance.
		status = network.Loose
	}
	r.trace(&r.proof.Bound)
	return &network.Solution{
		Problem: r.program.Problem, Factor: r.best, Dual: r.proof.Dual, Objective: r.objective,
		Bound: r.proof.Bound, Gap: gap, Status: status, Proof: r.proof.Method, Unique: r.unique,
	}, nil
}
