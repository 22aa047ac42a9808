package cluster

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/embeddings/ase"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// Angle clusters points by their directions, after Lyzinski, Tang, Athreya, Park
// and Priebe (2017). It takes K points as seeds. Each point in turn replaces one
// of the two closest seeds, if it lies no closer to any seed than those two lie
// to each other. Every point then joins the seed at the least angle.
type Angle struct {
	// K is the number of clusters, or 0 to choose it by the silhouette.
	K int
	// Rough keeps the seeds as they are. They tend to be outliers, so by default
	// they only start k-means on the sphere.
	Rough bool
	Seed  uint64
}

// Cluster labels the points.
func (m Angle) Cluster(ctx context.Context, points *network.Points) (network.Labels, error) {
	c := newCloud(ase.Sphere(points))
	k := m.K
	if k == 0 {
		k = chooseCount(ctx, c, m.Seed, KMeans{Starts: 2, Seed: m.Seed}.splitter(ctx))
	}
	if k = min(k, c.size()); k <= 1 {
		return c.spread(c.whole()), ctx.Err()
	}
	sample := c.sample(4*sampleSize(k), parallel.Stream(m.Seed, "angle sample", 0))
	seeds := m.seeds(ctx, sample, k)
	if m.Rough {
		return c.spread(c.nearest(seeds)), ctx.Err()
	}
	if sample.size() < c.size() {
		seeds = improve(ctx, sample, seeds).centres
	}
	return c.spread(improve(ctx, c, seeds).labels), ctx.Err()
}

func (m Angle) seeds(ctx context.Context, c cloud, k int) *network.Points {
	order := parallel.Stream(m.Seed, "angle order", 0).Perm(c.size())
	seeds := c.pick(order[:k])
	// cosines holds the inner products of the seeds, and -Inf on its diagonal.
	cosines, row := make([]float64, k*k), make([]float64, k)
	measure := func(point []float64) {
		for j := range row {
			row[j] = floats.Dot(point, seeds.Row(j))
		}
	}
	store := func(j int) {
		row[j] = math.Inf(-1)
		for other, cosine := range row {
			cosines[j*k+other], cosines[other*k+j] = cosine, cosine
		}
	}
	for j := range k {
		measure(seeds.Row(j))
		store(j)
	}
	closest := floats.MaxIdx(cosines)
	for _, i := range order[k:] {
		if measure(c.at(i)); floats.Max(row) <= cosines[closest] && ctx.Err() == nil {
			copy(seeds.Row(closest/k), c.at(i))
			store(closest / k)
			closest = floats.MaxIdx(cosines)
		}
	}
	return seeds
}
