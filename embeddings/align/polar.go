package align

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/solvers/linalg"
)

// polar is the orthogonal factor of the square matrix a, which it overwrites.
// A search takes hundreds of tiny ones, and Hestenes' one-sided Jacobi method
// costs a tenth of a general singular value decomposition there.
func polar(a []float64, n int) []float64 {
	turns := headStart(a, n)
	for sweep, settled := 0, false; !settled && sweep < 60; sweep++ {
		settled = true
		for i := range n {
			for j := range i {
				settled = orthogonalise(a[i*n:][:n], a[j*n:][:n], turns[i*n:][:n], turns[j*n:][:n]) && settled
			}
		}
	}
	completeRows(a, n)
	factor := make([]float64, n*n)
	for k := range n {
		for i, v := range turns[k*n:][:n] {
			linalg.Axpy(factor[i*n:][:n], v, a[k*n:])
		}
	}
	return factor
}

// headStart turns the rows of a larger matrix by the eigenvectors of their Gram matrix, which spares all but a sweep or two, and gives that turn.
func headStart(a []float64, n int) []float64 {
	const large = 6
	rows := linalg.DenseOf(n, n, a)
	var gram linalg.SymEigen
	if n < large || gram.Factorize(linalg.Gram(rows.T(), rows.T())) != nil {
		return Identity(n)
	}
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	turn := gram.Vectors(all...).T().Clone()
	linalg.Mul(rows, turn, rows.Clone())
	return turn.Data
}

// orthogonalise turns rows p and q until they are orthogonal, and rows r and s
// alike. It reports whether they nearly were already.
func orthogonalise(p, q, r, s []float64) bool {
	var pp, qq, pq float64
	for k, v := range p {
		pp, qq, pq = pp+v*v, qq+q[k]*q[k], pq+v*q[k]
	}
	if pq*pq <= 1e-26*pp*qq {
		return true
	}
	// Jacobi's method squares the errors in each sweep.
	nearly := pq*pq <= 1e-16*pp*qq
	zeta := (qq - pp) / (2 * pq)
	tan := math.Copysign(1, zeta) / (math.Abs(zeta) + math.Sqrt(1+zeta*zeta))
	cos := 1 / math.Sqrt(1+tan*tan)
	sin := cos * tan
	for k := range p {
		p[k], q[k] = cos*p[k]-sin*q[k], sin*p[k]+cos*q[k]
		r[k], s[k] = cos*r[k]-sin*s[k], sin*r[k]+cos*s[k]
	}
	return nearly
}

// completeRows scales the orthogonal rows of a to length 1, and replaces those
// of no length with what the others leave out.
func completeRows(a []float64, n int) {
	var empty []int
	for k := range n {
		row := a[k*n:][:n]
		if square := floats.Dot(row, row); square > 1e-40 {
			floats.Scale(1/math.Sqrt(square), row)
		} else {
			clear(row)
			empty = append(empty, k)
		}
	}
	for _, k := range empty {
		for axis := range n {
			rest := make([]float64, n)
			rest[axis] = 1
			for other := range n {
				floats.AddScaled(rest, -a[other*n+axis], a[other*n:][:n])
			}
			// The squares over all axes add up to at least 1.
			if square := floats.Dot(rest, rest); square > 0.5/float64(n) {
				floats.ScaleTo(a[k*n:][:n], 1/math.Sqrt(square), rest)
				break
			}
		}
	}
}
