package spectral

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/coterie/coterie/embeddings/cluster"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// equalClusters is k clusters of the points whose sizes differ by at most 1. A cluster
// of k-means keeps its most central points, and the rest join the nearest with room.
func equalClusters(ctx context.Context, points *network.Points, k int, seed uint64) (network.Labels, error) {
	labels, err := cluster.KMeans{K: k, Starts: 2, Seed: seed}.Cluster(ctx, points)
	if err != nil {
		return nil, err
	}
	type member struct {
		node     int
		affinity float64
	}
	centres, members := network.NewPoints(k, points.Dim), make([][]member, k)
	for node, label := range labels {
		labels[node] = max(0, label)
		linalg.Axpy(centres.Row(int(labels[node])), 1, points.Row(node))
	}
	for node, label := range labels {
		members[label] = append(members[label], member{node, linalg.Dot(centres.Row(int(label)), points.Row(node))})
	}
	room := make([]int, k)
	var spare []member
	for label, own := range members {
		size := (points.Rows + label) / k
		if room[label] = max(0, size-len(own)); len(own) > size {
			slices.SortFunc(own, func(a, b member) int { return cmp.Compare(b.affinity, a.affinity) })
			spare = append(spare, own[size:]...)
		}
	}
	for _, m := range spare {
		best := math.Inf(-1)
		for label := range k {
			if affinity := linalg.Dot(centres.Row(label), points.Row(m.node)) / float64(1+len(members[label])); room[label] > 0 && affinity > best {
				labels[m.node], best = int32(label), affinity
			}
		}
		room[labels[m.node]]--
	}
	return labels, nil
}
