package refine

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/coterie/coterie/framework/network"
)

// multipartite reports whether no edge has two nodes in one community.
func (f *fit) multipartite() bool { return slices.Max(f.agreeing) == 0 }

// cutsEveryEdge reports whether no edge lies wholly in one community.
func (f *fit) cutsEveryEdge() bool {
	for row := range slices.Chunk(f.observed, f.slots) {
		if slices.ContainsFunc(f.channels, func(c channel) bool { return row[c.slot+c.slots()-1] > 0 }) {
			return false
		}
	}
	return true
}

// acrossSides looks for communities that hold their edges, where every edge joins different sides, as between
// people and events. Whoever has such data knows the sides. It gives nil if there are no such communities.
func (s *searcher) acrossSides(n *network.Network, sides *fit) (*fit, error) {
	f, err := s.holding(s.model).choose(n)
	if err != nil || f.k() > 1 && f.sign() > 0 && (s.K == 0 || f.evidence > 0) && f.gainFrom(sides) < max(f.evidence, f.gain/20) {
		return f, err
	}
	return nil, nil
}

// gainFrom is how much of the gain would be lost if chance joined only different sides (Barber, 2007).
// That is much where a side is a few hubs, and each has a community.
func (f *fit) gainFrom(sides *fit) (nats float64) {
	for i, c := range f.channels {
		table, margins := make([]float64, f.k()*sides.k()), make([]float64, sides.k())
		for node, r := range f.labels {
			for _, run := range f.runsOf(int32(node)) {
				if side := int(sides.labels[node]); int(run.channel) == i {
					table[int(r)*sides.k()+side] += run.degree / c.volume
					margins[side] += run.degree / c.volume
				}
			}
		}
		var together float64
		for row := range slices.Chunk(table, sides.k()) {
			together += floats.Sum(row)*floats.Sum(row) - floats.Dot(row, row)
		}
		inside := min(1, f.agreeing[i]/(c.volume*float64(c.size-1)))
		surprise := func(chance float64) float64 {
			chance = min(max(chance, 1e-9), 1-1e-9)
			return stat.KullbackLeibler([]float64{inside, 1 - inside}, []float64{chance, 1 - chance})
		}
		nats += c.total / c.unit * (surprise(f.chanceOfAgreeing(i)) - surprise(together/(1-floats.Dot(margins, margins))))
	}
	return nats
}
