package certificate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// An Extreme is the leading eigenvector of Weight W, across the ones vector if the
// program is balanced, and the bound that its eigenvalue gives.
type Extreme struct {
	Vector []float64
	*Proof
	// Converged is false when the steps or the time ran out before the vector was found.
	Converged bool
}

// Extreme finds the vector to a residual of tolerance, as a share of the norm, and the
// bound to within half of that share. One recurrence serves both: a proof needs to
// know the end of the spectrum, and so has done most of the work for the vector.
func (p *Program) Extreme(ctx context.Context, tolerance float64) (*Extreme, error) {
	s := slack{Program: p, diagonal: make([]float64, p.Nodes)}
	run := s.newRun(nil)
	// The kept vectors may take as much memory as W does.
	run.basis = make([][]float32, 0, max(affordable(boundSteps, p.Nodes), min(256, int(4*p.Entries/int64(p.Nodes)))))
	var rest *lanczos
	var least float64
	var weights []float64
	e := &Extreme{}
	for due := 2; ; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if run.steps() == cap(run.basis) {
			rest = run.fork()
		}
		run.step()
		steps, last := run.steps(), run.exhausted || run.steps() == boundSteps || p.late()
		if steps < due && !last {
			continue
		}
		least, weights = run.leastPair()
		// Below 1e-7, copies of the eigenvalue appear that rounding has made.
		limit := max(1e-7, min(tolerance, 1e-3)) * max(math.Abs(least), run.norm()/2)
		if e.Converged = run.exhausted || math.Abs(run.beta[steps-1]*weights[steps-1]) <= limit; e.Converged || last {
			break
		}
		due = steps + 1 + min(8, 500*steps/(p.Nodes+int(p.Entries)))
	}
	e.Vector = run.combineKept(weights)
	for _, weight := range weights[len(run.basis):] { // The vectors that were not kept are made again.
		parallel.For(p.Nodes, vectorGrain, func(lo, hi int) { linalg.Axpy(e.Vector[lo:hi], weight, rest.current[lo:]) })
		if rest.step(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	run.project(e.Vector)

	// A shift of the operator leaves the vectors of the recurrence as they are.
	value := -run.least(50)
	floats.AddConst(value, s.diagonal)
	floats.AddConst(value, run.alpha)
	run.basis, run.floor, run.drift = nil, 2*run.floor, 2*run.drift
	dual := floats.AddTo(slices.Clone(s.diagonal), s.diagonal, p.Diagonal())
	if e.Proof = p.trivial(); e.Bound <= sum(dual) {
		return e, nil
	}
	lift, method := s.lift(ctx, run, (p.Goal(sum(dual), tolerance/2)-sum(dual))/float64(p.Nodes))
	e.Proof = p.lifted(dual, lift, method)
	return e, ctx.Err()
}
