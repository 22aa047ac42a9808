package certificate

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// keptEntries caps the Lanczos vectors that are stored for Ritz vectors.
	keptEntries = 1 << 25
	// vectorGrain is the number of entries of a vector in one task.
	vectorGrain = 1 << 13
)

// lanczos is the three-term recurrence of a symmetric operator from a Gaussian
// start. It never restarts, since the proof in tridiagonal.excludes is about
// the polynomials of that one start.
type lanczos struct {
	tridiagonal
	product
	// avoid holds orthonormal vectors, in whose complement the recurrence stays.
	avoid                   [][]float64
	previous, current, next []float64
	// basis holds the first vectors of the recurrence, up to its capacity.
	basis [][]float32
	// exhausted says that the vectors span an invariant subspace.
	exhausted bool
}

// A product is an operator in two halves, so that the second shares a pass over memory with the recurrence.
type product struct {
	start func(dst, x []float64)
	// finish completes entries lo to hi. It may be nil.
	finish func(dst, x []float64, lo, hi int)
}

// newLanczos starts a recurrence in dimension n that keeps its first keep vectors.
func newLanczos(n int, p product, avoid [][]float64, keep int, random *rand.Rand) *lanczos {
	l := &lanczos{
		product: p, avoid: avoid, basis: make([][]float32, 0, keep),
		previous: parallel.Make[float64](n), current: parallel.Make[float64](n), next: parallel.Make[float64](n),
	}
	for i := range l.current {
		l.current[i] = random.NormFloat64()
	}
	l.project(l.current)
	normalise(l.current)
	return l
}

// affordable is so many kept vectors of length n, memory allowing.
func affordable(keep, n int) int { return min(keep, max(16, keptEntries/n)) }

func (l *lanczos) project(x []float64) {
	for _, u := range l.avoid {
		linalg.Axpy(x, -linalg.Dot(u, x), u)
	}
}

// step takes one product.
func (l *lanczos) step() {
	var kept []float32
	if len(l.basis) < cap(l.basis) {
		kept = parallel.Make[float32](len(l.current))
		l.basis = append(l.basis, kept)
	}
	var last float64
	if steps := l.steps(); steps > 0 {
		last = l.beta[steps-1]
	}
	l.start(l.next, l.current)
	alpha := parallel.Sum(len(l.next), vectorGrain, func(lo, hi int) float64 {
		if l.finish != nil {
			l.finish(l.next, l.current, lo, hi)
		}
		linalg.Axpy(l.next[lo:hi], -last, l.previous[lo:])
		if kept != nil {
			for i, x := range l.current[lo:hi] {
				kept[lo+i] = float32(x)
			}
		}
		return linalg.Dot(l.next[lo:hi], l.current[lo:])
	})
	beta, removed := l.orthonormalise(alpha)
	l.alpha, l.beta = append(l.alpha, alpha), append(l.beta, beta)
	l.exhausted = beta <= 1e-14*(math.Abs(alpha)+last+removed)
	l.previous, l.current, l.next = l.current, l.next, l.previous
}

// orthonormalise takes alpha times the current vector from the next, and makes that a unit
// vector in the complement. It gives its length there, and that of the part removed.
func (l *lanczos) orthonormalise(alpha float64) (beta, removed float64) {
	sums := parallel.Sums(len(l.next), vectorGrain, 1+len(l.avoid), func(lo, hi int, sums []float64) {
		next := l.next[lo:hi]
		linalg.Axpy(next, -alpha, l.current[lo:])
		sums[0] = linalg.Dot(next, next)
		for k, u := range l.avoid {
			sums[1+k] = linalg.Dot(next, u[lo:])
		}
	})
	square, along := sums[0], sums[1:]
	outside := linalg.Dot(along, along)
	if !(2*outside < square) { // Cancellation leaves rounding errors outside the complement, which a second turn removes.
		l.project(l.next)
		beta = normalise(l.next)
		l.project(l.next)
		return beta * normalise(l.next), math.Sqrt(outside)
	}
	beta = math.Sqrt(square - outside)
	parallel.For(len(l.next), vectorGrain, func(lo, hi int) {
		for k, u := range l.avoid {
			linalg.Axpy(l.next[lo:hi], -along[k], u[lo:])
		}
		floats.Scale(1/beta, l.next[lo:hi])
	})
	return beta, math.Sqrt(outside)
}

// fork is a recurrence that takes the same steps from here on, and keeps no vector.
func (l *lanczos) fork() *lanczos {
	return &lanczos{
		tridiagonal: tridiagonal{slices.Clone(l.alpha), slices.Clone(l.beta)}, product: l.product, avoid: l.avoid,
		previous: slices.Clone(l.previous), current: slices.Clone(l.current), next: parallel.Make[float64](len(l.next)),
	}
}

// ritzVector is the Ritz vector, from the kept vectors, of the least eigenvalue of side times the operator.
func (l *lanczos) ritzVector(side float64) []float64 {
	kept := len(l.basis)
	_, weights := tridiagonal{l.alpha[:kept], l.beta[:kept]}.times(side).leastPair()
	x := l.combineKept(weights)
	l.project(x)
	return x
}

func (l *lanczos) combineKept(weights []float64) []float64 {
	x := parallel.Make[float64](len(l.current))
	parallel.For(len(x), vectorGrain, func(lo, hi int) {
		for k, vector := range l.basis {
			part, weight := x[lo:hi], weights[k]
			for i, q := range vector[lo:hi] {
				part[i] += weight * float64(q)
			}
		}
	})
	return x
}

// normalise scales x to length 1, unless it is zero, and gives its former length.
func normalise(x []float64) float64 {
	length := math.Sqrt(linalg.Dot(x, x))
	if length > 0 {
		floats.Scale(1/length, x)
	}
	return length
}
