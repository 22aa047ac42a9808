package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/coterie/coterie/framework/network"
)

const (
	// leastInflation is within the error of an inflation.
	leastInflation = 1.05
	// keener is how many times over edges count in a second search.
	keener = 4
	// skewed is the ratio of skew to deviation from which the noise is far from independent, or communities were merged.
	skewed = 0.75
	// plainly is the inflation under which communities explain so much that they need no evidence by the usual count.
	plainly = 1.0 / 3
)

// review checks the communities of a table, such as one of correlations, against what they leave unexplained. The search
// took all of the table's variance for independent noise, which may be too much or too little.
func (s *searcher) review(n *network.Network, f *fit) (*fit, error) {
	left := f.residual()
	if math.Abs(left.skew) > skewed*left.deviation && !s.stopped() {
		finer, err := s.Search.searcher(s.ctx, f.model.worthMore(keener)).choose(n)
		if err != nil {
			return nil, err
		}
		if finer = f.fit(finer.labels, separate); finer.k() > f.k() && !s.shatters(finer.labels) {
			less := finer.residual()
			if less.inflation() < left.inflation()/2 && finer.outweighs(less) && (finer.evidence > 0 || less.inflation() < plainly) {
				f, left = finer, less
			}
		}
	}
	ranked := !slices.ContainsFunc(n.Layers, func(layer network.Layer) bool { return !f.sortsByStrength(&layer) })
	if ranked || left.inflation() > leastInflation && !f.outweighs(left) {
		return s.whole(), nil
	}
	return f, nil
}

// outweighs reports whether the labels save description length under this noise.
func (f *fit) outweighs(noise spread) bool { return f.gain/noise.inflation() > f.cost() }

// shatters reports whether more than a few communities have under four nodes on average. Those of a table may then rest on single entries.
func (m *model) shatters(labels network.Labels) bool { return len(labels.Sizes()) > max(4, m.active/4) }

// worthMore is the model in which each edge carries so many times the evidence.
func (m *model) worthMore(times float64) *model {
	other := *m
	other.channels = slices.Clone(m.channels)
	for i := range other.channels {
		other.channels[i].unit /= times
	}
	return &other
}

// sortsByStrength reports whether the communities are a core and its periphery, and account for much of the variance of the nodes' strengths.
func (f *fit) sortsByStrength(layer *network.Layer) bool {
	k := f.k()
	sums, strengths, totals := make([]float64, k*k), make([]float64, f.nodes()), make([]float64, k)
	for e, weight := range layer.Weights {
		from, to := layer.Members[2*e], layer.Members[2*e+1]
		if r, s := f.labels[from], f.labels[to]; r|s >= 0 {
			sums[int(r)*k+int(s)] += weight
			strengths[from], strengths[to], totals[r], totals[s] = strengths[from]+weight, strengths[to]+weight, totals[r]+weight, totals[s]+weight
		}
	}
	var own, usual []float64
	for node, r := range f.labels {
		if r != network.Unassigned {
			own, usual = append(own, strengths[node]), append(usual, totals[r]/float64(f.sizes[r]))
		}
	}
	return stat.RSquaredFrom(usual, own, nil) > 0.4 && network.Ranked(k, func(r, s int) float64 {
		pairs := f.sizes[r] * f.sizes[s]
		if r == s {
			pairs -= f.sizes[r]
		}
		return (sums[r*k+s] + sums[s*k+r]) / float64(max(1, pairs))
	})
}
