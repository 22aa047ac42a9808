package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/parallel"
)

// rowGrain is the number of rows in one task of a pass over a vector or a panel.
const rowGrain = 1 << 13

// wrapper is an operator made of one generic function, in its two precisions.
type wrapper struct {
	size   int
	vector func(dst, src []float64)
	panel  func(dst, src []float32)
}

func (w wrapper) Size() int                     { return w.size }
func (w wrapper) Apply(dst, src []float64)      { w.vector(dst, src) }
func (w wrapper) ApplyPanel(dst, src []float32) { w.panel(dst, src) }

// Scale is D A D, where D has the diagonal d. Like every wrapper, it shares its arguments.
func Scale(a Operator, d []float64) Operator {
	s := new(scratch)
	return wrapper{a.Size(), scaled[float64](a, d, s), scaled[float32](a, d, s)}
}

func scaled[T Float](a Operator, d []float64, s *scratch) func(dst, src []T) {
	lanes := lanesOf[T]()
	return func(dst, src []T) {
		inner, release := s.borrow[T](len(d) * lanes)
		defer release()
		parallel.For(len(d), rowGrain, func(lo, hi int) {
			scaleRows(inner[lo*lanes:], 0, src[lo*lanes:], d[lo:hi], src[lo*lanes:])
		})
		apply(a, dst, inner)
		parallel.For(len(d), rowGrain, func(lo, hi int) {
			scaleRows(dst[lo*lanes:], 0, dst[lo*lanes:], d[lo:hi], dst[lo*lanes:])
		})
	}
}

// Shift is alpha A + Diag(d). A nil d is zero.
func Shift(a Operator, alpha float64, d []float64) Operator {
	if d == nil {
		d = make([]float64, a.Size())
	}
	return wrapper{a.Size(), shifted[float64](a, alpha, d), shifted[float32](a, alpha, d)}
}

func shifted[T Float](a Operator, alpha float64, d []float64) func(dst, src []T) {
	lanes := lanesOf[T]()
	return func(dst, src []T) {
		apply(a, dst, src)
		parallel.For(len(d), rowGrain, func(lo, hi int) {
			scaleRows(dst[lo*lanes:], T(alpha), dst[lo*lanes:], d[lo:hi], src[lo*lanes:])
		})
	}
}

// Sum is the sum of one or more operators.
func Sum(terms ...Operator) Operator {
	if len(terms) == 1 {
		return terms[0]
	}
	s := new(scratch)
	return wrapper{terms[0].Size(), summed[float64](terms, s), summed[float32](terms, s)}
}

func summed[T Float](terms []Operator, s *scratch) func(dst, src []T) {
	return func(dst, src []T) {
		term, release := s.borrow[T](terms[0].Size() * lanesOf[T]())
		defer release()
		apply(terms[0], dst, src)
		for _, op := range terms[1:] {
			apply(op, term, src)
			parallel.For(len(term), streamGrain, func(lo, hi int) { Axpy(dst[lo:hi], 1, term[lo:hi]) })
		}
	}
}

// Product is A B, which is symmetric when B is the transpose of A.
func Product(a, b Operator) Operator {
	s := new(scratch)
	return wrapper{a.Size(), composed[float64](a, b, s), composed[float32](a, b, s)}
}

func composed[T Float](a, b Operator, s *scratch) func(dst, src []T) {
	return func(dst, src []T) {
		inner, release := s.borrow[T](a.Size() * lanesOf[T]())
		defer release()
		apply(b, inner, src)
		apply(a, dst, inner)
	}
}

// RankOne is A + weight u u'. Nest it for a higher rank.
func RankOne(a Operator, weight float64, u []float64) Operator {
	return wrapper{a.Size(), updated[float64](a, weight, u), updated[float32](a, weight, u)}
}

func updated[T Float](a Operator, weight float64, u []float64) func(dst, src []T) {
	return func(dst, src []T) {
		apply(a, dst, src)
		along := components(u, src)
		floats.Scale(weight, along)
		addOuter(dst, u, along)
	}
}

// Project is A on the complement of the vectors, and value times the identity
// on their span: P A P + value (I - P). Choose a value away from the end of the
// spectrum that you seek. The vectors may have any length and be dependent.
func Project(a Operator, value float64, vectors ...[]float64) Operator {
	var basis [][]float64
	for _, v := range vectors {
		u := slices.Clone(v)
		for _, earlier := range slices.Concat(basis, basis) {
			Axpy(u, -Dot(earlier, u), earlier)
		}
		if squared := Dot(u, u); squared > 1e-24*Dot(v, v) {
			floats.Scale(1/math.Sqrt(squared), u)
			basis = append(basis, u)
		}
	}
	s := new(scratch)
	return wrapper{a.Size(), projected[float64](a, value, basis, s), projected[float32](a, value, basis, s)}
}

func projected[T Float](a Operator, value float64, basis [][]float64, s *scratch) func(dst, src []T) {
	return func(dst, src []T) {
		inner, release := s.borrow[T](a.Size() * lanesOf[T]())
		defer release()
		copy(inner, src)
		removed := make([][]float64, len(basis))
		for i, u := range basis {
			removed[i] = components(u, inner)
			floats.Scale(-1, removed[i])
			addOuter(inner, u, removed[i])
		}
		apply(a, dst, inner)
		for i, u := range basis {
			along := components(u, dst)
			floats.AddScaled(along, value, removed[i])
			floats.Scale(-1, along)
			addOuter(dst, u, along)
		}
	}
}

// components is u'x for each column of x, a vector or a panel.
func components[T Float](u []float64, x []T) []float64 {
	return parallel.Sums(len(u), rowGrain, Lanes, func(lo, hi int, along []float64) {
		if vector, ok := any(x).([]float64); ok {
			along[0] = Dot(u[lo:hi], vector[lo:hi])
			return
		}
		var a, b, c, d, e, f, g, h float64
		for row := lo; row < hi; row++ {
			v, w := (*[Lanes]T)(x[row*Lanes:]), u[row]
			a, b, c, d = a+w*float64(v[0]), b+w*float64(v[1]), c+w*float64(v[2]), d+w*float64(v[3])
			e, f, g, h = e+w*float64(v[4]), f+w*float64(v[5]), g+w*float64(v[6]), h+w*float64(v[7])
		}
		*(*[Lanes]float64)(along) = [Lanes]float64{a, b, c, d, e, f, g, h}
	})
}

// addOuter adds u times along[j] to each column j of x, a vector or a panel.
func addOuter[T Float](x []T, u, along []float64) {
	parallel.For(len(u), rowGrain, func(lo, hi int) {
		if vector, ok := any(x).([]float64); ok {
			Axpy(vector[lo:hi], along[0], u[lo:hi])
			return
		}
		const run = 64
		var repeated [run * Lanes]T
		for i := range repeated {
			repeated[i] = T(along[i%Lanes])
		}
		for ; lo < hi; lo += run {
			scaleRows(x[lo*Lanes:], 1, x[lo*Lanes:], u[lo:min(hi, lo+run)], repeated[:])
		}
	})
}
