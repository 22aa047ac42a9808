package certificate

import (
	"context"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// FeasibleWithin is the largest Violation of a factor that counts as feasible.
// First-order solvers stop at about a tenth of it.
const FeasibleWithin = 1e-3

// A Verdict is what can be proved about a solution, without trusting its figures.
type Verdict struct {
	// Violation says how far the factor is from feasible, and Feasible that this is at most FeasibleWithin.
	Violation float64
	Feasible  bool
	// Objective is the value of the factor, once repaired to be exactly feasible.
	Objective float64
	// Bound is proved by the argument that Proof names. It is +Inf, as is Gap, when there is none.
	Bound, Gap float64
	Proof      string
	// BoundHolds says that the claimed bound is proved, to nine digits, and BoundFalse
	// that it lies below Objective. With neither, the claim is unverified.
	BoundHolds, BoundFalse bool
	// Unique says that the factor is one column of signs, and proved the only optimum.
	Unique bool
}

// Verify checks a solution on a canonical network. The seed should be one that the solver did not know.
func Verify(ctx context.Context, net *network.Network, s *network.Solution, seed uint64) (Verdict, error) {
	if err := s.Validate(net.Nodes); err != nil {
		return Verdict{}, err
	}
	if s.Problem.K > 2 {
		communities, err := NewCommunities(ctx, net, s.Problem, seed)
		if err != nil {
			return Verdict{}, err
		}
		return communities.verify(ctx, s)
	}
	p, err := New(ctx, net, s.Problem, seed)
	if err != nil {
		return Verdict{}, err
	}
	v := Verdict{Violation: p.Violation(s.Factor), Bound: math.Inf(1)}
	v.Feasible, v.Objective = v.Violation <= FeasibleWithin, p.Objective(p.Repair(s.Factor))
	leeway := 1e-9*max(math.Abs(v.Objective), p.meanWeight) + 2*p.noise()

	var proof *Proof
	if s.Factor.Dim == 1 && !slices.ContainsFunc(s.Factor.Coords, func(x float64) bool { return math.Abs(x) != 1 }) {
		proof, err = p.Unique(ctx, p.Split(s.Factor.Coords))
		v.Unique = proof != nil
	}
	v.BoundFalse = s.Bound < v.Objective-leeway
	if proof == nil && err == nil && s.Dual != nil {
		goal := s.Bound + leeway
		if v.BoundFalse {
			goal = math.NaN()
		}
		proof, err = p.Bound(ctx, s.Dual, goal)
	}
	if err != nil {
		return Verdict{}, err
	}
	if proof != nil {
		v.Bound, v.Proof = max(proof.Bound, v.Objective), proof.Method
		v.BoundHolds = !v.BoundFalse && !math.IsInf(s.Bound, 1) && proof.Bound <= s.Bound+leeway
	}
	v.Gap = p.Gap(v.Objective, v.Bound)
	return v, nil
}
