package linalg

import "math"

// choleskyLeaf is the order below which blocks are worked row by row.
const choleskyLeaf = 24

// Cholesky overwrites the upper triangle of a with R, where a = R'R, and
// reports whether a is positive definite to working precision. The matrix is
// stored by rows; its lower triangle is ignored and may be overwritten.
func Cholesky(a Dense[float64]) (definite bool) {
	n := a.Rows
	if n <= choleskyLeaf {
		for i := range n {
			row := a.Row(i)[i:]
			if !(row[0] > 0) || math.IsInf(row[0], 1) {
				return false
			}
			divide(row, math.Sqrt(row[0]))
			for j := 1; j < len(row); j++ {
				Axpy(a.Row(i + j)[i+j:], -row[j], row[j:])
			}
		}
		return true
	}
	half := splitPoint(n)
	first, right, last := a.Slice(0, half, 0, half), a.Slice(0, half, half, n), a.Slice(half, n, half, n)
	if !Cholesky(first) {
		return false
	}
	SolveTransposed(first, right)
	subtractGram(last, right)
	return Cholesky(last)
}

// splitPoint is about half of n, in whole tiles.
func splitPoint(n int) int { return (n/choleskyLeaf + 1) / 2 * choleskyLeaf }

func divide(v []float64, by float64) {
	for i := range v {
		v[i] /= by
	}
}

// SolveTransposed overwrites b with X, where R'X = b and R is the upper triangle of r.
func SolveTransposed(r, b Dense[float64]) {
	n := r.Rows
	if n <= choleskyLeaf {
		for i := range n {
			for j := range i {
				Axpy(b.Row(i), -r.At(j, i), b.Row(j))
			}
			divide(b.Row(i), r.At(i, i))
		}
		return
	}
	half := splitPoint(n)
	top, bottom := b.Slice(0, half, 0, b.Cols), b.Slice(half, n, 0, b.Cols)
	SolveTransposed(r.Slice(0, half, 0, half), top)
	MulAdd(bottom, -1, r.Slice(0, half, half, n).T(), top)
	SolveTransposed(r.Slice(half, n, half, n), bottom)
}

// subtractGram takes b'b from the upper triangle of c, and from some of the rest.
func subtractGram(c, b Dense[float64]) {
	for top := 0; top < c.Rows; top += blockRows {
		bottom := min(c.Rows, top+blockRows)
		MulAdd(c.Slice(top, bottom, top, c.Cols), -1, b.Slice(0, b.Rows, top, bottom).T(), b.Slice(0, b.Rows, top, b.Cols))
	}
}
