package linalg

import (
	"slices"
	"sync"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// entryGrain is the number of entries in one task of a sparse product.
const entryGrain = 1 << 15

// formed is a matrix in compressed rows.
type formed struct {
	*network.Matrix
	// cuts divides the rows into tasks of about equal work.
	cuts []int
	// Products with panels take stripes, unless that is nil, and else the narrow values.
	stripes func() *striped
	narrow  func() []float32
}

// FromMatrix is the operator of m, whose arrays it shares. Nil values stand for ones.
func FromMatrix(m *network.Matrix) Operator {
	if !slices.ContainsFunc(m.Values, func(v float64) bool { return v != 1 }) {
		m = &network.Matrix{Offsets: m.Offsets, Columns: m.Columns}
	}
	f := &formed{Matrix: m, cuts: cutRows(m.Offsets, entryGrain)}
	f.narrow = sync.OnceValue(func() []float32 { return convert[float32](m.Values) })
	f.stripes = sync.OnceValue(func() *striped {
		if f.Rows() > longPanel && stripesPay(f.Rows(), int64(len(f.Columns)), f.nearShare) {
			return stripeMatrix(m)
		}
		return nil
	})
	return f
}

// cutRows is the first row of each run of about grain rows and entries, and then the row count.
func cutRows(offsets []int64, grain int64) []int {
	cuts := []int{0}
	for row := 1; row < len(offsets); row++ {
		first := cuts[len(cuts)-1]
		if offsets[row]-offsets[first]+int64(row-first) >= grain || row == len(offsets)-1 {
			cuts = append(cuts, row)
		}
	}
	return cuts
}

func (f *formed) Size() int { return f.Rows() }

func (f *formed) Apply(dst, src []float64) { f.apply(dst, src) }

func (f *formed) ApplyPanel(dst, src []float32) {
	if stripes := f.stripes(); stripes != nil {
		stripes.ApplyPanel(dst, src)
	} else {
		f.apply(dst, src)
	}
}

func (f *formed) apply[T Float](dst, src []T) {
	f.eachRun(func(lo, hi int) { f.gatherRun(dst[lo*lanesOf[T]():], src, lo, hi) })
}

func (f *formed) eachRun(visit func(lo, hi int)) {
	parallel.Each(len(f.cuts)-1, func(_, task int) { visit(f.cuts[task], f.cuts[task+1]) })
}

// gatherRun sets the first rows of dst to rows lo up to hi of the product.
func (f *formed) gatherRun[T Float](dst, src []T, lo, hi int) {
	if lanesOf[T]() == 1 {
		gatherVector(view[float64](dst[:hi-lo]), view[float64](src[:f.Rows()]), f.Offsets[lo:hi+1], f.Columns, f.Values)
	} else {
		gatherPanel(view[float32](dst[:(hi-lo)*Lanes]), view[float32](src[:f.Rows()*Lanes]), f.Offsets[lo:hi+1], f.Columns, f.narrow())
	}
}

// nearShare is the share of entries near the diagonal, in a sample of rows.
func (f *formed) nearShare() float64 {
	var near, seen float64
	for row := 0; row < f.Rows(); row += 1 + f.Rows()/1000 {
		for _, column := range f.Columns[f.Offsets[row]:f.Offsets[row+1]] {
			if seen++; areNear(int32(row), column) {
				near++
			}
		}
	}
	return near / max(1, seen)
}

// Formed is the matrix behind an operator of FromMatrix, or of a network where
// its W was formed. It is nil for any other.
func Formed(op Operator) *network.Matrix {
	if f, ok := op.(*formed); ok {
		return withOnes(*f.Matrix)
	}
	return nil
}
