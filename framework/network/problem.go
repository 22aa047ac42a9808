package network

import "fmt"

// Kind names a semidefinite program over matrices X with a unit diagonal.
type Kind string

const (
	// Bisection maximises the sum over i < j of s W_ij X_ij subject to X1 = 0.
	// With K above 2 it stands for the program with K equal communities.
	Bisection Kind = "bisection"
	// MaxCut maximises <L, X> / 4, where L is the Laplacian of W.
	MaxCut Kind = "maxcut"
)

// DefaultTolerance is the gap at which a relaxation has converged, unless told otherwise.
const DefaultTolerance = 1e-4

// A Problem says which program a relaxation solves.
type Problem struct {
	Kind Kind
	// Sign is s: 1 when edges lie within communities, -1 when between them, and
	// 0 to read it from the data. It is -1 for MaxCut.
	Sign int
	// K is the number of communities, at least 2.
	K int
}

// Status says why a solver stopped.
type Status string

const (
	// Converged means that the gap met the tolerance.
	Converged Status = "converged"
	// IterationLimit means that the solver used up its iterations.
	IterationLimit Status = "iteration-limit"
	// TimeLimit means that the solver reached its deadline.
	TimeLimit Status = "time-limit"
	// Loose means that the solver finished, but its method cannot close the gap.
	Loose Status = "loose"
)

// A Solution is the answer to a Problem.
type Solution struct {
	// Problem is the problem as resolved: its Sign is never 0.
	Problem Problem
	// Factor is V, where X = V V' is feasible.
	Factor *Points
	// Dual proves Bound. Its first entries, one for each node, are the
	// multipliers y of the unit diagonal. It is nil when there is no proof.
	Dual []float64
	// Objective is the value at X, and Bound an upper bound on the optimum:
	// +Inf when the solver has none.
	Objective, Bound float64
	// Gap is (Bound - Objective) / max(|Bound|, mean absolute weight).
	Gap    float64
	Status Status
	// Proof names the argument behind Bound, such as "cholesky".
	Proof string
	// Unique says that Factor is one column of signs, and X the only optimum.
	Unique bool
}

// An Iterate is one point of a solver's convergence trace.
type Iterate struct {
	Iteration int     `json:"iteration"`
	Seconds   float64 `json:"seconds"`
	Objective float64 `json:"objective"`
	// Bound is nil until the solver has proved one.
	Bound *float64 `json:"bound,omitempty"`
}

// Validate reports the first way in which s is no solution for so many nodes.
// It checks shapes, not mathematics.
func (s *Solution) Validate(nodes int) error {
	switch {
	case s.Problem.Sign != 1 && s.Problem.Sign != -1:
		return fmt.Errorf("sign %d is neither 1 nor -1", s.Problem.Sign)
	case s.Factor == nil:
		return fmt.Errorf("no factor")
	case s.Dual != nil && len(s.Dual) < nodes:
		return fmt.Errorf("%d dual values for %d nodes", len(s.Dual), nodes)
	case s.Objective-s.Objective != 0 || s.Bound != s.Bound:
		return fmt.Errorf("objective %v and bound %v must be numbers", s.Objective, s.Bound)
	}
	if err := finite("dual value", s.Dual); err != nil {
		return err
	}
	return s.Factor.Validate(nodes)
}
