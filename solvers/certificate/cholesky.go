package certificate

import (
	"context"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// An envelope is the shape of a Cholesky factor under the reverse Cuthill-McKee
// order: each row is full from its first entry to the diagonal. It is narrow on
// paths, grids and small components, and the whole triangle on a dense matrix.
type envelope struct {
	matrix *network.Matrix
	// order gives the node of each row, and row the row of each node.
	order, row []int32
	// first is the column of each row's first entry.
	first []int32
	// entries is the size of the factor, and work its cost in multiplications.
	entries int
	work    float64
}

func newEnvelope(m *network.Matrix) *envelope {
	n := m.Rows()
	e := &envelope{matrix: m, order: linalg.CuthillMcKee(m), row: make([]int32, n), first: make([]int32, n)}
	slices.Reverse(e.order)
	for r, node := range e.order {
		e.row[node] = int32(r)
	}
	for r, node := range e.order {
		first := int32(r)
		columns, _ := m.Row(int(node))
		for _, j := range columns {
			first = min(first, e.row[j])
		}
		width := r - int(first)
		e.first[r] = first
		e.entries += width
		e.work += float64(width+1) * (float64(width)/2 + 30) // A short inner product costs its call.
	}
	return e
}

// positive proves that Diag(diagonal) - weight W is positive definite, in the
// complement of the ones vector if balanced. It factors that matrix less a
// margin, and checks afterwards that the margin covers the rounding errors.
// Refuted says that a failure is not for rounding alone: too many pivots were negative.
func (e *envelope) positive(ctx context.Context, diagonal []float64, weight float64, balanced bool) (proved, refuted bool) {
	n := len(diagonal)
	f := &factorisation{
		envelope: e, lower: make([]float64, 0, e.entries), starts: make([]int, n),
		inverses: make([]float64, n), errors: make([]float64, n),
	}
	margins := f.errorRates()
	rates := slices.Clone(margins)
	for r, node := range e.order {
		margins[r] *= 2 * math.Abs(diagonal[node])
	}
	for range 2 {
		if !f.run(ctx, diagonal, margins, weight, balanced) {
			return false, !balanced || f.negatives > 1
		}
		covered := true
		for r, rate := range rates {
			covered = covered && rate*f.errors[r] <= margins[r]
			margins[r] = max(margins[r], 4*rate*f.errors[r])
		}
		if covered {
			return true, false
		}
	}
	return false, false
}

// A factorisation is L D L' without pivoting. Its computed factors are exact
// for the matrix plus E, where |E| <= (width + 4) eps |L| |D| |L'| (Higham,
// Accuracy and Stability of Numerical Algorithms, theorem 9.3).
type factorisation struct {
	*envelope
	// lower holds L without its unit diagonal, and row r of it begins at starts[r].
	lower  []float64
	starts []int
	// inverses is the diagonal of 1 / D, and errors that of |L| |D| |L'|.
	inverses, errors []float64
	// negatives counts the pivots that are not positive.
	negatives int
}

// errorRates gives each row the factor by which its entry of errors becomes a
// diagonal matrix above E: |E_ij x_i x_j| is split evenly between rows i and j.
func (f *factorisation) errorRates() []float64 {
	rates, width := make([]float64, len(f.first)), 0
	opened := make([]int32, len(f.first))
	for r, first := range f.first {
		opened[first]++
		width = max(width, r-int(first))
	}
	open := 0
	for r, first := range f.first {
		open += int(opened[r])
		rates[r] = float64(width+4) * epsilon * float64(r-int(first)+open+1)
		open--
	}
	return rates
}

// run factors the matrix, and reports whether the signs of the pivots show it
// positive definite where it has to be.
func (f *factorisation) run(ctx context.Context, diagonal, margins []float64, weight float64, balanced bool) bool {
	f.lower, f.negatives = f.lower[:0], 0
	scaled := make([]float64, len(diagonal))
	for r, node := range f.order {
		first := int(f.first[r])
		clear(scaled[first:r])
		columns, values := f.matrix.Row(int(node))
		for k, j := range columns {
			if c := int(f.row[j]); c < r {
				scaled[c] = -weight * values[k]
			}
		}
		f.solve(scaled, first, r)
		f.starts[r] = len(f.lower)
		pivot, size := diagonal[node]-margins[r], 0.0
		for c := first; c < r; c++ {
			entry := scaled[c] * f.inverses[c]
			f.lower = append(f.lower, entry)
			pivot -= entry * scaled[c]
			size += math.Abs(entry * scaled[c])
		}
		if !(pivot > 0) {
			if f.negatives++; !balanced || f.negatives > 1 || !(pivot < 0) {
				return false
			}
		}
		f.inverses[r], f.errors[r] = 1/pivot, size+math.Abs(pivot)
		if r%256 == 0 && ctx.Err() != nil {
			return false
		}
	}
	return f.negatives == 0 || f.onesAreNegative(scaled)
}

// solve replaces x[lo:hi] by the solution of the same rows and columns of L.
func (f *factorisation) solve(x []float64, lo, hi int) {
	for r := lo + 1; r < hi; r++ {
		first := int(f.first[r])
		from := max(lo, first)
		x[r] -= linalg.Dot(x[from:r], f.lower[f.starts[r]+from-first:][:r-from])
	}
}

// onesAreNegative reports that 1' A^-1 1 < 0, beyond rounding. With one negative
// pivot, that makes A positive definite in the complement of the ones vector.
func (f *factorisation) onesAreNegative(x []float64) bool {
	for r := range x {
		x[r] = 1
	}
	f.solve(x, 0, len(x))
	var form, size float64
	for r, inverse := range f.inverses {
		form += x[r] * x[r] * inverse
		size += x[r] * x[r] * math.Abs(inverse)
	}
	n := float64(len(x))
	return form+(n+4)*(n+2)*epsilon*size < 0
}
