package network

import (
	"slices"

	"github.com/coterie/coterie/framework/parallel"
)

// Renumbered is the canonical network on so many nodes in which node i of n is node numbers[i]. The numbers must all differ.
func (n *Network) Renumbered(numbers []int32, nodes int) *Network {
	out := &Network{Nodes: nodes, Layers: slices.Clone(n.Layers)}
	for i := range out.Layers {
		l, members := &out.Layers[i], n.Layers[i].Members
		l.Offsets, l.Members, l.Weights = slices.Clone(l.Offsets), parallel.Make[int32](len(members)), slices.Clone(l.Weights)
		parallel.For(len(members), edgeGrain, func(lo, hi int) {
			for at, node := range members[lo:hi] {
				l.Members[lo+at] = numbers[node]
			}
		})
		l.Canonicalize(nodes)
	}
	return out
}
