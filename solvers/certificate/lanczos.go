package certificate

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/solvers/linalg"
)

// keptEntries caps the Lanczos vectors that are stored for Ritz vectors.
const keptEntries = 1 << 25

// lanczos is the three-term recurrence of a symmetric operator from a Gaussian
// start. It never restarts, since the proof in tridiagonal.excludes is about
// the polynomials of that one start.
type lanczos struct {
	tridiagonal
	apply func(dst, x []float64)
	// avoid holds orthonormal vectors, in whose complement the recurrence stays.
	avoid                   [][]float64
	previous, current, next []float64
	// basis holds the first vectors of the recurrence, up to its capacity.
	basis [][]float32
	// exhausted says that the vectors span an invariant subspace.
	exhausted bool
}

// newLanczos starts a recurrence in dimension n that keeps its first keep vectors, memory allowing.
func newLanczos(n int, apply func(dst, x []float64), avoid [][]float64, keep int, random *rand.Rand) *lanczos {
	l := &lanczos{
		apply: apply, avoid: avoid, basis: make([][]float32, 0, min(keep, max(16, keptEntries/n))),
		previous: linalg.Make[float64](n), current: linalg.Make[float64](n), next: linalg.Make[float64](n),
	}
	for i := range l.current {
		l.current[i] = random.NormFloat64()
	}
	l.project(l.current)
	normalise(l.current)
	return l
}

// project takes x into the complement, and gives the largest part that it removed.
func (l *lanczos) project(x []float64) (removed float64) {
	for _, u := range l.avoid {
		along := linalg.Dot(u, x)
		linalg.Axpy(x, -along, u)
		removed = max(removed, math.Abs(along))
	}
	return removed
}

// step takes one product.
func (l *lanczos) step() {
	if len(l.basis) < cap(l.basis) {
		kept := linalg.Make[float32](len(l.current))
		for i, x := range l.current {
			kept[i] = float32(x)
		}
		l.basis = append(l.basis, kept)
	}
	l.apply(l.next, l.current)
	var last float64
	if steps := l.steps(); steps > 0 {
		last = l.beta[steps-1]
		linalg.Axpy(l.next, -last, l.previous)
	}
	alpha := linalg.Dot(l.current, l.next)
	linalg.Axpy(l.next, -alpha, l.current)
	removed := l.project(l.next)
	beta := normalise(l.next)
	if removed > 16*beta { // Cancellation has left rounding errors outside the complement.
		l.project(l.next)
		beta *= normalise(l.next)
	}
	l.alpha, l.beta = append(l.alpha, alpha), append(l.beta, beta)
	l.exhausted = beta <= 1e-14*(math.Abs(alpha)+last+removed)
	l.previous, l.current, l.next = l.current, l.next, l.previous
}

// ritzVector is the Ritz vector, from the kept vectors, of the least eigenvalue of side times the operator.
func (l *lanczos) ritzVector(side float64) []float64 {
	kept := len(l.basis)
	_, weights := tridiagonal{l.alpha[:kept], l.beta[:kept]}.times(side).leastPair()
	x := make([]float64, len(l.current))
	for k, vector := range l.basis {
		for i, q := range vector {
			x[i] += weights[k] * float64(q)
		}
	}
	l.project(x)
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

// tridiagonal is the matrix T of a Lanczos recurrence. The last beta lies
// outside T: it is the length of the residual.
type tridiagonal struct{ alpha, beta []float64 }

func (t tridiagonal) steps() int { return len(t.alpha) }

// times is the matrix of the same vectors for side times the operator, where side is 1 or -1.
func (t tridiagonal) times(side float64) tridiagonal {
	if side > 0 {
		return t
	}
	negated := tridiagonal{make([]float64, t.steps()), make([]float64, t.steps())}
	for k := range t.alpha {
		negated.alpha[k], negated.beta[k] = -t.alpha[k], -t.beta[k]
	}
	return negated
}

// growth is the magnitude at x of the last orthonormal Lanczos polynomial, or 0
// unless x lies below every Ritz value. It multiplies the pivots of T - x.
func (t tridiagonal) growth(x float64) float64 {
	size, carry := 1.0, 0.0
	for k, alpha := range t.alpha {
		pivot := alpha - x - carry
		if !(pivot > 0) {
			return 0
		}
		size *= pivot / math.Abs(t.beta[k])
		carry = t.beta[k] * t.beta[k] / pivot
	}
	return size
}

// excludes reports that the operator, of order n, has no eigenvalue at or below
// x, and is wrong with probability at most risk.
//
// The next vector is p(A) q and has length 1, so an eigenvector u of such an
// eigenvalue would have |<q, u>| <= 1 / |p(x)|. A Gaussian start q is that close
// to orthogonal with probability at most sqrt(2n / pi) / |p(x)|. The event is
// the same for every x and every step, so asking often adds no risk.
func (t tridiagonal) excludes(x float64, n int, risk float64) bool {
	return t.growth(x) > math.Sqrt(2*float64(n)/math.Pi)/risk
}

// norm is an upper bound on the norm of T.
func (t tridiagonal) norm() (norm float64) {
	var last float64
	for k, alpha := range t.alpha {
		norm, last = max(norm, math.Abs(alpha)+last+math.Abs(t.beta[k])), math.Abs(t.beta[k])
	}
	return norm
}

// least is just below the least Ritz value, by at most 2^-digits of the norm.
func (t tridiagonal) least(digits int) float64 {
	norm := t.norm()
	return lastTrue(-1.01*norm, norm, digits+1, func(x float64) bool { return t.growth(x) > 0 })
}

// leastPair is the least eigenvalue of T, and its unit eigenvector by inverse iteration.
func (t tridiagonal) leastPair() (float64, []float64) {
	value, n := t.least(20), t.steps()
	pivots, x := make([]float64, n), make([]float64, n)
	x[0] = 1
	if t.norm() == 0 {
		return 0, x
	}
	pivots[0] = t.alpha[0] - value
	for k := 1; k < n; k++ {
		pivots[k] = t.alpha[k] - value - t.beta[k-1]*t.beta[k-1]/pivots[k-1]
	}
	for range 3 {
		for k := 1; k < n; k++ {
			x[k] -= t.beta[k-1] / pivots[k-1] * x[k-1]
		}
		x[n-1] /= pivots[n-1]
		for k := n - 2; k >= 0; k-- {
			x[k] = (x[k] - t.beta[k]*x[k+1]) / pivots[k]
		}
		normalise(x)
	}
	return value, x
}

// lastTrue halves the interval so many times, and gives the highest point at
// which holds was true, or lo.
func lastTrue(lo, hi float64, halvings int, holds func(float64) bool) float64 {
	for range halvings {
		if middle := (lo + hi) / 2; holds(middle) {
			lo = middle
		} else {
			hi = middle
		}
	}
	return lo
}
