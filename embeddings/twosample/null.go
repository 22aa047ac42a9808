package twosample

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"

	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// resolution is the least difference in a statistic, in units of the bandwidth,
// that single precision tells from none.
const resolution = 1e-7

// A law is the distribution of mean + scale (χ² - freedom), where χ² has that
// many degrees of freedom.
type law struct{ mean, scale, freedom float64 }

// lawOf approximates the sum of λ (χ²₁ - 1) over the eigenvalues λ of a symmetric
// matrix of order n, each times factor. It has the sum's variance and the decay
// of its tail, and errs towards a heavier tail.
func lawOf(matrix []float64, n int, factor float64) law {
	squares := linalg.Dot(matrix, matrix)
	if squares == 0 {
		return law{freedom: 1}
	}
	// The power method gives the two digits that matter here in a few products.
	rng := rand.New(rand.NewPCG(1, 2))
	vector, next := make([]float64, n), make([]float64, n)
	for i := range n {
		linalg.Axpy(vector, rng.NormFloat64(), matrix[i*n:][:n])
	}
	top := floats.Norm(vector, 2)
	for range 8 {
		for i := range next {
			next[i] = linalg.Dot(matrix[i*n:][:n], vector) / top
		}
		vector, next = next, vector
		top = floats.Norm(vector, 2)
	}
	return law{scale: factor * top, freedom: squares / (top * top)}
}

// stretched is the law whose χ² term is larger by a factor.
func (l law) stretched(factor float64) law {
	return law{mean: l.mean + (factor-1)*l.scale*l.freedom, scale: factor * l.scale, freedom: l.freedom}
}

// above is the value that the law exceeds with probability tail.
func (l law) above(tail float64) float64 {
	return l.mean + l.scale*(2*mathext.GammaIncRegCompInv(l.freedom/2, tail)-l.freedom)
}

// tail is the probability of a value of at least statistic.
func (l law) tail(statistic float64) float64 {
	excess := statistic - l.mean + l.scale*l.freedom
	if excess <= 0 {
		return 1
	}
	// No approximation deserves belief further out.
	const least = 1e-16
	if excess >= l.scale*(1000+10*l.freedom) {
		return least
	}
	return max(mathext.GammaIncRegComp(l.freedom/2, excess/l.scale/2), least)
}

// nullLaw is the law of the unbiased statistic when the pooled points are dealt
// to x and y at random, estimated from the first few of each.
func (k kernel) nullLaw(x, y cloud) law {
	const enough = 4 * 32
	n, m := x.rows(), y.rows()
	fromX := max(1, enough*n/(n+m))
	pooled := cloud{slices.Concat(x.slice(0, fromX).coords, y.slice(0, enough-fromX).coords), x.dim}
	gram, count := k.gram(pooled), pooled.rows()
	for i := range count {
		gram[i*count+i] = 0
	}
	return lawOf(gram, count, (1/float64(n)+1/float64(m))/float64(count-1))
}

// fewer counts the batches of the smaller sample.
func (all batched) fewer() int { return min(all.first, all.Rows-all.first) }

// spread is the difference between the samples' means for each unit in the sum of one's centred batches.
func (all batched) spread() float64 { return 1/float64(all.first) + 1/float64(all.Rows-all.first) }

// permute is the p-value (1 + count) / (1 + resamples) of dealing centred batches at random.
func (all batched) permute(ctx context.Context, observed float64, resamples int, seed uint64) float64 {
	const grain = 128
	count := parallel.Sum(resamples, grain, func(lo, hi int) (count float64) {
		if ctx.Err() != nil {
			return 0
		}
		rng, deck := parallel.Stream(seed, "permutation", lo/grain), make([]int, all.Rows)
		for i := range deck {
			deck[i] = i
		}
		hands, sums := linalg.NewDense[float64](hi-lo, all.Rows), linalg.NewDense[float64](hi-lo, all.Cols)
		for deal := range hands.Rows {
			hand := hands.Row(deal)
			for i := range all.fewer() {
				j := i + rng.IntN(len(deck)-i)
				deck[i], deck[j] = deck[j], deck[i]
				hand[deck[i]] = 1
			}
		}
		linalg.Mul(sums, hands, all.Dense)
		for deal := range sums.Rows {
			if all.spread()*all.spread()*linalg.Dot(sums.Row(deal), sums.Row(deal)) >= observed {
				count++
			}
		}
		return count
	})
	return (1 + count) / float64(1+resamples)
}

// limit is the value that permute tends to as the batches and resamples grow many.
func (all batched) limit(observed float64) float64 {
	factor := all.spread() / float64(all.Rows-1)
	null := lawOf(linalg.Gram(all.Dense, all.Dense).Data, all.Cols, factor)
	null.mean = factor * linalg.Dot(all.Data, all.Data)
	return null.tail(observed)
}

// margin divides the difference between networks whose sizes have this ratio, at most 1.
//
// Estimated points are exchangeable only in the limit. Taken at face value, the difference
// had levels up to 5.5% at equal sizes, 7% at a ratio of 1/4 and 10% with a column near
// the noise, for a nominal 5%.
func margin(ratio, noisiest float64) float64 { return 1.05 + 0.2*(1-ratio) + 2.5*noisiest*noisiest }

// pValue tests a difference between centred batches.
func (all batched) pValue(ctx context.Context, difference float64, resamples int, seed uint64) float64 {
	observed := difference - resolution/10
	if resamples == 0 {
		return all.limit(observed)
	}
	return all.permute(ctx, observed, resamples, seed)
}
