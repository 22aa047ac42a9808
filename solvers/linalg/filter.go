package linalg

import (
	"math"

	"github.com/coterie/coterie/framework/parallel"
)

// A filter is a Chebyshev polynomial of an operator. It stays within 1 on the unwanted part of
// the spectrum and rises steeply beyond. Where eigenvalues crowd, Lanczos on it needs no more
// products than on the operator, and far less orthogonalisation (Fang and Saad, 2012).
type filter struct {
	// The polynomial is T((x - centre) / radius). A negative radius turns the smallest into the largest.
	centre, radius float64
	// degree is one more than a multiple of 4.
	degree int
}

const (
	leastDegree, mostDegree = 5, 61
	// steepest bounds the filter at the first eigenvalue, so that single precision still sees the last.
	steepest = 3e3
)

// newFilter has about this degree, and is about 2 at the score last. The scores
// run from worst to first. It is nil if the first stands too far out for any to help.
func newFilter(end End, first, last, worst float64, degree int) *filter {
	for degree = min(mostDegree, max(leastDegree, degree/4*4+1)); degree >= leastDegree; degree -= 4 {
		f := &filter{radius: last / math.Cosh(1.3/float64(degree)), degree: degree}
		if end != LargestMagnitude {
			bottom := worst - 0.1*(last-worst) // Ritz values fall short of the end.
			f.radius = (last - bottom) / (1 + math.Cosh(1.3/float64(degree)))
			f.centre = bottom + f.radius
		}
		if f.radius > 0 && float64(degree)*math.Acosh((first-f.centre)/f.radius) < math.Acosh(steepest) {
			if end == Smallest {
				f.centre, f.radius = -f.centre, -f.radius
			}
			return f
		}
	}
	return nil
}

// excess is how far an eigenvalue lies beyond the point where the filter is the root of steepest.
// Lowered by that, it still stands clear of the crowd, and so cannot drop out of the block.
func (f *filter) excess(value float64) float64 {
	reach := math.Abs(f.radius) * math.Cosh(math.Acosh(math.Sqrt(steepest))/float64(f.degree))
	return value - max(f.centre-reach, min(value, f.centre+reach))
}

// A feed hands the product of an operator with src to use, from any thread, in runs of entries that start at lo.
type feed[T Float] func(src []T, use func(lo int, run []T))

// apply sets dst to the filter of an operator times src. It carries the terms of the
// recurrence with the signs + + - - in turn, so that each is added to the one two before.
func (f *filter) apply[T Float](product feed[T], s *scratch, dst, src []T) {
	newer, release := s.borrow[T](len(src))
	defer release()
	older := dst
	copy(newer, src)
	clear(older)
	for term := 1; term <= f.degree; term++ {
		factor := float64(term%2*4-2) / f.radius
		if term == 1 {
			factor /= 2
		}
		product(newer, func(lo int, run []T) {
			sums := older[lo:][:len(run)]
			if Axpy(sums, T(factor), run); f.centre != 0 {
				Axpy(sums, T(-factor*f.centre), newer[lo:])
			}
		})
		older, newer = newer, older
	}
}

// feedWhole feeds a product once all of it is done.
func feedWhole[T Float](op func(dst, src []T), s *scratch) feed[T] {
	return func(src []T, use func(int, []T)) {
		product, release := s.borrow[T](len(src))
		defer release()
		op(product, src)
		parallel.For(len(src), streamGrain/4, func(lo, hi int) { use(lo, product[lo:hi]) })
	}
}

// feedRuns feeds each run of rows while it is in the cache, which halves the traffic of a mesh's product.
func (f *formed) feedRuns[T Float](s *scratch) feed[T] {
	return func(src []T, use func(int, []T)) {
		f.eachRun(func(lo, hi int) {
			space, release := s.borrow[T](entryGrain * lanesOf[T]())
			defer release()
			f.gatherRun(space, src, lo, hi)
			use(lo*lanesOf[T](), space[:(hi-lo)*lanesOf[T]()])
		})
	}
}
