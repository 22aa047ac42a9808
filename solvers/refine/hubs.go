package refine

import (
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// hubsExplain reports whether communities that avoid their own edges vanish with
// the hubs. Two hubs share one edge at most, where their degrees predict several,
// so in a simple graph they seem to avoid each other (Maslov and Sneppen, 2002).
func (s *searcher) hubsExplain(n *network.Network, f *fit) bool {
	// Hubs do not explain other channels whose edges lie within the same communities.
	if within, between := f.gains(); 4*within >= between || f.multipartite() {
		return false
	}
	rest := s.withoutHubs()
	if !slices.Contains(rest, network.Unassigned) || slices.Max(rest) < 0 {
		return false
	}
	parts, members := n.Split(rest)
	without := Search{Sign: -1, Seed: s.seed(), Deadline: s.Deadline}.searcher(s.ctx, s.part(parts[0], members[0]).without(findComponents(parts[0], 0).minor))
	if without.active < 2 {
		return true
	}
	without.explore()
	return without.finish().k() < 2
}

// despiteDegrees looks for communities that hold their edges, in place of f, which the degrees may explain.
func (s *searcher) despiteDegrees(n *network.Network, f *fit) (*fit, error) {
	other, err := s.holding(s.model).choose(n)
	switch {
	case s.strengthsExplain(f) && other.evidence <= max(0, f.evidence/8): // Saturation leaves fainter traces of this sign too.
		return s.whole(), err
	case other.k() < 2 && s.hubsAvoidEachOther():
		return f, err
	}
	return other, err
}

// strengthsExplain reports whether communities that avoid their own edges may only sort weighted nodes by strength: the strongest
// is denser within than towards the rest. Any power of counts saturates, which makes strong nodes seem to avoid each other too.
func (s *searcher) strengthsExplain(f *fit) bool {
	if !s.uneven || f.sign() > 0 || len(s.channels) > 1 || s.channels[0].size > 2 || s.channels[0].negative {
		return false
	}
	strongest := 0
	for r, size := range f.sizes {
		if f.shares[r]/float64(size) > f.shares[strongest]/float64(f.sizes[strongest]) {
			strongest = r
		}
	}
	within, size := 2*f.observed[strongest], f.sizes[strongest]
	return within*float64(s.active-1) >= f.shares[strongest]*s.channels[0].volume*float64(size-1)
}

// withoutHubs labels the hubs as unassigned, and the other nodes 0.
func (s *searcher) withoutHubs() network.Labels {
	rest := make(network.Labels, s.nodes())
	for node := range s.firstCentre {
		for _, r := range s.runsOf(int32(node)) {
			c := &s.channels[r.channel]
			edges := c.volume * c.thin / c.unit
			if share := r.degree / c.volume; share > max(0.3/math.Sqrt(edges), 3/float64(s.active)) {
				rest[node] = network.Unassigned
			}
		}
	}
	return rest
}

// hubsAvoidEachOther reports whether a hub is far less likely to join another than any other node, which no limit on repeated edges explains.
func (s *searcher) hubsAvoidEachOther() bool {
	rest := s.withoutHubs()
	var hubs, among, all float64
	for node, label := range rest {
		if label == network.Unassigned {
			around := appendLabels(nil, s.neighbours(int32(node)), rest)
			hubs, among, all = hubs+1, among+float64(countLabel(around, network.Unassigned)), all+float64(len(around))
		}
	}
	expected := all * (hubs - 1) / float64(s.active-1)
	return among < expected/2 && expected > 40
}
