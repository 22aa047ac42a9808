// Package rounding turns a factor V of X = VV' into two communities.
package rounding

import (
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// Principal turns the factor to its principal axes, which leaves X as it is.
// Column k is then the eigenvector of X for Values[k], its k-th largest
// eigenvalue, and has that as its squared length.
func Principal(factor *network.Points) (*network.Points, error) {
	v := view(factor)
	var eigen linalg.SymEigen
	if err := eigen.Factorize(linalg.Gram(v, v)); err != nil {
		return nil, err
	}
	turned, order := network.NewPoints(factor.Rows, factor.Dim), make([]int, factor.Dim)
	for k := range order {
		order[k] = factor.Dim - 1 - k
		turned.Values = append(turned.Values, max(0, eigen.Values[order[k]]))
	}
	linalg.Mul(view(turned), v, eigen.Vectors(order...))
	return turned, nil
}

// Sign labels the nodes by the signs of the top eigenvector of X, the last step
// of Algorithm 1 of Alaluusua, Avrachenkov, Kumar and Leskelä.
func Sign(factor *network.Points) (network.Labels, error) {
	turned, err := Principal(factor)
	if err != nil {
		return nil, err
	}
	return labelsOf(view(turned).Column(0)), nil
}

func view(p *network.Points) linalg.Dense[float64] { return linalg.DenseOf(p.Rows, p.Dim, p.Coords) }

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
