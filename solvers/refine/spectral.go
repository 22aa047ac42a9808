package refine

import (
	"cmp"
	"iter"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/embeddings/cluster"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// manyCommunities is the count above which eigenvectors cost much and add little to modularity.
const manyCommunities = 32

// An origin says where bonds come from.
type origin int

const (
	// Only for bonds that were foreseen is a count of eigenvalues a test of structure.
	foreseen origin = iota
	// Guessed bonds are one of many guesses, which is dropped unless an eigenvalue counts.
	guessed
	learned
)

// spectral considers the labels that the Bethe Hessian's vectors suggest.
func (s *searcher) spectral(bonds []float64, from origin) {
	if s.stopped() {
		return
	}
	vectors := max(8, min(4*manyCommunities, 1<<25/s.nodes()))
	if s.K > 0 {
		vectors = min(vectors, s.K-1)
	} else if s.decisive() || s.found() && s.spare(8) < 8 { // On a mesh or a sparse real network, hundreds of eigenvalues count.
		vectors = min(vectors, manyCommunities)
	}
	found, err := s.spectrum(s.ctx, bonds, vectors, s.K == 0 || vectors > 8, s.seed())
	if s.err = err; err != nil || found.vectors.Cols == 0 {
		return
	}
	if found.count == 0 && (from == guessed || s.K == 0 && (s.found() || s.spare(1) == 0 && s.oneLayer())) {
		return
	}
	try := func(k int) {
		for labels := range s.groupings(found.vectors, k) {
			if s.consider("Bethe Hessian", labels); from == foreseen && found.count > 0 && s.K == 0 && !s.decisive() {
				s.detect(labels, bonds)
			}
		}
	}
	if try(cmp.Or(s.K, max(2, found.count+1))); s.K == 0 && found.apart > found.count && !s.decisive() {
		try(found.apart + 1)
	}
}

// moreParts tries one more community at a time, where they avoid their own edges. Modularity offers
// no finer start for those, and the eigenvalues of small ones lie in the noise.
func (s *searcher) moreParts(f *fit) (*fit, error) {
	if f.evidence <= 0 || f.sign() > 0 || f.multipartite() || s.spare(1) == 0 {
		return f, nil
	}
	for k := f.k() + 1; k <= min(f.k()+2, manyCommunities, s.active) && !s.stopped(); k++ {
		given := s.Search
		given.K, given.Sign = k, -1
		more := given.searcher(s.ctx, s.model)
		if more.spectral(f.bonds(), learned); more.err != nil {
			return f, more.err
		}
		if more.best != nil {
			if other := s.polish(more.best.under(separate), false); s.beats(other, f) {
				f = other
			}
		}
	}
	return f, nil
}

func (m *model) oneLayer() bool { return m.channels[0].layer == m.channels[len(m.channels)-1].layer }

// groupings are ways to make k communities of the vectors' rows.
func (s *searcher) groupings(vectors linalg.Dense[float64], k int) iter.Seq[network.Labels] {
	return func(yield func(network.Labels) bool) {
		// Directions suit uneven degrees, and raw rows a small community beside a large one.
		for _, directions := range []bool{true, false} {
			if !directions && s.spare(1) == 0 && s.found() {
				return
			}
			if labels := s.clustered(vectors, k, directions); labels == nil || !yield(labels) {
				return
			}
		}
	}
}

// detect keeps the finest labels whose number the eigenvalues under these bonds bear out.
func (s *searcher) detect(labels network.Labels, bonds []float64) {
	if f := s.polish(s.fit(labels, separate), true); finerThan(f, s.detected) || !finerThan(s.detected, f) && s.beats(f, s.detected) {
		s.detected, s.detectedBy = f, bonds
	}
}

// squared considers the leading vectors of the sum of the channels' squared
// matrices (Lei and Lin, 2023), in which channels of either sign add up.
func (s *searcher) squared() {
	var terms []linalg.Operator
	for i, c := range s.channels {
		// Each term costs as much as a row for every node.
		if bonds := s.priorBonds(1, i); c.facing >= 0 && c.volume/c.unit >= float64(s.active)/4 && !s.stopped() {
			op, _ := s.only(bonds).hessian(bonds)
			terms = append(terms, linalg.Product(op, op))
		}
	}
	if len(terms) < 2 {
		return
	}
	k := max(2, s.K)
	eigen := linalg.Eigen{Count: min(k-1, manyCommunities), Tolerance: roughly, MaxSteps: mostSteps, Seed: s.seed()}
	pairs, err := eigen.Solve(s.ctx, linalg.Sum(terms...))
	if s.err = err; err == nil {
		s.consider("squared layers", s.clustered(pairs.Vectors, k, true))
	}
}

// clustered groups the nodes into k communities by their first k - 1 coordinates.
func (s *searcher) clustered(vectors linalg.Dense[float64], k int, directions bool) network.Labels {
	points := network.NewPoints(s.firstCentre, min(k-1, vectors.Cols))
	for node := range points.Rows {
		row := points.Row(node)
		copy(row, vectors.Row(node))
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
