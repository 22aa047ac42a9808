package cluster

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	defaultStarts = 10
	// startsWork bounds points * clusters * dimension, summed over the default starts.
	startsWork = 1 << 28
)

// KMeans minimises the sum of squared distances from the points to their
// clusters' means.
//
// A start is seeded by greedy k-means++ (Arthur and Vassilvitskii, 2007) and
// improved by Lloyd's steps. It then joins two clusters and splits a third for
// as long as that lowers the sum, which mends the seeding's mistakes when there
// are many clusters. Starts run on a sample, and the best is finished on all the
// points, so the time is that of a few passes of points * K * dimension.
type KMeans struct {
	// K is the number of clusters, or 0 to choose it by the silhouette.
	K int
	// Starts is the most starts; on thousands of points they end once two reach
	// the same least sum. 0 means 10, or fewer when K times the dimension is large.
	Starts int
	Seed   uint64
}

// Cluster labels the points.
func (m KMeans) Cluster(ctx context.Context, points *network.Points) (network.Labels, error) {
	c := newCloud(points)
	k := m.K
	if k == 0 {
		k = chooseCount(ctx, c, m.Seed, KMeans{Starts: 2, Seed: m.Seed}.splitter(ctx))
	}
	return c.spread(m.split(ctx, c, k)), ctx.Err()
}

func (m KMeans) splitter(ctx context.Context) splitter {
	return func(c cloud) func(int) network.Labels {
		return func(k int) network.Labels { return m.split(ctx, c, k) }
	}
}

// sampleSize is enough points to place k centres roughly.
func sampleSize(k int) int { return max(4096, 32*k) }

func (m KMeans) split(ctx context.Context, c cloud, k int) network.Labels {
	if k = min(k, c.size()); k <= 1 {
		return c.whole()
	}
	sample := c.sample(sampleSize(k), parallel.Stream(m.Seed, "k-means sample", 0))
	best := m.bestStart(ctx, sample, k)
	if sample.size() < c.size() {
		best = improve(ctx, c, best.centres)
	}
	return best.labels
}

// bestStart runs the starts two at a time, whatever the thread count.
func (m KMeans) bestStart(ctx context.Context, c cloud, k int) *fit {
	starts := cmp.Or(m.Starts, min(defaultStarts, 1+startsWork/(c.size()*k*c.dim())))
	var fits []*fit
	for len(fits) < starts {
		pair := make([]*fit, min(2, starts-len(fits)))
		parallel.Each(len(pair), func(_, i int) {
			pair[i] = improve(ctx, c, seedCentres(ctx, c, k, parallel.Stream(m.Seed, "k-means start", len(fits)+i)))
		})
		fits = append(fits, pair...)
		slices.SortStableFunc(fits, func(a, b *fit) int { return cmp.Compare(a.cost, b.cost) })
		if ctx.Err() != nil || c.size() > grain && len(fits) > 1 && fits[1].cost <= fits[0].cost*(1+1e-9) {
			break
		}
	}
	return fits[0]
}

// seedCentres draws a few candidates for each centre, with probability in
// proportion to their squared distance from the centres so far, and keeps the
// one that lowers the sum of those squares most.
func seedCentres(ctx context.Context, c cloud, k int, rng *rand.Rand) *network.Points {
	n, trials := c.size(), 2+int(math.Log(float64(k)))
	least := slices.Repeat([]float64{math.Inf(1)}, n)
	after, running := make([]float64, trials*n), make([]float64, n)
	var seeds []int
	for candidates := []int{rng.IntN(n)}; ; {
		c.ruler(c.pick(candidates)).each(func(i int, squares []float64) {
			for t, square := range squares {
				after[t*n+i] = max(0, min(least[i], square))
			}
		})
		sums := make([]float64, len(candidates))
		for t := range sums {
			sums[t] = floats.Sum(after[t*n:][:n])
		}
		best := floats.MinIdx(sums)
		seeds = append(seeds, candidates[best])
		if len(seeds) == k || sums[best] == 0 || ctx.Err() != nil {
			return c.pick(seeds)
		}
		copy(least, after[best*n:])
		floats.CumSum(running, least)
		candidates = candidates[:0]
		for range trials {
			candidates = append(candidates, min(n-1, sort.SearchFloat64s(running, rng.Float64()*running[n-1])))
		}
	}
}
