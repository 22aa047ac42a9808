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
	if f.sign() > 0 || slices.Max(f.agreeing) == 0 {
		return false
	}
	rest := make(network.Labels, s.nodes())
	for node := range rest {
		for _, r := range s.runsOf(int32(node)) {
			c := &s.channels[r.channel]
			edges := c.volume * c.thin / c.unit
			if share := r.degree / c.volume; share > max(0.3/math.Sqrt(edges), 3/float64(s.active)) {
				rest[node] = network.Unassigned
			}
		}
	}
	if !slices.Contains(rest, network.Unassigned) || slices.Max(rest) < 0 {
		return false
	}
	parts, _ := n.Split(rest)
	without := Search{Sign: -1, Seed: s.seed(), Deadline: s.Deadline}.searcher(s.ctx, newModel(parts[0]).without(findComponents(parts[0], 0).minor))
	if without.active < 2 {
		return true
	}
	without.explore()
	return without.finish().k() < 2
}
