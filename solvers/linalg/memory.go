package linalg

import (
	"sync"
	"unsafe"

	"github.com/coterie/coterie/framework/parallel"
)

// streamGrain is the number of items in one task of a pass that only streams memory.
const streamGrain = 1 << 15

type number interface {
	Float | int | int32 | int64
}

func sizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}

// Constant is a vector of n equal values.
func Constant(n int, value float64) []float64 {
	v := parallel.Make[float64](n)
	parallel.For(n, streamGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			v[i] = value
		}
	})
	return v
}

// convert is a copy of from in another type. It keeps nil.
func convert[To, From number](from []From) []To {
	if from == nil {
		return nil
	}
	to := parallel.Make[To](len(from))
	parallel.For(len(from), streamGrain, func(lo, hi int) {
		for i, v := range from[lo:hi] {
			to[lo+i] = To(v)
		}
	})
	return to
}

// scratch lends arrays, so that products allocate once and may still run concurrently.
type scratch struct {
	sync.Mutex
	free [][]float64
}

// borrow is n values of any content, and the function that gives them back.
func (s *scratch) borrow[T Float](n int) (values []T, release func()) {
	var words []float64
	s.Lock()
	if last := len(s.free) - 1; last >= 0 {
		words, s.free = s.free[last], s.free[:last]
	}
	s.Unlock()
	if need := n*sizeOf[T]()/8 + 1; len(words) < need {
		words = parallel.Make[float64](need)
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&words[0])), n), func() {
		s.Lock()
		defer s.Unlock()
		s.free = append(s.free, words)
	}
}

// view is s under the name of its own type, in generic code that has checked which that is.
func view[To, From Float](s []From) []To {
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), len(s))
}
