package linalg

import (
	"sync"

	"github.com/coterie/coterie/framework/parallel"
)

// A Dense is a view of a dense matrix: entry (i, j) is Data[i*RowStep+j*ColStep].
// Copies of a Dense share its entries.
type Dense[T Float] struct {
	Rows, Cols       int
	RowStep, ColStep int
	Data             []T
}

// NewDense is a matrix of zeros, stored row after row.
func NewDense[T Float](rows, cols int) Dense[T] {
	return DenseOf(rows, cols, parallel.Make[T](rows*cols))
}

// DenseOf views data as a matrix stored row after row, such as a panel or the coordinates of points.
func DenseOf[T Float](rows, cols int, data []T) Dense[T] {
	return Dense[T]{rows, cols, cols, 1, data[:rows*cols]}
}

// At is entry (i, j).
func (m Dense[T]) At(i, j int) T { return m.Data[i*m.RowStep+j*m.ColStep] }

// Set changes entry (i, j).
func (m Dense[T]) Set(i, j int, v T) { m.Data[i*m.RowStep+j*m.ColStep] = v }

// Row is row i, without a copy. ColStep must be 1.
func (m Dense[T]) Row(i int) []T { return m.Data[i*m.RowStep:][:m.Cols] }

// Column is a copy of column j.
func (m Dense[T]) Column(j int) []T { return m.Slice(0, m.Rows, j, j+1).Clone().Data }

// T views the transpose.
func (m Dense[T]) T() Dense[T] { return Dense[T]{m.Cols, m.Rows, m.ColStep, m.RowStep, m.Data} }

// Slice views rows [top, bottom) of columns [left, right).
func (m Dense[T]) Slice(top, bottom, left, right int) Dense[T] {
	first := min(len(m.Data), top*m.RowStep+left*m.ColStep)
	return Dense[T]{bottom - top, right - left, m.RowStep, m.ColStep, m.Data[first:]}
}

// Clone is a copy, stored row after row.
func (m Dense[T]) Clone() Dense[T] {
	clone := NewDense[T](m.Rows, m.Cols)
	Copy(clone, m)
	return clone
}

// Copy sets dst to src, which has the same shape and any precision.
func Copy[To, From Float](dst Dense[To], src Dense[From]) {
	parallel.For(src.Rows, 1+streamGrain/max(1, src.Cols), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			to, from := i*dst.RowStep, i*src.RowStep
			for range src.Cols {
				dst.Data[to] = To(src.Data[from])
				to, from = to+dst.ColStep, from+src.ColStep
			}
		}
	})
}

// FromDense is the operator of a square matrix stored by rows, which must not change afterwards.
func FromDense(a Dense[float64]) Operator {
	n := a.Rows
	single := sync.OnceValue(func() Dense[float32] {
		single := NewDense[float32](n, n)
		Copy(single, a)
		return single
	})
	return wrapper{n, func(dst, src []float64) {
		parallel.For(n, 1+4*streamGrain/max(1, n), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				dst[i] = Dot(a.Row(i), src)
			}
		})
	}, func(dst, src []float32) { Mul(DenseOf(n, Lanes, dst), single(), DenseOf(n, Lanes, src)) }}
}

// Deflate is Project for a symmetric matrix stored by rows, in place, and one unit vector u.
func Deflate(a Dense[float64], u []float64, value float64) {
	w := make([]float64, len(u))
	for i := range w {
		w[i] = Dot(a.Row(i), u)
	}
	Axpy(w, -(Dot(w, u)+value)/2, u)
	for i := range w {
		Axpy(a.Row(i), -u[i], w)
		Axpy(a.Row(i), -w[i], u)
	}
}
