package refine

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/embeddings/cluster"
	"github.com/coterie/coterie/framework/network"
)

// manyCommunities is the count above which eigenvectors cost much and add little to modularity.
const manyCommunities = 32

// spectral considers the labels that the Bethe Hessian's vectors suggest. Its
// count of eigenvalues is a test of structure only for bonds that were fixed
// beforehand, and not for sampled pairs, which are not independent.
func (s *searcher) spectral(bonds []float64, fixed bool) {
	if s.stopped() {
		return
	}
	vectors := max(8, min(4*manyCommunities, 1<<25/s.nodes()))
	if s.K > 0 {
		vectors = min(vectors, s.K-1)
	}
	found, err := s.spectrum(s.ctx, bonds, vectors, s.K == 0 || vectors > 8, s.seed())
	if s.err = err; err != nil || found.vectors.Cols == 0 {
		return
	}
	k := max(2, found.count+1)
	if s.K > 0 {
		k = s.K
	} else if found.count == 0 && (s.found() || s.spare(1) == 0 && len(bonds) == 1) {
		return
	}
	test := fixed && found.count > 0 && s.K == 0 && !slices.ContainsFunc(s.channels, func(c channel) bool { return c.sampled() })
	// Directions suit uneven degrees, and raw rows a small community beside a large one.
	for _, directions := range []bool{true, false} {
		labels := s.clustered(found, k, directions)
		if s.consider("Bethe Hessian", labels); test && labels != nil && !s.found() {
			if f := s.polish(s.fit(labels, separate), true); s.beats(f, s.detected) {
				s.detected = f
			}
		}
	}
}

// clustered groups the nodes into k communities by their first k - 1 coordinates.
func (s *searcher) clustered(found *spectrum, k int, directions bool) network.Labels {
	points := network.NewPoints(s.nodes(), min(k-1, found.vectors.Cols))
	for node := range points.Rows {
		row := points.Row(node)
		copy(row, found.vectors.Row(node))
		if length := floats.Norm(row, 2); len(s.runsOf(int32(node))) == 0 {
			clear(row)
		} else if directions && length > 0 {
			floats.Scale(1/length, row)
		}
	}
	labels, err := cluster.KMeans{K: k, Starts: 3, Seed: s.seed()}.Cluster(s.ctx, points)
	if err != nil {
		s.err = err
		return nil
	}
	return s.padded(labels, k)
}

// padded gives every node with an edge a label, and makes nodes into communities of their own until there are k.
func (m *model) padded(labels network.Labels, k int) network.Labels {
	for node, label := range labels {
		labels[node] = max(0, label)
	}
	labels, sizes := m.compact(labels)
	for node, label := range labels {
		if len(sizes) < k && label != network.Unassigned && sizes[label] > 1 {
			sizes[label]--
			labels[node], sizes = int32(len(sizes)), append(sizes, 1)
		}
	}
	return labels
}
