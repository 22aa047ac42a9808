package refine

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// A kind is the edges of one layer and size class.
type kind struct{ layer, class int }

// withStars is n with each large edge of positive weight as a star: a new node, its centre, which is paired with each member.
// The stars of each kind are a further layer, and kinds lists those. It is n itself if that has no such edge.
func withStars(n *network.Network) (starred *network.Network, kinds []kind) {
	starred = &network.Network{Nodes: n.Nodes, Layers: slices.Clone(n.Layers)}
	// An edge that several layers repeat is no more evidence for that.
	seen := map[string]bool{}
	for i := range n.Layers {
		layer, rest := &n.Layers[i], network.Layer{Offsets: []int64{0}}
		if !hasLarge(layer) {
			continue
		}
		for e := range layer.Edges() {
			edge, to := layer.Edge(e), &rest
			if len(edge) <= largestExact || layer.Weight(e) < 0 {
				rest.Members = append(rest.Members, edge...)
				rest.Offsets = append(rest.Offsets, int64(len(rest.Members)))
				addWeight(to, layer, e, 1)
				continue
			}
			if key := network.BytesOf(edge); seen[string(key)] {
				continue
			} else if i+1 < len(n.Layers) {
				seen[string(key)] = true
			}
			at := slices.Index(kinds, kind{i, sizeClass(len(edge))})
			if at < 0 {
				at, kinds = len(kinds), append(kinds, kind{i, sizeClass(len(edge))})
				starred.Layers = append(starred.Layers, network.Layer{Size: 2})
			}
			to = &starred.Layers[len(n.Layers)+at]
			for _, member := range edge {
				to.Members = append(to.Members, member, int32(starred.Nodes))
			}
			addWeight(to, layer, e, len(edge))
			starred.Nodes++
		}
		starred.Layers[i] = rest
	}
	if kinds == nil {
		return n, nil
	}
	return starred, kinds
}

func hasLarge(layer *network.Layer) bool {
	for e := 1; e < len(layer.Offsets); e++ {
		if layer.Offsets[e]-layer.Offsets[e-1] > largestExact {
			return true
		}
	}
	return layer.Size > largestExact
}

// addWeight appends the weight of edge e so many times, if its layer has any.
func addWeight(to, from *network.Layer, e, times int) {
	for i := 0; from.Weights != nil && i < times; i++ {
		to.Weights = append(to.Weights, from.Weights[e])
	}
}
