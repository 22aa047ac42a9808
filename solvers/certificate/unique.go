package certificate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// uniqueSteps caps the products of one proof of uniqueness.
	uniqueSteps = 1000
	// multiplierTrials caps the values of the balance multiplier that are tried.
	multiplierTrials = 24
)

// A Split is a sign for each node, with its objective.
type Split struct {
	Signs     []float64
	Objective float64
	// field is Weight W Signs.
	field []float64
}

// Split evaluates these signs, which it keeps.
func (p *Program) Split(signs []float64) *Split {
	s := &Split{Signs: signs, field: make([]float64, p.Nodes)}
	p.W.Apply(s.field, signs)
	floats.Scale(p.Weight, s.field)
	s.Objective = sum(p.Dual(s))
	return s
}

// Dual is the vector y whose slack sends the signs to zero. Its sum is their objective.
func (p *Program) Dual(s *Split) []float64 {
	dual := floats.MulTo(make([]float64, p.Nodes), s.Signs, s.field)
	floats.Add(dual, p.Diagonal())
	return dual
}

// Feasible reports whether the signs meet the program's constraints.
func (p *Program) Feasible(s *Split) bool { return !p.Balanced() || floats.Sum(s.Signs) == 0 }

// Unique proves that the signs give the program's only optimum, or gives nil.
//
// It shows that the slack of Dual, which sends them to zero, is positive definite
// across them (Alaluusua, Avrachenkov, Kumar and Leskelä, lemma 1). In bisection
// Dual + mu Signs serves for any mu. The least eigenvalue is concave in mu, so
// each failure gives a vector that rules out all mu to one side.
func (p *Program) Unique(ctx context.Context, split *Split) (*Proof, error) {
	if !p.Feasible(split) {
		return nil, nil
	}
	s := slack{p, floats.MulTo(make([]float64, p.Nodes), split.Signs, split.field), split.Signs}
	var method string
	switch {
	case p.Nodes == 1 || p.Nodes == 2 && p.Balanced(): // Only one X is feasible.
		method = Dominance
	case p.Balanced():
		method = s.searchMultiplier(ctx)
	case floats.Min(s.diagonal) > 0:
		method, _ = s.positive(ctx, uniqueSteps)
	}
	if method == "" {
		return nil, ctx.Err()
	}
	floats.Add(s.diagonal, p.Diagonal())
	return &Proof{split.Objective + p.noise(), s.diagonal, method}, nil
}

// searchMultiplier adds a multiple of the kernel to the diagonal that makes the
// slack positive definite, and names the proof, or gives "".
func (s slack) searchMultiplier(ctx context.Context) string {
	base := slices.Clone(s.diagonal)
	lo, hi := s.multiplierRange()
	for trial := 0; trial < multiplierTrials && lo < hi && ctx.Err() == nil; trial++ {
		mu := (lo + hi) / 2
		floats.AddScaledTo(s.diagonal, base, mu, s.kernel)
		method, run := s.positive(ctx, uniqueSteps)
		if method != "" || s.late() || run != nil && run.steps() >= uniqueSteps {
			return method
		}
		// Along the witness, the form is value + slope (mu' - mu).
		value, slope := s.witness(run)
		if root := mu - min(value, 0)/slope; slope > 0 {
			lo = root
		} else {
			hi = root
		}
		if slope == 0 {
			break
		}
	}
	return ""
}

// multiplierRange is where the slack is positive along each node's own vector, e_i - 1/N.
func (s slack) multiplierRange() (lo, hi float64) {
	n, degrees := float64(s.Nodes), s.rowSums()
	whole := (sum(s.diagonal) - s.Weight*sum(degrees)) / (n * n)
	lo, hi = math.Inf(-1), math.Inf(1)
	for i, sign := range s.kernel {
		room := s.diagonal[i] + (2*s.Weight*degrees[i]/n+whole)/(1-2/n)
		if sign > 0 {
			lo = max(lo, -room)
		} else {
			hi = min(hi, room)
		}
	}
	return lo, hi
}

// witness finds a vector x along which the slack S is least, by going on with
// run if there is one. It gives x'Sx, and its derivative in the multiplier.
func (s slack) witness(run *scaledLanczos) (value, slope float64) {
	if run == nil {
		run = s.newRun(s.scales())
	}
	for run.steps() < min(witnessSteps, s.Nodes-2) && !run.exhausted && (run.steps() < 12 || run.growth(0) > 0) {
		run.step()
	}
	x, product := run.ritzVector(1), make([]float64, s.Nodes)
	floats.Mul(x, run.roots)
	s.W.Apply(product, x)
	for i, v := range x {
		value += v * (s.diagonal[i]*v - s.Weight*product[i])
		slope += v * v * s.kernel[i]
	}
	return value, slope
}
