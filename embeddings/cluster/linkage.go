package cluster

import (
	"context"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	// clearSilhouette is the width that groups of dissimilarities need, when
	// nothing says how large a dissimilarity chance alone gives.
	clearSilhouette = 0.5
	// farApart stands for a ratio to a critical value of zero.
	farApart = 1e12
)

// Linkage joins the two closest clusters, again and again, and cuts the tree.
type Linkage struct {
	// K is the number of clusters, or 0 to choose it.
	K int
	// Method is Average when empty.
	Method Method
	// Seed picks the sample of points to link.
	Seed uint64
}

// Cluster labels the points. Of more than 3,840 it links 3,072, or 2 K; any other
// follows the nearest of those, and the dendrogram is then nil. Its leaves are
// the points off the origin. K is chosen by the silhouette.
func (l Linkage) Cluster(ctx context.Context, points *network.Points) (network.Labels, Dendrogram, error) {
	c := newCloud(points)
	if c.size() == 0 {
		return c.spread(nil), nil, nil
	}
	sample := c.sample(max(choiceSample, 2*l.K), parallel.Stream(l.Seed, "linkage sample", 0))
	tree, k := l.linkPoints(sample), l.K
	if k == 0 {
		k = chooseCount(ctx, sample, l.Seed, func(c cloud) func(int) network.Labels {
			if c.points == points {
				return tree.cut
			}
			return l.linkPoints(c).cut
		})
	}
	linked := tree.cut(min(k, tree.above(0)))
	if sample.size() == c.size() {
		return c.spread(linked), tree, ctx.Err()
	}
	places := make([]int, sample.size())
	for i := range places {
		places[i] = i
	}
	labels := c.nearest(sample.pick(places))
	for i, neighbour := range labels {
		labels[i] = linked[neighbour]
	}
	return c.spread(labels), nil, ctx.Err()
}

func (l Linkage) linkPoints(c cloud) Dendrogram {
	n := c.size()
	distances := make([]float64, n*n)
	parallel.For(n, blockRows, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for j := range n {
				distances[i*n+j] = math.Sqrt(squaredDistance(c.at(i), c.at(j)))
			}
		}
	})
	return l.Method.link(distances, n)
}

// Group labels things by their dissimilarities. Given K it links S. Otherwise it
// links S over its critical value and cuts at 1, so that groups differ by more
// than chance; without critical values it goes by the silhouette.
func (l Linkage) Group(ctx context.Context, d *network.Dissimilarities) (network.Labels, Dendrogram, error) {
	n := d.Count
	if n == 0 {
		return nil, nil, nil
	}
	byChance := l.K == 0 && d.Critical != nil
	distances := make([]float64, n*n)
	for i := range n {
		for j := range i {
			// An unbiased statistic of two like samples may be negative.
			distance := max(0, d.S[i*n+j])
			if byChance && distance > 0 {
				distance = min(farApart, distance/max(0, d.Critical[i*n+j]))
			}
			distances[i*n+j], distances[j*n+i] = distance, distance
		}
	}
	tree, k := l.Method.link(slices.Clone(distances), n), l.K
	switch {
	case byChance:
		k = tree.above(1)
	case k == 0:
		var widest float64
		k, widest = bestCount(ctx, 2, n-1, alwaysTried, func(k int) float64 { return silhouetteOf(distances, tree.cut(k)) })
		if widest < clearSilhouette {
			k = 1
		}
	}
	return tree.cut(k), tree, ctx.Err()
}

// silhouetteOf is Rousseeuw's mean width for a matrix of distances.
func silhouetteOf(distances []float64, labels network.Labels) (mean float64) {
	n, sizes := len(labels), labels.Sizes()
	for i, own := range labels {
		if sizes[own] == 1 {
			continue
		}
		means := make([]float64, len(sizes))
		for j, label := range labels {
			means[label] += distances[i*n+j] / float64(sizes[label])
		}
		within := means[own] * float64(sizes[own]) / float64(sizes[own]-1)
		means[own] = math.Inf(1)
		mean += width(within, slices.Min(means)) / float64(n)
	}
	return mean
}
