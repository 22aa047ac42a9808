package certificate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// guessSteps caps the products spent on the ends of the spectrum.
	guessSteps = 40
	// cleanUps caps the rounds in which all nodes follow their neighbours.
	cleanUps = 6
	// closeCall is about the lead that skew gives s = 1 in a hypergraph with no structure.
	closeCall = 0.15
)

// chooseSign reads s from the data. It splits the nodes at the median of each
// extreme eigenvector of the centred W, and keeps the split x that lies further
// from chance in x'Wx. The noise in a hypergraph's W is skewed, and alone would
// favour s = 1 by about N times the centre of its spectrum. So s = -1 is allowed
// that much, but only in a close call: real triangles skew a spectrum too.
func (p *Program) chooseSign(ctx context.Context) error {
	run, err := p.spectrumEnds(ctx, 1, -1)
	if err != nil {
		return err
	}
	n, product := float64(p.Nodes), make([]float64, p.Nodes)
	chance := -sum(p.rowSums()) / (n * (n - 1)) * (n - float64(p.Nodes%2))
	centre, _ := median(run.alpha) // The recurrence's diagonal tends to it.
	furthest, skew := math.Inf(-1), max(0, n*centre-chance)
	for _, sign := range []int{1, -1} {
		signs := Round(p.Problem.Kind, run.ritzVector(-float64(sign)))
		p.W.Apply(product, signs)
		distance := math.Abs(linalg.Dot(signs, product) - chance)
		if sign < 0 {
			distance += min(skew, closeCall*distance)
		}
		if distance > furthest {
			furthest, p.Problem.Sign = distance, sign
			p.guess = &Split{Signs: signs, field: floats.ScaleTo(make([]float64, p.Nodes), float64(sign)/2, product)}
		}
	}
	p.guess.Objective = sum(p.Dual(p.guess))
	return nil
}

// spectrumEnds runs Lanczos on W until the largest eigenvalue of each sign times
// W is roughly known, or one stands far beyond the other end.
func (p *Program) spectrumEnds(ctx context.Context, signs ...float64) (*lanczos, error) {
	run := newLanczos(p.Nodes, product{start: p.W.Apply}, p.ones(), affordable(guessSteps, p.Nodes), p.random("guess"))
	for settled := false; !settled; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		run.step()
		steps := run.steps()
		if run.exhausted || steps == cap(run.basis) || p.late() {
			break
		}
		if steps < 4 || p.Nodes < 1000 && steps%6 != 0 { // On a small network a look costs more than a step.
			continue
		}
		settled = true
		for _, sign := range signs {
			value, vector := run.times(-sign).leastPair()
			residual := math.Abs(run.beta[steps-1] * vector[steps-1] / value)
			if residual < 0.1 && value < 0 && run.times(sign).growth(value/2) > 0 {
				return run, nil
			}
			settled = settled && residual < 0.03
		}
	}
	return run, nil
}

// Guess is a good split at the cost of a few products: the signs of the extreme
// eigenvector of W, after which the nodes follow their neighbours while that
// raises the objective. Above the threshold of exact recovery it is the optimum.
func (p *Program) Guess(ctx context.Context) (*Split, error) {
	if p.guess == nil {
		sign := float64(p.Problem.Sign)
		run, err := p.spectrumEnds(ctx, sign)
		if err != nil {
			return nil, err
		}
		p.guess = p.Split(Round(p.Problem.Kind, run.ritzVector(-sign)))
	}
	for round := 0; round < cleanUps && ctx.Err() == nil && !p.late(); round++ {
		signs := Round(p.Problem.Kind, p.guess.field)
		if slices.Equal(signs, p.guess.Signs) {
			break
		}
		next := p.Split(signs)
		if next.Objective <= p.guess.Objective {
			break
		}
		p.guess = next
	}
	return p.guess, ctx.Err()
}

// Round gives the signs of x. In bisection it splits x at its median, and the
// signs then sum to 0, or to 1 for an odd number of nodes.
func Round(kind network.Kind, x []float64) []float64 {
	signs, threshold, ties := make([]float64, len(x)), 0.0, len(x)
	if kind == network.Bisection && len(x) > 0 {
		threshold, ties = median(x)
	}
	for i, v := range x {
		signs[i] = math.Copysign(1, v-threshold)
		if v == threshold {
			signs[i] = math.Copysign(1, float64(ties-1))
			ties--
		}
	}
	return signs
}

// median is the least value in the upper half of x, and how many of its copies
// lie in that half. It narrows a histogram, in time linear in the length.
func median(x []float64) (value float64, ties int) {
	const bins = 1024
	wanted := (len(x) + 1) / 2
	for len(x) > 64 {
		lo, hi := floats.Min(x), floats.Max(x)
		scale := (bins - 1) / (hi - lo)
		if !(0 < scale && scale < math.MaxFloat64) {
			break
		}
		var counts [bins]int
		for _, v := range x {
			counts[int((v-lo)*scale)]++
		}
		bin := bins - 1
		for ; counts[bin] < wanted; bin-- {
			wanted -= counts[bin]
		}
		inside := make([]float64, 0, counts[bin])
		for _, v := range x {
			if int((v-lo)*scale) == bin {
				inside = append(inside, v)
			}
		}
		x = inside
	}
	x = slices.Clone(x)
	slices.Sort(x)
	half := x[len(x)-wanted:]
	for ties < len(half) && half[ties] == half[0] {
		ties++
	}
	return half[0], ties
}
