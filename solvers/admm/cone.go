package admm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// denseOrder is the order up to which a dense decomposition is the faster.
	denseOrder = 128
	// followSteps is the number of block products in one projection.
	followSteps = 4
)

// A cone projects a sequence of matrices on the positive semidefinite ones.
type cone struct {
	// null, unless nil, is a unit vector that the projections must send to zero.
	null []float64
	// exact rules out the iterative eigensolver, which works in single precision.
	exact bool
	seed  uint64

	// factor is that of the last projection, and vectors the eigenvectors behind it, with a few more.
	factor, vectors linalg.Dense[float64]
	dense           linalg.SymEigen
}

// project replaces the symmetric matrix in the upper triangle of m by its projection.
func (c *cone) project(ctx context.Context, m linalg.Dense[float64]) error {
	mirror(m)
	if c.null != nil {
		linalg.Deflate(m, c.null, -1)
	}
	values, err := c.positivePairs(ctx, m)
	if err != nil {
		return err
	}
	c.factor = c.vectors.Slice(0, m.Rows, 0, len(values)).Clone()
	for j, value := range values {
		values[j] = math.Sqrt(value)
	}
	for i := range m.Rows {
		floats.Mul(c.factor.Row(i), values)
	}
	linalg.Mul(m, c.factor, c.factor.T())
	return nil
}

// positivePairs gives the positive eigenvalues, falling, and leaves their vectors first in c.vectors.
// While they are few, some Lanczos steps from the last vectors follow them closely enough.
func (c *cone) positivePairs(ctx context.Context, m linalg.Dense[float64]) ([]float64, error) {
	n := m.Rows
	count := parallel.Chunks(c.factor.Cols+3, linalg.Lanes) * linalg.Lanes
	if !c.exact && n > denseOrder && 10*count < n {
		c.seed++
		pairs, err := linalg.Eigen{Count: count, Start: c.vectors, MaxSteps: followSteps, Tolerance: 2e-6, Seed: c.seed}.Solve(ctx, linalg.FromDense(m))
		if err != nil {
			return nil, err
		}
		c.vectors = pairs.Vectors
		return positive(pairs.Values), nil
	}
	if err := c.dense.Factorize(m); err != nil {
		return nil, err
	}
	values := slices.Clone(c.dense.Values)
	slices.Reverse(values)
	values = positive(values)
	indices := make([]int, len(values))
	for j := range indices {
		indices[j] = n - 1 - j
	}
	c.vectors = c.dense.Vectors(indices...)
	return values, nil
}

func positive(falling []float64) []float64 {
	return slices.DeleteFunc(falling, func(value float64) bool { return value <= 0 })
}

// mirror copies the upper triangle to the lower, in strips that stay in the cache.
func mirror(m linalg.Dense[float64]) {
	const strip = 32
	for left := 0; left < m.Rows; left += strip {
		for i := left; i < m.Rows; i++ {
			row := m.Row(i)[left:min(i, left+strip)]
			for j := range row {
				row[j] = m.At(left+j, i)
			}
		}
	}
}
