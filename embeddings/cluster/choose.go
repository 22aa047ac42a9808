package cluster

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	// maxChosen is the most clusters that a method finds unasked.
	maxChosen = 512
	// alwaysTried is the count up to which a search goes, whatever it has seen.
	alwaysTried = 24
	// choiceSample is the most points that the choice looks at.
	choiceSample = 3072
	// references is the number of shapeless clouds of each kind that a clustering must beat.
	references = 8
)

// A splitter prepares to split a cloud into any number of clusters.
type splitter func(cloud) func(k int) network.Labels

// chooseCount is the number of clusters with the widest silhouette, or 1 when
// the method does as well on uniform or on Gaussian points of the same
// covariance. The first is the reference of the gap statistic (Tibshirani,
// Walther and Hastie, 2001); the second has the tails that linkage cuts off.
func chooseCount(ctx context.Context, c cloud, seed uint64, prepare splitter) int {
	c = c.sample(choiceSample, parallel.Stream(seed, "choice sample", 0))
	if c.size() < 4 {
		return 1
	}
	split := prepare(c)
	k, width := bestCount(ctx, 2, c.size()/2, alwaysTried, func(k int) float64 { return c.silhouette(split(k)) })
	if width <= 0 || ctx.Err() != nil {
		return 1
	}
	spreads := c.principalSpreads()
	uniform := func(rng *rand.Rand) float64 { return rng.Float64() - 0.5 }
	for _, draw := range []func(*rand.Rand) float64{uniform, (*rand.Rand).NormFloat64} {
		widths := make([]float64, references)
		parallel.Each(references, func(_, r int) {
			reference := shapelessCloud(c.size(), spreads, draw, parallel.Stream(seed, "reference", r))
			widths[r] = reference.silhouette(prepare(reference)(k))
		})
		if mean, deviation := stat.MeanStdDev(widths, nil); width <= mean+3*deviation {
			return 1
		}
	}
	return k
}

// bestCount looks for the count from lo to hi with the highest score. It goes up
// in steps of a fifth, to reach or to twice the best so far, and then closes in.
func bestCount(ctx context.Context, lo, hi, reach int, score func(k int) float64) (best int, highest float64) {
	hi = min(hi, maxChosen)
	best, highest = lo, math.Inf(-1)
	tried := map[int]bool{}
	try := func(k int) {
		if k >= lo && k <= hi && !tried[k] && ctx.Err() == nil {
			tried[k] = true
			if s := score(k); s > highest {
				best, highest = k, s
			}
		}
	}
	for k := lo; k <= min(hi, max(reach, 2*best)); k += max(1, k/5) {
		try(k)
	}
	for step := (best + 4) / 5; step > 1; {
		step = (step + 1) / 2
		for from := 0; from != best; {
			from = best
			try(from - step)
			try(from + step)
		}
	}
	return best, highest
}

// silhouette is the mean of (b - a) / max(a, b) (Rousseeuw, 1987), where a is a
// point's root mean square distance to the rest of its cluster, and b the least
// to another cluster. In this form it needs only the centres.
func (c cloud) silhouette(labels network.Labels) float64 {
	labels = labels.BySize()
	sizes := labels.Sizes()
	if len(sizes) < 2 {
		return 0
	}
	centres := c.centres(labels, len(sizes))
	variances := c.costs(labels, centres)
	for j, size := range sizes {
		variances[j] /= float64(size)
	}
	widths := make([]float64, c.size())
	c.ruler(centres).each(func(i int, squares []float64) {
		own := labels[i]
		if size := float64(sizes[own]); size > 1 {
			floats.Add(squares, variances)
			within := max(0, squares[own]) * size / (size - 1)
			squares[own] = math.Inf(1)
			widths[i] = width(math.Sqrt(within), math.Sqrt(max(0, floats.Min(squares))))
		}
	})
	return stat.Mean(widths, nil)
}

// width is one point's part in a silhouette.
func width(within, between float64) float64 {
	if within == between {
		return 0
	}
	return (between - within) / max(within, between)
}

// principalSpreads is the standard deviation along each principal axis, up to one factor.
func (c cloud) principalSpreads() []float64 {
	centred := mat.NewDense(c.size(), c.dim(), nil)
	mean := c.centres(c.whole(), 1).Coords
	for i := range c.size() {
		floats.SubTo(centred.RawRowView(i), c.at(i), mean)
	}
	var svd mat.SVD
	svd.Factorize(centred, mat.SVDNone)
	return svd.Values(nil)
}

// shapelessCloud is so many points whose coordinates are independent draws times the spreads.
func shapelessCloud(size int, spreads []float64, draw func(*rand.Rand) float64, rng *rand.Rand) cloud {
	points := network.NewPoints(size, len(spreads))
	for i := range points.Coords {
		points.Coords[i] = spreads[i%len(spreads)] * draw(rng)
	}
	return newCloud(points)
}
