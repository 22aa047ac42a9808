// Package certificate states the semidefinite programs that Coterie solves, and
// proves things about their answers: feasible values, upper bounds and unique
// optima. The solvers and the host, which checks other programs, share it.
//
// Both programs maximise <C, X> over positive semidefinite X with a unit
// diagonal. Bisection has C = sW / 2 and also X1 = 0; max-cut has C = L / 4.
// The sum of y bounds the optimum whenever the slack Diag(y) - C is positive
// semidefinite, for bisection in the complement of the ones vector.
package certificate

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	epsilon = 0x1p-52
	// weightLimit keeps the squares of weighted degrees within double precision.
	weightLimit = 1e100
)

// A Program is one semidefinite program on one network. Its cost matrix is
// C = Weight W + Diag(Diagonal). It is not safe for concurrent use.
type Program struct {
	// Problem is the problem as resolved: its Sign is never 0.
	Problem network.Problem
	Nodes   int
	W       linalg.Operator
	Weight  float64
	// Entries is at least the number of entries of W.
	Entries int64
	// Deadline, unless zero, is when proofs settle for what they have.
	Deadline time.Time

	net        *network.Network
	seed       uint64
	meanWeight float64
	// draws counts the Gaussian starts that proofs have used, and products their Lanczos steps.
	draws, products int

	// The rest is computed when first needed.
	diagonal, degrees, reach []float64
	negative                 bool
	guess                    *Split
	matrix                   *network.Matrix
	envelope                 *envelope
}

// New states the problem on a canonical network. A sign of 0 is read from the data.
func New(ctx context.Context, net *network.Network, problem network.Problem, seed uint64) (*Program, error) {
	p := &Program{Problem: problem, Nodes: net.Nodes, net: net, seed: seed}
	largest := p.surveyWeights()
	switch {
	case problem.Kind != network.Bisection && problem.Kind != network.MaxCut:
		return nil, network.Refuse("no problem %q; use %s or %s", problem.Kind, network.Bisection, network.MaxCut)
	case net.Nodes < 1 || net.Nodes < 2 && p.Balanced():
		return nil, network.Refuse("a network of %d nodes is too small to split", net.Nodes)
	case largest > weightLimit || largest > 0 && largest < 1/weightLimit:
		return nil, network.Refuse("the largest weight in magnitude is %g, outside %g to %g; rescale the weights", largest, 1/weightLimit, weightLimit)
	}
	p.W, p.Entries = linalg.ForVectors(net), linalg.SimilarityEntries(net)
	if !p.Balanced() {
		p.Problem.Sign, p.Weight = -1, -0.25
		return p, nil
	}
	if problem.Sign == 0 {
		if err := p.chooseSign(ctx); err != nil {
			return nil, err
		}
	}
	p.Weight = float64(p.Problem.Sign) / 2
	return p, nil
}

// surveyWeights notes the mean magnitude of the weights and whether any is negative, and gives the largest magnitude.
func (p *Program) surveyWeights() (largest float64) {
	var total float64
	for i := range p.net.Layers {
		weights := p.net.Layers[i].WeightRange()
		total, largest, p.negative = total+weights.Total, max(largest, weights.Largest()), p.negative || weights.Least < 0
	}
	p.meanWeight = total / float64(max(1, p.net.Edges()))
	return largest
}

// Balanced reports whether the program has the constraint X1 = 0.
func (p *Program) Balanced() bool { return p.Problem.Kind == network.Bisection }

// Diagonal is the diagonal of C, which the caller must not change.
func (p *Program) Diagonal() []float64 {
	if p.diagonal == nil {
		p.diagonal = make([]float64, p.Nodes)
		if !p.Balanced() {
			floats.ScaleTo(p.diagonal, -p.Weight, p.rowSums())
		}
	}
	return p.diagonal
}

// rowSums is W1.
func (p *Program) rowSums() []float64 {
	if p.degrees == nil {
		p.degrees = linalg.Degrees(p.W)
	}
	return p.degrees
}

// Reach bounds the sum of the magnitudes in each row of W. The caller must not change it.
func (p *Program) Reach() []float64 {
	if !p.negative {
		return p.rowSums()
	}
	if p.reach == nil {
		p.reach = make([]float64, p.Nodes)
		for i := range p.net.Layers {
			layer := &p.net.Layers[i]
			for e := range layer.Edges() {
				edge := layer.Edge(e)
				share := math.Abs(layer.Weight(e)) * float64(len(edge)-1)
				for _, node := range edge {
					p.reach[node] += share
				}
			}
		}
	}
	return p.reach
}

// Matrix is W, formed on the first call. Products with factors use it from then on.
func (p *Program) Matrix() *network.Matrix {
	if p.matrix == nil {
		p.matrix = linalg.Formed(p.W)
	}
	if p.matrix == nil {
		p.matrix = linalg.Similarity(p.net)
	}
	return p.matrix
}

// Gap is (bound - objective) / max(|bound|, mean absolute weight).
func (p *Program) Gap(objective, bound float64) float64 {
	switch {
	case math.IsInf(bound, 1):
		return bound
	case bound == objective:
		return 0
	}
	return (bound - objective) / max(math.Abs(bound), p.meanWeight)
}

// Goal is a bound whose gap above the objective is at most tolerance, and nearly that.
func (p *Program) Goal(objective, tolerance float64) float64 {
	return objective + tolerance*max(math.Abs(objective)/(1+tolerance), p.meanWeight)
}

// noise is the size of the rounding errors in an objective.
func (p *Program) noise() float64 { return 64 * epsilon * math.Abs(p.Weight) * sum(p.Reach()) }

func (p *Program) late() bool { return !p.Deadline.IsZero() && time.Now().After(p.Deadline) }

func (p *Program) random(use string) *rand.Rand { return parallel.Stream(p.seed, use, p.draws) }

// ones lists the unit vector along 1 if the program is balanced.
func (p *Program) ones() [][]float64 {
	if !p.Balanced() {
		return nil
	}
	return [][]float64{slices.Repeat([]float64{1 / math.Sqrt(float64(p.Nodes))}, p.Nodes)}
}

// sum adds in pairs, so that its error grows with the logarithm of the length.
func sum(x []float64) float64 {
	if len(x) > 64 {
		return sum(x[:len(x)/2]) + sum(x[len(x)/2:])
	}
	var total float64
	for _, v := range x {
		total += v
	}
	return total
}
