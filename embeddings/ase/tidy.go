package ase

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	rowGrain = 1 << 12
	// faint is the share of an even spread under which a component holds only the eigensolver's error.
	faint = 1e-4
)

// tidy turns unit eigenvectors into coordinates: it clears what they hold
// outside their own components, fixes their signs, and scales them by sqrt(|value|).
func tidy(n *network.Network, vectors linalg.Dense[float64], values []float64) {
	clearOtherComponents(n, vectors)
	factors := signs(vectors)
	for j, value := range values {
		factors[j] *= math.Sqrt(math.Abs(value))
	}
	parallel.For(vectors.Rows, rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for j, v := range vectors.Row(i) {
				vectors.Row(i)[j] = v*factors[j] + 0 // Adding zero turns -0 into 0.
			}
		}
	})
}

// clearOtherComponents gives exact zero rows to isolated nodes, and to the
// components that no vector belongs to. Scaling rows to unit length would
// otherwise turn their rounding errors into directions.
func clearOtherComponents(n *network.Network, vectors linalg.Dense[float64]) {
	even := faint / float64(n.Nodes)
	suspects := parallel.Sum(n.Nodes, rowGrain, func(lo, hi int) (count float64) {
		for i := lo; i < hi; i++ {
			if linalg.Dot(vectors.Row(i), vectors.Row(i)) < even {
				count++
			}
		}
		return count
	})
	if suspects > 0 {
		components := n.Components()
		sizes := components.Sizes()
		masses := make([]float64, len(sizes))
		for i, c := range components {
			masses[c] += linalg.Dot(vectors.Row(i), vectors.Row(i))
		}
		for i, c := range components {
			if masses[c] < even*float64(sizes[c]) {
				clear(vectors.Row(i))
			}
		}
	}
	for i, alone := range n.Isolated() {
		if alone {
			clear(vectors.Row(i))
		}
	}
}

// signs is 1 or -1 for each column, so as to make the sum of its cubes positive,
// which no renaming of nodes changes. A symmetric column gets its first large entry positive.
func signs(vectors linalg.Dense[float64]) []float64 {
	dim := vectors.Cols
	sums := parallel.Sums(vectors.Rows, rowGrain, 2*dim, func(lo, hi int, sums []float64) {
		for i := lo; i < hi; i++ {
			for j, v := range vectors.Row(i) {
				sums[2*j] += v * v * v
				sums[2*j+1] += math.Abs(v * v * v)
			}
		}
	})
	signs := make([]float64, dim)
	for j := range signs {
		skew, size := sums[2*j], sums[2*j+1]
		if math.Abs(skew) < 1e-4*size {
			column := vectors.Column(j)
			large := 0.4 * floats.Norm(column, math.Inf(1))
			for i := 0; math.Abs(skew) < large; i++ {
				skew = column[i]
			}
		}
		signs[j] = math.Copysign(1, skew)
	}
	return signs
}

// Sphere is the points scaled to unit length. Points at the origin stay there.
func Sphere(points *network.Points) *network.Points {
	unit := *points
	unit.Coords = parallel.Make[float64](len(points.Coords))
	parallel.For(points.Rows, rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row := points.Row(i)
			length := math.Sqrt(linalg.Dot(row, row))
			if length < 1e-150 || length > 1e150 {
				length = floats.Norm(row, 2)
			}
			for j := 0; length > 0 && j < len(row); j++ {
				unit.Row(i)[j] = row[j] / length
			}
		}
	})
	return &unit
}
