package certificate

import "math"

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
	value, n := t.least(24), t.steps()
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
