package refine

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// withoutRepeats is n with each edge in just one of the layers that hold it, where it has the weight of all its copies. Snapshots repeat
// some of their edges and not others, so the copies of a lasting group would pass for independent evidence of a community.
// It is n itself unless edges repeat far more than by chance.
func withoutRepeats(n *network.Network) *network.Network {
	if len(n.Layers) < 2 || !repeatsEdges(n) {
		return n
	}
	means, weights := make([]float64, len(n.Layers)), make([][]float64, len(n.Layers))
	for i := range n.Layers {
		span, edges := n.Layers[i].WeightRange(), n.Layers[i].Edges()
		means[i], weights[i] = min(span.Total/float64(edges), span.Largest()), make([]float64, edges) // The total may overflow.
	}
	parallel.For(n.Nodes, blockOf(n), func(lo, hi int) {
		for turn, all := range copiesOf(n, lo, hi) {
			kept := all[turn%len(all)]
			for _, c := range all {
				weights[kept.layer][kept.edge] += n.Layers[c.layer].Weight(c.edge) / means[c.layer]
			}
		}
	})
	out := &network.Network{Nodes: n.Nodes}
	for i, layer := range n.Layers {
		layer.Weights = weights[i]
		out.Layers = append(out.Layers, layer.Only(func(e int) bool { return layer.Weights[e] != 0 }))
	}
	return out.Canonical()
}

// repeatsEdges judges by a sample. Communities alone make edges meet in several layers some times as often as uniform chance does.
func repeatsEdges(n *network.Network) bool {
	const blocks, few, beyondChance = 8, 0.02, 10
	var bySize [largestExact + 2]float64
	var distinct, sampled, meetings, byChance float64
	for lo, block := 0, blockOf(n); lo < n.Nodes; lo += max(block, n.Nodes/blocks) {
		for _, all := range copiesOf(n, lo, lo+block) {
			count := float64(len(all))
			distinct, sampled, meetings = distinct+1, sampled+count, meetings+count*(count-1)/2
			bySize[min(len(n.Layers[all[0].layer].Edge(all[0].edge)), largestExact+1)] += count
		}
	}
	for size, count := range bySize[:min(largestExact, n.Nodes)+1] {
		byChance += count * count / 2 * float64(n.Edges()) / sampled / combin.GeneralizedBinomial(float64(n.Nodes), float64(size))
	}
	return distinct < (1-few)*sampled && meetings > beyondChance*byChance
}

// blockOf is how many nodes lead some thousands of edges, which the cache can hold.
func blockOf(n *network.Network) int { return 1 + n.Nodes<<12/(1+n.Edges()) }

// A place is where a network holds an edge.
type place struct{ layer, edge int }

// copiesOf lists the places of each edge whose first node lies from lo up to hi. The two signs count as different edges.
func copiesOf(n *network.Network, lo, hi int) (copies [][]place) {
	numbers := map[bool]map[string]int{false: {}, true: {}}
	for i := range n.Layers {
		layer := &n.Layers[i]
		first := sort.Search(layer.Edges(), func(e int) bool { return int(layer.Edge(e)[0]) >= lo })
		for e := first; e < layer.Edges() && int(layer.Edge(e)[0]) < hi; e++ {
			known, key := numbers[math.Signbit(layer.Weight(e))], network.BytesOf(layer.Edge(e))
			number, seen := known[string(key)]
			if !seen {
				number = len(copies)
				known[string(key)], copies = number, append(copies, nil)
			}
			copies[number] = append(copies[number], place{i, e})
		}
	}
	return copies
}
