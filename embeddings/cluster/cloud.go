// Package cluster groups points, or things known only by their dissimilarities.
//
// Every method takes a number of clusters K, or chooses one, possibly 1, when K
// is 0. It gives fewer than K clusters when there are fewer distinct points.
// Labels are numbered by size. A point at the origin is what an embedding gives
// an isolated node, so it is left unassigned. A seed gives the same labels at
// any thread count.
package cluster

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// grain is the number of points in one task of a pass over a cloud.
const grain = 2048

// A cloud is some rows of a set of points, without a copy of them.
type cloud struct {
	points *network.Points
	rows   []int32
	// mean is near the middle of the rows.
	mean []float64
}

// newCloud is the points that lie off the origin.
func newCloud(points *network.Points) cloud {
	c := cloud{points, make([]int32, 0, points.Rows), make([]float64, points.Dim)}
	for i := range points.Rows {
		if slices.ContainsFunc(points.Row(i), func(x float64) bool { return x != 0 }) {
			c.rows = append(c.rows, int32(i))
		}
	}
	stride := 1 + c.size()/grain
	for i := 0; i < c.size(); i += stride {
		floats.AddScaled(c.mean, 1/float64(parallel.Chunks(c.size(), stride)), c.at(i))
	}
	return c
}

func (c cloud) size() int          { return len(c.rows) }
func (c cloud) dim() int           { return c.points.Dim }
func (c cloud) at(i int) []float64 { return c.points.Row(int(c.rows[i])) }

// sample is so many of the points, or all when there are hardly more. It takes one
// from each of as many runs of rows, which keeps them in memory order.
func (c cloud) sample(size int, rng *rand.Rand) cloud {
	if c.size() <= size+size/4 {
		return c
	}
	rows := make([]int32, size)
	for i := range rows {
		lo, hi := i*c.size()/size, (i+1)*c.size()/size
		rows[i] = c.rows[lo+rng.IntN(hi-lo)]
	}
	return cloud{c.points, rows, c.mean}
}

// parts is the cloud of each of k clusters.
func (c cloud) parts(labels network.Labels, k int) []cloud {
	parts := slices.Repeat([]cloud{{points: c.points, mean: c.mean}}, k)
	for j, size := range labels.Sizes() {
		parts[j].rows = make([]int32, 0, size)
	}
	for i, j := range labels {
		parts[j].rows = append(parts[j].rows, c.rows[i])
	}
	return parts
}

// centres is the mean of each of k clusters.
func (c cloud) centres(labels network.Labels, k int) *network.Points {
	centres, sizes := network.NewPoints(k, c.dim()), labels.Sizes()
	for i, j := range labels {
		floats.AddScaled(centres.Row(int(j)), 1/float64(sizes[j]), c.at(i))
	}
	return centres
}

// costs is the sum of squared distances from each cluster's points to its centre.
func (c cloud) costs(labels network.Labels, centres *network.Points) []float64 {
	squares := make([]float64, c.size())
	parallel.For(c.size(), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			squares[i] = squaredDistance(c.at(i), centres.Row(int(labels[i])))
		}
	})
	costs := make([]float64, centres.Rows)
	for i, j := range labels {
		costs[j] += squares[i]
	}
	return costs
}

// pick is a copy of the points at these places.
func (c cloud) pick(places []int) *network.Points {
	picked := network.NewPoints(len(places), c.dim())
	for j, i := range places {
		copy(picked.Row(j), c.at(i))
	}
	return picked
}

// whole is the labels of one cluster that holds every point.
func (c cloud) whole() network.Labels { return make(network.Labels, c.size()) }

// spread turns labels of the cloud into labels of all the rows, numbered by size.
func (c cloud) spread(labels network.Labels) network.Labels {
	all := slices.Repeat(network.Labels{network.Unassigned}, c.points.Rows)
	for i, row := range c.rows {
		all[row] = labels[i]
	}
	return all.BySize()
}

func squaredDistance(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i, v := range x {
		sum += (v - y[i]) * (v - y[i])
	}
	return sum
}
