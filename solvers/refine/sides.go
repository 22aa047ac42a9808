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

// hasSides reports whether every edge is cut, or most nodes of a graph lie in communities with next to no edges of their own.
func (f *fit) hasSides() bool {
	const nextToNone = 0.1
	hollow := 0
	for r, size := range f.sizes {
		if f.slots == 1 && f.rates[r] < nextToNone*f.outside[0] {
			hollow += size
		}
	}
	return 2*hollow > f.active || f.cutsEveryEdge()
}

// acrossSides looks for communities that hold their edges, where edges join different sides: people and events, followers and
// the followed, or those named and those asked. Whoever has such data knows the sides. It gives nil if there are no such communities.
func (s *searcher) acrossSides(n *network.Network, sides *fit) (*fit, error) {
	f, err := s.holding(s.model).choose(n)
	if err != nil || f.k() > 1 && f.sign() > 0 && (s.K == 0 || f.evidence > 0) && f.gainFrom(sides) < max(f.evidence, f.gain/20) {
		return f, err
	}
	return nil, nil
}

// gainFrom is how much of the gain would be lost if chance joined the sides as they are joined (Barber, 2007).
// That is much where a side is a few hubs, and each has a community.
func (f *fit) gainFrom(sides *fit) (nats float64) {
	for i, c := range f.channels {
		table := make([]float64, f.k()*sides.k())
		for node, r := range f.labels {
			for _, run := range f.runsOf(int32(node)) {
				if side := int(sides.labels[node]); int(run.channel) == i {
					table[int(r)*sides.k()+side] += run.degree / c.volume
				}
			}
		}
		entries, apart := c.volume*float64(c.size-1), 1.0
		var across, together float64
		for side := range sides.k() {
			cell := side*len(f.channels) + i
			apart -= sides.shares[cell] * sides.shares[cell]
			for row := range slices.Chunk(table, sides.k()) {
				share := row[side] / max(faintest, sides.shares[cell])
				across, together = across+row[side]*(floats.Sum(row)-row[side]), together+share*share*sides.inner[cell]/entries
			}
		}
		together += across / max(faintest, apart) * (1 - sides.agreeing[i]/entries)
		inside := min(1, f.agreeing[i]/entries)
		surprise := func(chance float64) float64 {
			chance = min(max(chance, 1e-9), 1-1e-9)
			return stat.KullbackLeibler([]float64{inside, 1 - inside}, []float64{chance, 1 - chance})
		}
		nats += c.total / c.unit * (surprise(f.chanceOfAgreeing(i)) - surprise(together))
	}
	return nats
}
