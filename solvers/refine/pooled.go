package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// pooledLead is how many times the evidence of the channels apart their sum must have. Nodes that
// are only missing from some layers give the sum some structure too.
const pooledLead = 1.4

// despiteChannels searches the sum of the channels, and gives that fit if it is far better than f. Each channel
// has its own degrees, which explain away a community that keeps to some layers, or to edges of some sizes.
func (s *searcher) despiteChannels(n *network.Network, f *fit) (*fit, error) {
	if s.Sign < 0 || s.stopped() || !f.worthPooling() {
		return f, nil
	}
	sum := s.holding(f.pooled())
	if sum.modularity(); f.evidence > 0 && (sum.best == nil || sum.best.evidence < f.evidence) {
		return f, nil
	}
	sum.explore()
	other := sum.finish()
	if other.outdoes(f) && other.k() >= f.k() {
		return sum.divide(n, other, deepest), sum.err
	}
	return f, sum.err
}

// leftToSum reports whether modularity has found communities that only the sum of the channels
// shows. A large network cannot afford every other start in vain.
func (s *searcher) leftToSum() bool {
	if s.plain == nil || len(s.channels) < 2 || s.decisive() || s.spare(1) > 0 {
		return false
	}
	apart := s.fit(s.plain, separate)
	return apart.worthPooling() && s.pooled().fit(s.plain, separate).outdoes(apart)
}

// outdoes compares a fit of the channels' sum with one of the channels.
func (f *fit) outdoes(apart *fit) bool {
	return f.sign() > 0 && f.evidence > pooledLead*max(0, apart.evidence)
}

func (f *fit) worthPooling() bool { return !f.hasStars() && f.unevenlyUsed() }

// unevenlyUsed reports whether nodes differ in the channels that they use. A large network with clear communities is spared.
func (f *fit) unevenlyUsed() bool {
	if len(f.channels) < 2 || f.clear() && len(f.others) > 4*budget || slices.ContainsFunc(f.channels, func(c channel) bool { return c.negative }) {
		return false
	}
	// This is Pearson's statistic for the table of edges by node and channel.
	totals, all := make([]float64, len(f.channels)), 0.0
	for _, r := range f.runs[:f.firstRun[f.firstCentre]] {
		totals[r.channel], all = totals[r.channel]+f.edgesIn(r), all+f.edgesIn(r)
	}
	statistic := parallel.Sum(f.firstCentre, 4*nodeGrain, func(lo, hi int) (sum float64) {
		for node := int32(lo); node < int32(hi); node++ {
			var own, squares float64
			for _, r := range f.runsOf(node) {
				own, squares = own+f.edgesIn(r), squares+f.edgesIn(r)*f.edgesIn(r)/totals[r.channel]
			}
			sum += squares*all/max(faintest, own) - own
		}
		return sum
	})
	freedom := float64(f.active-1) * float64(floats.Count(func(total float64) bool { return total > 0 }, totals)-1)
	return freedom > 0 && statistic > 1.2*freedom+3*math.Sqrt(2*freedom)
}

// isSum reports whether the model came from pooled.
func (m *model) isSum() bool { return m.channels[0].layer == everyLayer }

// pooled is the model with one channel of pairs, in which an edge counts for as much as a tree through its nodes.
func (m *model) pooled() *model {
	sum := &model{firstCentre: m.nodes(), offsets: m.offsets, others: m.others, weights: parallel.Make[float32](len(m.others)), firstRun: parallel.Make[int64](m.nodes() + 1)}
	sum.channels, sum.runs = []channel{{layer: everyLayer, class: 2, size: 2}}, make([]run, 0, m.active)
	for node := range int32(m.nodes()) {
		if length := len(m.neighbours(node)); length > 0 {
			sum.runs = append(sum.runs, run{length: int32(length)})
		}
		sum.firstRun[node+1] = int64(len(sum.runs))
	}
	parallel.For(m.nodes(), nodeGrain, func(lo, hi int) {
		for node := int32(lo); node < int32(hi); node++ {
			for at, r := range m.spans(node) {
				c := &m.channels[r.channel]
				for e := at; e < at+int64(r.length); e++ {
					sum.weights[e] = float32(m.weight(e) * 2 / (float64(c.size) * c.unit))
				}
			}
		}
	})
	sum.measure()
	return sum
}
