package refine

import (
	"math"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// pooledLead is how many times the evidence of the layers apart their sum must have. Nodes that
// are only missing from some layers give the sum some structure too.
const pooledLead = 2

// despiteLayers searches the sum of the layers, and gives that fit if it is far better than f. Each channel
// has its own degrees, which explain away a community that only shows by being active in some layers.
func (s *searcher) despiteLayers(f *fit) (*fit, error) {
	if s.Sign < 0 || s.stopped() || !f.worthPooling() {
		return f, nil
	}
	m, n := s.Layout.pooled()
	other, err := s.Search.searcher(s.ctx, m.without(findComponents(n, s.K).minor)).choose(n)
	if other.k() < 2 || !other.outdoes(f) {
		return f, err
	}
	return other, err
}

// outdoes compares a fit of the layers' sum with one of the layers.
func (f *fit) outdoes(apart *fit) bool {
	return f.sign() > 0 && f.evidence > pooledLead*max(0, apart.evidence)
}

// worthPooling reports whether there are layers in which nodes are unevenly active. A large network with clear communities is spared.
func (f *fit) worthPooling() bool {
	if len(f.channels) < 2 || f.oneLayer() || f.clear() && len(f.others) > budget {
		return false
	}
	// This is Pearson's statistic for the table of edges by node and channel.
	edges := func(r run) float64 { return float64(int(r.length) / (f.channels[r.channel].size - 1)) }
	totals, all := make([]float64, len(f.channels)), 0.0
	for _, r := range f.runs {
		totals[r.channel], all = totals[r.channel]+edges(r), all+edges(r)
	}
	statistic := parallel.Sum(f.nodes(), 4*nodeGrain, func(lo, hi int) (sum float64) {
		for node := int32(lo); node < int32(hi); node++ {
			var own, squares float64
			for _, r := range f.runsOf(node) {
				own, squares = own+edges(r), squares+edges(r)*edges(r)/totals[r.channel]
			}
			sum += squares*all/max(1, own) - own
		}
		return sum
	})
	freedom := float64(f.active-1) * float64(len(f.channels)-1)
	return statistic > 1.2*freedom+3*math.Sqrt(2*freedom)
}

// pooled gives the model of the sum of the layers, and that network. It follows a call of Layout.of.
func (l *Layout) pooled() (*model, *network.Network) {
	l.poolOnce.Do(func() {
		sum := network.Layer{Offsets: []int64{0}}
		for i := range l.plain.Layers {
			layer := &l.plain.Layers[i]
			for e := range layer.Edges() {
				sum.Members, sum.Weights = append(sum.Members, layer.Edge(e)...), append(sum.Weights, layer.Weight(e))
				sum.Offsets = append(sum.Offsets, int64(len(sum.Members)))
			}
		}
		sum.Canonicalize(l.plain.Nodes)
		l.sum = &network.Network{Nodes: l.plain.Nodes, Layers: []network.Layer{sum}}
		l.summed = newModel(l.sum)
		l.summed.pooled = true
	})
	return l.summed, l.sum
}
