// Package rounding turns a factor V of X = VV' into two communities.
package rounding

import (
	"context"
	"math"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/certificate"
	"github.com/coterie/coterie/solvers/linalg"
)

// Principal turns the factor to its principal axes, which leaves X as it is.
// Column k is then the eigenvector of X for Values[k], its k-th largest
// eigenvalue, and has that as its squared length.
func Principal(factor *network.Points) (*network.Points, error) {
	v := linalg.DenseOf(factor.Rows, factor.Dim, factor.Coords)
	var eigen linalg.SymEigen
	if err := eigen.Factorize(linalg.Gram(v, v)); err != nil {
		return nil, err
	}
	turned, order := network.NewPoints(factor.Rows, factor.Dim), make([]int, factor.Dim)
	for k := range order {
		order[k] = factor.Dim - 1 - k
		turned.Values = append(turned.Values, max(0, eigen.Values[order[k]]))
	}
	linalg.Mul(linalg.DenseOf(factor.Rows, factor.Dim, turned.Coords), v, eigen.Vectors(order...))
	return turned, nil
}

// Sign labels the nodes by the signs of the top eigenvector of X, the last step
// of Algorithm 1 of Alaluusua, Avrachenkov, Kumar and Leskelä.
func Sign(factor *network.Points) (network.Labels, error) {
	turned, err := Principal(factor)
	if err != nil {
		return nil, err
	}
	return labelsOf(linalg.DenseOf(turned.Rows, turned.Dim, turned.Coords).Column(0)), nil
}

// Hyperplane is the rounding of Goemans and Williamson (1995): the best of many
// cuts by a hyperplane, judged by the program's objective. The first hyperplane
// is that of Sign and the rest are random. For bisection each is moved to the
// median, so that the two sides differ by at most one node.
type Hyperplane struct {
	// Trials is the number of hyperplanes, at least 1. Eight of them cost one product with W.
	Trials int
	Seed   uint64
}

// Round labels the nodes of a canonical network.
func (h Hyperplane) Round(ctx context.Context, net *network.Network, problem network.Problem, factor *network.Points) (network.Labels, error) {
	if factor.Dim == 1 || factor.Rows < 2 { // Every hyperplane gives the same cut.
		return labelsOf(certificate.Round(problem.Kind, linalg.DenseOf(factor.Rows, factor.Dim, factor.Coords).Column(0))), nil
	}
	program, err := certificate.New(ctx, net, problem, h.Seed)
	if err != nil {
		return nil, err
	}
	turned, err := Principal(factor)
	if err != nil {
		return nil, err
	}
	n, v := turned.Rows, linalg.DenseOf(turned.Rows, turned.Dim, turned.Coords)
	var best []float64
	random, record := parallel.Stream(h.Seed, "hyperplanes", 0), math.Inf(-1)
	normals, heights := linalg.NewDense[float64](linalg.Lanes, turned.Dim), linalg.NewDense[float64](linalg.Lanes, n)
	for done := 0; done < h.Trials; done += linalg.Lanes {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for k := range normals.Data {
			normals.Data[k] = random.NormFloat64()
		}
		linalg.Mul(heights, normals, v.T())
		if done == 0 {
			copy(heights.Row(0), v.Column(0))
		}
		cuts := make([][]float64, linalg.Lanes)
		parallel.Each(len(cuts), func(_, k int) { cuts[k] = certificate.Round(problem.Kind, heights.Row(k)) })
		for k, value := range program.Values(cuts)[:min(len(cuts), h.Trials-done)] {
			if value > record {
				best, record = cuts[k], value
			}
		}
	}
	return labelsOf(best), nil
}

// labelsOf puts the negative entries in one community and the rest in the other.
func labelsOf(x []float64) network.Labels {
	labels := make(network.Labels, len(x))
	for i, v := range x {
		if v < 0 {
			labels[i] = 1
		}
	}
	return labels.BySize()
}
