package stability

import (
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// keptShare is the chance that an edge survives. A bootstrap would keep only 63%
// of the edges, and give the rest weights that a simple graph never has.
const keptShare = 0.8

// resample keeps each edge, whole and with its weight, or loses it.
func resample(n *network.Network, seed uint64) *network.Network {
	sample := &network.Network{Nodes: n.Nodes}
	for i := range n.Layers {
		layer, random := &n.Layers[i], parallel.Stream(seed, "resample", i)
		kept := network.Layer{Name: layer.Name, Size: layer.Size, Directed: layer.Directed}
		if layer.Size == 0 {
			kept.Offsets = []int64{0}
		}
		blank := blankOf(layer, n.Nodes)
		for e := range layer.Edges() {
			weight := layer.Weight(e)
			if random.Float64() >= keptShare {
				weight = blank
			}
			if weight == 0 {
				continue
			}
			if kept.Members = append(kept.Members, layer.Edge(e)...); layer.Size == 0 {
				kept.Offsets = append(kept.Offsets, int64(len(kept.Members)))
			}
			if layer.Weights != nil {
				kept.Weights = append(kept.Weights, weight)
			}
		}
		sample.Layers = append(sample.Layers, kept)
	}
	return sample
}

// blankOf is the weight of a lost edge. It is 0 but in a weighted matrix that is
// nearly full, where 0 would be an outlier and the mean is what says nothing.
func blankOf(layer *network.Layer, nodes int) (mean float64) {
	pairs := float64(nodes) * float64(nodes-1)
	if !layer.Directed {
		pairs /= 2
	}
	if layer.Size == 2 && float64(len(layer.Weights)) >= 0.9*pairs {
		for _, weight := range layer.Weights {
			mean += weight / pairs
		}
	}
	return mean
}
