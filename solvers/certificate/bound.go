package certificate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// boundSteps caps the products of one proof of a bound.
	boundSteps = 20000
	// liftPrecision is the share of a lift by which it may exceed the least that would do.
	liftPrecision = 0.01
)

// A Proof is an upper bound on the optimum, with the reason for it.
type Proof struct {
	Bound float64
	// Dual has a positive semidefinite slack, and its sum is Bound to rounding.
	Dual []float64
	// Method is Dominance, Cholesky or Lanczos.
	Method string
}

// Attempt tries to prove the bound goal from a nearly optimal dual vector, by
// sharing the excess of the goal over its sum among the nodes. It gives nil as
// soon as that is seen to fail, which is far cheaper than Bound.
func (p *Program) Attempt(ctx context.Context, dual []float64, goal float64) (*Proof, error) {
	dual = dual[:p.Nodes]
	return p.attempt(ctx, dual, p.slackOf(dual).scales(), goal)
}

func (p *Program) attempt(ctx context.Context, dual, shares []float64, goal float64) (*Proof, error) {
	raised := make([]float64, p.Nodes)
	floats.AddScaledTo(raised, dual, (goal-sumNoise(dual)-sum(dual))/sum(shares), shares)
	method, _ := p.slackOf(raised).positive(ctx, boundSteps)
	if method == "" {
		return nil, ctx.Err()
	}
	return &Proof{goal, raised, method}, nil
}

// Bound proves an upper bound from any dual vector y: the sum of y, less N times
// the least eigenvalue of its slack where that is negative, to within 1% of the
// second term. If goal is finite and y supports it, the bound is goal. After the
// deadline the bound is still valid, but looser.
func (p *Program) Bound(ctx context.Context, dual []float64, goal float64) (*Proof, error) {
	dual = dual[:p.Nodes]
	if !(floats.Norm(dual, math.Inf(1)) < 1e30*weightLimit) {
		return p.trivial(), nil
	}
	if goal-goal == 0 {
		if proof, err := p.attempt(ctx, dual, linalg.Constant(p.Nodes, 1), goal); proof != nil || err != nil {
			return proof, err
		}
	}
	lift, method := p.slackOf(dual).lift(ctx, nil, 1e-7*max(math.Abs(sum(dual)), p.meanWeight)/float64(p.Nodes))
	return p.lifted(dual, lift, method), ctx.Err()
}

// lifted is the proof by a dual vector that needs this lift, or the trivial one if that is no worse.
func (p *Program) lifted(dual []float64, lift float64, method string) *Proof {
	proof, trivial := &Proof{Dual: slices.Clone(dual), Method: method}, p.trivial()
	floats.AddConst(lift, proof.Dual)
	if proof.Bound = sum(proof.Dual) + sumNoise(proof.Dual); !(proof.Bound < trivial.Bound) {
		return trivial
	}
	return proof
}

// trivial is the bound at which every edge is as the objective would have it.
func (p *Program) trivial() *Proof {
	dual := slices.Clone(p.Diagonal())
	for i, reach := range p.Reach() {
		dual[i] += p.dominant(reach)
	}
	return &Proof{sum(dual) + sumNoise(dual), dual, Dominance}
}

// sumNoise covers the rounding in the sum of a dual vector, and in its entries.
func sumNoise(dual []float64) float64 { return 64 * epsilon * floats.Norm(dual, 1) }

// lift is a multiple of the identity that makes the slack positive semidefinite: within
// liftPrecision of the least, or at most enough above it. It goes on with run, unless that is nil.
func (s slack) lift(ctx context.Context, run *scaledLanczos, enough float64) (lift float64, method string) {
	for i, reach := range s.Reach() {
		lift = max(lift, s.dominant(reach)-s.diagonal[i])
	}
	if lift <= enough {
		return lift, Dominance
	}
	method = Dominance
	var needed float64
	for steps := 0; ; {
		if run != nil {
			least := run.least(50)
			needed = max(0, -least)
			floor := lastTrue(-lift, least, 40, func(x float64) bool { return run.excludes(x, s.Nodes, run.risk) })
			if proved := max(0, run.margin()-floor); proved < lift {
				lift, method = proved, Lanczos
			}
		}
		if lift-needed <= max(enough, liftPrecision*needed) || run != nil && run.exhausted || steps >= boundSteps || ctx.Err() != nil || steps >= 64 && s.late() {
			return lift, method
		}
		if s.choleskyPays(10) {
			return s.liftByCholesky(ctx, needed, lift, enough, method)
		}
		if run == nil {
			run = s.newRun(nil)
		}
		// A look costs about a hundred passes over the recurrence's coefficients.
		for end := steps + 1 + min(16, 1000*run.steps()/(s.Nodes+int(s.Entries))); steps < end && !run.exhausted; steps++ {
			run.step()
		}
	}
}

// liftByCholesky narrows the range from lo to hi, a lift that method has proved. It first hopes that lo is nearly enough.
func (s slack) liftByCholesky(ctx context.Context, lo, hi, enough float64, method string) (float64, string) {
	lifted := slack{Program: s.Program, diagonal: make([]float64, s.Nodes)}
	room := func() float64 { return max(enough, liftPrecision*lo, epsilon*hi) }
	for trial := lo + 0.9*room(); hi-lo > room() && ctx.Err() == nil; trial = math.Sqrt(lo) * math.Sqrt(hi) {
		copy(lifted.diagonal, s.diagonal)
		floats.AddConst(trial, lifted.diagonal)
		if proved, _ := lifted.factors(ctx); proved {
			hi, method = trial, Cholesky
		} else {
			lo = trial
		}
	}
	return hi, method
}
