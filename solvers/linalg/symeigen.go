package linalg

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/parallel"
)

// epsilon is the distance from 1 to the next float64.
const epsilon = 0x1p-52

// errNotFinite is the error for a matrix that holds, or whose products give, NaN or infinity.
var errNotFinite = errors.New("the matrix has entries that are not finite")

// SymEigen is the eigendecomposition of a dense symmetric matrix, by Householder
// reduction and implicit QL steps (Golub and Van Loan, section 8.3). It keeps the
// reflections and rotations, so the values cost 4n³/3 operations and each vector
// that is asked for about 9n² more. Factorize reuses the memory of an earlier call.
type SymEigen struct {
	// Values holds the eigenvalues, rising.
	Values []float64

	// Row i of reflectors holds, after its diagonal, u of the reflection I - uu'.
	reflectors    Dense[float64]
	diagonal, off []float64
	// order[i] is the place of Values[i] on the diagonal.
	order []int
	// rotations holds a cosine and a sine for each rotation of each chase in turn.
	rotations []float64
	chases    []chase
}

// A chase is one QL step: rotations of rows i and i+1, for i from last-1 down to first.
type chase struct{ first, last int }

// Factorize finds the eigenvalues of a, of which it reads the upper triangle.
func (e *SymEigen) Factorize(a Dense[float64]) error {
	n := a.Rows
	if e.reflectors.Rows != n {
		e.reflectors = NewDense[float64](n, n)
		e.Values, e.diagonal, e.off, e.order = make([]float64, n), make([]float64, n), make([]float64, n), make([]int, n)
		e.rotations = slices.Grow(e.rotations[:0], 5*n*n/2)
	}
	pack(e.reflectors, a)
	var peak, probe float64
	for i := range n {
		for _, v := range e.reflectors.Row(i)[i:] {
			if math.Abs(v) > peak {
				peak = math.Abs(v)
			}
			probe += v - v
		}
	}
	if probe != 0 {
		return errNotFinite
	}
	// With the largest entry near 1, no square overflows, and any that underflows is negligible.
	_, exponent := math.Frexp(max(peak, 0x1p-1000))
	floats.Scale(math.Ldexp(1, -exponent), e.reflectors.Data)
	e.tridiagonalize()
	e.diagonalize()
	for i := range e.order {
		e.order[i] = i
	}
	slices.SortFunc(e.order, func(i, j int) int { return cmp.Compare(e.diagonal[i], e.diagonal[j]) })
	for i, at := range e.order {
		e.Values[i] = math.Ldexp(e.diagonal[at], exponent)
	}
	return nil
}

// tridiagonalize applies a reflection for each row. One pass over the rest of
// the matrix both finishes the last reflection, A - uw' - wu', and multiplies by the next u.
func (e *SymEigen) tridiagonalize() {
	a, n := e.reflectors, e.reflectors.Rows
	u, w, product := make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		row := a.Row(i)
		Axpy(row[i:], -u[i], w[i:])
		Axpy(row[i:], -w[i], u[i:])
		next := row[i+1:]
		e.diagonal[i], e.off[i] = row[i], householder(next)
		clear(product)
		updateAndMultiply(a.Slice(i+1, n, i+1, n), u[i+1:], w[i+1:], next, product[i+1:])
		Axpy(product[i+1:], -Dot(next, product[i+1:])/2, next)
		u, w, product = row, product, w
	}
}

// householder overwrites x with u such that (I - uu')x is beta times the first unit vector.
func householder(x []float64) (beta float64) {
	norm := math.Sqrt(Dot(x, x))
	if norm < epsilon*epsilon {
		clear(x)
		return 0
	}
	beta = -math.Copysign(norm, x[0])
	x[0] -= beta
	floats.Scale(1/math.Sqrt(-beta*x[0]), x)
	return beta
}

// diagonalize runs QL steps with Wilkinson's shift, which always converge, and logs their rotations.
func (e *SymEigen) diagonalize() {
	d, off, n := e.diagonal, e.off, len(e.diagonal)
	e.rotations, e.chases = e.rotations[:0], e.chases[:0]
	for first := 0; first < n; {
		last := first
		for last < n-1 && math.Abs(off[last]) > epsilon*(0.5+math.Abs(d[last])+math.Abs(d[last+1])) {
			last++
		}
		if last == first {
			first++
			continue
		}
		g := (d[first+1] - d[first]) / (2 * off[first])
		g = d[last] - d[first] + off[first]/(g+math.Copysign(math.Sqrt(g*g+1), g))
		logged := len(e.rotations)
		e.rotations = slices.Grow(e.rotations, 2*(last-first))[:logged+2*(last-first)]
		log := e.rotations[logged:]
		sin, cos, p := 1.0, 1.0, 0.0
		for i := last - 1; i >= first; i-- {
			f, b := sin*off[i], cos*off[i]
			squared := f*f + g*g
			// In this form the division and the root run side by side. Their delay is all of the cost.
			inverse, r := 1/squared, math.Sqrt(squared)
			sin, cos = f*inverse*r, g*inverse*r
			if squared < 0x1p-600 {
				r, inverse, sin, cos = math.Hypot(f, g), 1, 0, 1
				if r > 0 {
					sin, cos = f/r, g/r
				}
				f, g = sin, cos
			}
			held := d[i+1] - p
			t := ((d[i]-held)*f + 2*g*b) * inverse
			p, g = f*t, g*t-b
			d[i+1], off[i+1] = held+p, r
			log[2*(last-1-i)], log[2*(last-1-i)+1] = cos, sin
		}
		d[first] -= p
		off[first], off[last] = g, 0
		e.chases = append(e.chases, chase{first, last})
	}
}

// Vectors has as its columns the unit eigenvectors of these entries of Values.
func (e *SymEigen) Vectors(indices ...int) Dense[float64] {
	n := len(e.Values)
	vectors := NewDense[float64](n, len(indices))
	// Small matrices are not worth a second thread.
	parallel.For(len(indices), stripWidth*(1+1<<14/(n*n+1)), func(lo, hi int) {
		strip := NewDense[float64](n, stripWidth)
		for ; lo < hi; lo += stripWidth {
			wanted := indices[lo:min(hi, lo+stripWidth)]
			clear(strip.Data)
			for j, index := range wanted {
				strip.Set(e.order[index], j, 1)
			}
			e.transformBack(strip.Data)
			for i := range n {
				copy(vectors.Row(i)[lo:lo+len(wanted)], strip.Row(i))
			}
		}
	})
	return vectors
}

// transformBack undoes the rotations and then the reflections, last first, on a strip of columns.
func (e *SymEigen) transformBack(strip []float64) {
	end := len(e.rotations)
	for _, c := range slices.Backward(e.chases) {
		start := end - 2*(c.last-c.first)
		rotateStrip(strip[c.first*stripWidth:(c.last+1)*stripWidth], e.rotations[start:end])
		end = start
	}
	for i := len(e.Values) - 2; i >= 0; i-- {
		reflectStrip(strip[(i+1)*stripWidth:], e.reflectors.Row(i)[i+1:])
	}
}
