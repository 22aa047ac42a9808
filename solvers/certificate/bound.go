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
	trivial := p.trivial()
	if !(floats.Norm(dual, math.Inf(1)) < 1e30*weightLimit) {
		return trivial, nil
	}
	if goal-goal == 0 {
		if proof, err := p.attempt(ctx, dual, linalg.Constant(p.Nodes, 1), goal); proof != nil || err != nil {
			return proof, err
		}
	}
	enough := 1e-7 * max(math.Abs(sum(dual)), p.meanWeight) / float64(p.Nodes)
	lift, method := p.slackOf(dual).lift(ctx, enough)
	proof := &Proof{Dual: slices.Clone(dual), Method: method}
	floats.AddConst(lift, proof.Dual)
	if proof.Bound = sum(proof.Dual) + sumNoise(proof.Dual); !(proof.Bound < trivial.Bound) {
		proof = trivial
	}
	return proof, ctx.Err()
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

// lift is a multiple of the identity that makes the slack positive semidefinite:
// within liftPrecision of the least, or at most enough above it.
func (s slack) lift(ctx context.Context, enough float64) (lift float64, method string) {
	for i, reach := range s.Reach() {
		lift = max(lift, s.dominant(reach)-s.diagonal[i])
	}
	if lift <= enough {
		return lift, Dominance
	}
	method = Dominance
	var needed float64
	tight := func() bool { return lift-needed <= max(enough, liftPrecision*needed) }
	var run *scaledLanczos
	for steps := 0; !tight() && steps < boundSteps && ctx.Err() == nil && (steps < 64 || !s.late()); steps += 8 {
		if s.choleskyPays(10) {
			return s.liftByCholesky(ctx, max(needed, enough/2), lift, method)
		}
		if run == nil {
			run = s.newRun(linalg.Constant(s.Nodes, 1))
		}
		for k := 0; k < 8 && !run.exhausted; k++ {
			run.step()
		}
		least := run.least(50)
		needed = max(0, -least)
		floor := lastTrue(-lift, least, 40, func(x float64) bool { return run.excludes(x, s.Nodes, run.risk) })
		if proved := max(0, run.margin()-floor); proved < lift {
			lift, method = proved, Lanczos
		}
		if run.exhausted {
			break
		}
	}
	return lift, method
}

// liftByCholesky narrows the range from lo to hi, a lift that method has proved.
func (s slack) liftByCholesky(ctx context.Context, lo, hi float64, method string) (float64, string) {
	lifted := slack{Program: s.Program, diagonal: make([]float64, s.Nodes)}
	for lo = max(lo, epsilon*hi); hi > (1+liftPrecision)*lo && ctx.Err() == nil; {
		middle := math.Sqrt(lo) * math.Sqrt(hi)
		copy(lifted.diagonal, s.diagonal)
		floats.AddConst(middle, lifted.diagonal)
		if proved, _ := lifted.factors(ctx); proved {
			hi, method = middle, Cholesky
		} else {
			lo = middle
		}
	}
	return hi, method
}
