package refine

import (
	"context"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// Sweeps end when fewer than one node in calm moves. Going up, they are few,
// since the way down mends what they leave.
const (
	calm       = 200
	sweepsUp   = 3
	sweepsDown = 8
)

// multilevel maximises modularity at a resolution, which for shared rates is the
// likelihood (Newman, 2016). It moves nodes and contracts the communities in turn
// (Blondel, Guillaume, Lambiotte and Lefebvre, 2008), and then moves the nodes of
// each level again on the way back (Rotta and Noack, 2011).
func (g *graph) multilevel(ctx context.Context, resolution float64, seed uint64) network.Labels {
	sweeper := newSweeper(&g.rows, g.nodes(), seed)
	labels := network.Labels(identity(g.nodes()))
	if len(sweeper.order) >= fewestCells*cellSize && !g.contracted && g.treelike() {
		labels = g.cells(sweeper.order)
	}
	k := g.settle(ctx, sweeper, labels, resolution, sweepsUp)
	if g.nodes()-k <= len(sweeper.order)/calm || ctx.Err() != nil {
		return labels
	}
	relabel(labels, g.contract(labels, k).multilevel(ctx, resolution, seed+1))
	g.settle(ctx, sweeper, labels, resolution, sweepsDown)
	return labels
}

// A large network without triangles starts from cells of about cellSize nodes.
const (
	cellSize    = 1000
	fewestCells = 64
)

// treelike reports whether hardly any pair of a sample lies in a triangle, other than those of its
// own hyperedge. Any communities are then large, and small groups of nodes say little about them.
func (g *graph) treelike() bool {
	const sample = 4096
	marks, closed := make([]int32, g.nodes()), 0
	for i := int32(0); i < sample && len(g.others) > 0; i++ {
		node := g.others[int(i)*len(g.others)/sample]
		if g.source != nil {
			node = g.source.member(node, i)
		}
		around := g.neighbours(node)
		for _, other := range around[:min(len(around), 256)] {
			marks[other] = i + 1
		}
		place, triangles := int(i)%len(around), 0
		next := around[place]
		if g.source != nil {
			if triangles = 2 - g.source.sizeAt(node, place); int(next) >= g.source.firstCentre {
				next, triangles = g.source.member(next, i+1), -1
			}
		}
		beyond := g.neighbours(next)
		for _, other := range beyond[:min(len(beyond), 256)] {
			if marks[other] == i+1 {
				triangles++
			}
		}
		if triangles > 0 && next != node {
			closed++
		}
	}
	return closed < sample/32
}

// cells gives each node to the nearest of some random ones. A cell leans towards
// its seed's community, and costs one pass where the lowest levels cost a dozen.
func (g *graph) cells(order []int32) network.Labels {
	labels := slices.Repeat(network.Labels{network.Unassigned}, g.nodes())
	for i := 0; i < len(order); i += cellSize {
		labels[order[i]] = order[i]
	}
	labels = g.spread(labels)
	for node, label := range labels {
		if label == network.Unassigned {
			labels[node] = int32(node)
		}
	}
	renumber(labels)
	return labels
}

// settle improves labels in place, and counts their communities.
func (g *graph) settle(ctx context.Context, sweeper *sweeper, labels network.Labels, resolution float64, sweeps int) int {
	m := &modularMoves{g, labels, parallel.Make[float64](int(slices.Max(labels)) + 1), resolution / g.volume}
	for node, label := range labels {
		m.totals[label] += g.volumes[node]
	}
	for sweep := range sweeps {
		if sweeper.sweep(ctx, m, len(m.totals), sweep == 0) <= len(sweeper.order)/calm {
			break
		}
	}
	return len(renumber(labels))
}

// modularMoves moves each node to where it adds the most modularity.
type modularMoves struct {
	*graph
	labels network.Labels
	// totals has each community's volume, and price is the resolution over their sum.
	totals []float64
	price  float64
}

func (m *modularMoves) state() (network.Labels, []float64) { return m.labels, m.totals }

func (m *modularMoves) best(node int32, around []int32, l *links) int32 {
	l.addAll(around, m.weightsOf(node))
	own, volume := m.labels[node], m.volumes[node]
	price := m.price * volume
	best, most := int32(stay), l.sums[own]-price*(m.totals[own]-volume)+1e-9*volume
	for _, choice := range l.touched {
		// The first test spares most choices a look at their total, far off in memory.
		if sum := l.sums[choice]; sum > most {
			if score := sum - price*m.totals[choice]; score > most && choice != own {
				best, most = choice, score
			}
		}
		l.sums[choice] = 0
	}
	l.touched = l.touched[:0]
	return best
}

func (m *modularMoves) move(node, to int32) bool {
	m.totals[m.labels[node]] -= m.volumes[node]
	m.totals[to] += m.volumes[node]
	m.labels[node] = to
	return true
}
