package refine

import (
	"gonum.org/v1/gonum/stat/combin"

	"github.com/coterie/coterie/framework/network"
)

// withoutRepeats is n with each edge in just one of the layers that hold it, and as many times heavier as those are. Snapshots repeat
// some of their edges and not others, so the copies of a lasting group would pass for independent evidence of a community.
// It is n itself unless edges repeat far more than by chance.
func withoutRepeats(n *network.Network) *network.Network {
	if len(n.Layers) < 2 || !repeatsEdges(n) {
		return n
	}
	distinct := copiesOf(n, 1)
	out := &network.Network{Nodes: n.Nodes}
	for i := range n.Layers {
		layer := &n.Layers[i]
		var weights []float64
		out.Layers = append(out.Layers, someOf(layer, func(e int) bool {
			c := distinct[keyOf(layer, e)]
			if c.passed++; c.passed != 1+c.number%c.count { // The layers take turns.
				return false
			}
			weights = append(weights, layer.Weight(e)*float64(c.count))
			return true
		}))
		out.Layers[i].Weights = weights
	}
	return out.Canonical()
}

// repeatsEdges judges by a sample. Communities alone make edges meet in several layers some times as often as uniform chance does.
func repeatsEdges(n *network.Network) bool {
	const sample, few, beyondChance = 1 << 15, 0.02, 10
	stride := 1 + n.Edges()/sample
	distinct, bySize := copiesOf(n, int32(stride)), make([]float64, largestExact+1)
	var all, meetings, byChance float64
	for key, c := range distinct {
		all, meetings = all+float64(c.count), meetings+float64(c.count*(c.count-1)/2)
		if size := len(key.nodes) / 4; size <= largestExact {
			bySize[size] += float64(c.count)
		}
	}
	for size, count := range bySize[:min(len(bySize), n.Nodes+1)] {
		byChance += count * count / 2 * float64(stride) / combin.GeneralizedBinomial(float64(n.Nodes), float64(size))
	}
	return float64(len(distinct)) < (1-few)*all && meetings > beyondChance*byChance
}

// copies counts those of the edge with this number, and how many a second pass has seen.
type copies struct{ number, count, passed int }

// An edgeKey is an edge's nodes, and the sign of its weight.
type edgeKey struct {
	nodes    string
	negative bool
}

func keyOf(layer *network.Layer, e int) edgeKey {
	return edgeKey{string(network.BytesOf(layer.Edge(e))), layer.Weight(e) < 0}
}

// copiesOf counts, over all layers, the edges whose first node is a multiple of stride.
func copiesOf(n *network.Network, stride int32) map[edgeKey]*copies {
	distinct := map[edgeKey]*copies{}
	for i := range n.Layers {
		layer := &n.Layers[i]
		for e := range layer.Edges() {
			if layer.Edge(e)[0]%stride != 0 {
				continue
			}
			key := keyOf(layer, e)
			if distinct[key] == nil {
				distinct[key] = &copies{number: len(distinct)}
			}
			distinct[key].count++
		}
	}
	return distinct
}
