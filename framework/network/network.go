// Package network holds the values that methods exchange: networks, points,
// labels, and the statement and solution of a relaxation.
//
// A value is never changed once it has been handed on: its arrays may lie in
// read-only memory that several processes share.
package network

import (
	"fmt"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/parallel"
)

// MaxNodes is the largest node count, since a node is a 32-bit index.
const MaxNodes = math.MaxInt32

// A Network is nodes 0 to Nodes-1 and layers of weighted hyperedges over them.
// Its similarity matrix W has a zero diagonal, and W[i][j] is the total weight
// of the edges, in any layer and either direction, that hold both i and j.
type Network struct {
	Nodes  int
	Layers []Layer
}

// A Layer is weighted hyperedges in flat arrays.
type Layer struct {
	// Name is what the user calls the layer. It may be empty.
	Name string
	// Size is the number of nodes in every edge, or 0 when Offsets gives the sizes.
	Size int
	// Offsets has one entry more than there are edges: edge e is
	// Members[Offsets[e]:Offsets[e+1]]. It is nil when Size is set.
	Offsets []int64
	// Members lists the nodes of each edge in turn.
	Members []int32
	// Weights has an entry for each edge, or is nil when all weights are 1.
	Weights []float64
	// Directed says that each edge, a pair, leads from its first node to its second.
	Directed bool
}

// Graph is the undirected network of one layer whose edges are consecutive
// pairs of ends. Weights may be nil.
func Graph(nodes int, ends []int32, weights []float64) *Network {
	return &Network{Nodes: nodes, Layers: []Layer{{Size: 2, Members: ends, Weights: weights}}}
}

// Hypergraph is the network of one layer with a copy of these edges. Weights may be nil.
func Hypergraph(nodes int, edges [][]int32, weights []float64) *Network {
	layer := Layer{Offsets: make([]int64, 1, len(edges)+1), Weights: weights}
	for _, edge := range edges {
		layer.Members = append(layer.Members, edge...)
		layer.Offsets = append(layer.Offsets, int64(len(layer.Members)))
	}
	return &Network{Nodes: nodes, Layers: []Layer{layer}}
}

// Edges is the number of edges.
func (l *Layer) Edges() int {
	if l.Size > 0 {
		return len(l.Members) / l.Size
	}
	return max(0, len(l.Offsets)-1)
}

// Edge is the nodes of edge e, without a copy.
func (l *Layer) Edge(e int) []int32 { return l.membersOf(e, e+1) }

// membersOf is the nodes of edges lo up to hi.
func (l *Layer) membersOf(lo, hi int) []int32 {
	if l.Size > 0 {
		return l.Members[lo*l.Size : hi*l.Size]
	}
	return l.Members[l.Offsets[lo]:l.Offsets[hi]]
}

// Weight is the weight of edge e.
func (l *Layer) Weight(e int) float64 {
	if l.Weights == nil {
		return 1
	}
	return l.Weights[e]
}

// Edges is the number of edges over all layers.
func (n *Network) Edges() int {
	total := 0
	for i := range n.Layers {
		total += n.Layers[i].Edges()
	}
	return total
}

// Directed reports whether any layer is directed.
func (n *Network) Directed() bool {
	for i := range n.Layers {
		if n.Layers[i].Directed {
			return true
		}
	}
	return false
}

// Weighted reports whether any layer has weights.
func (n *Network) Weighted() bool {
	return slices.ContainsFunc(n.Layers, func(l Layer) bool { return l.Weights != nil })
}

// Incidences is the sum of the edges' sizes over all layers.
func (n *Network) Incidences() (count int) {
	for i := range n.Layers {
		count += len(n.Layers[i].Members)
	}
	return count
}

// Isolated marks the nodes that lie in no edge.
func (n *Network) Isolated() []bool {
	// Each thread marks nodes in a set of its own, which is small enough to stay in its cache.
	sets := make([][]uint64, parallel.Workers(n.Edges()/edgeGrain))
	parallel.Each(len(sets), func(_, s int) {
		set, left := make([]uint64, n.Nodes/64+1), n.Nodes
		sets[s] = set
		for i := range n.Layers {
			members := n.Layers[i].Members
			for _, node := range members[len(members)*s/len(sets) : len(members)*(s+1)/len(sets)] {
				if bit := uint64(1) << (node & 63); set[node>>6]&bit == 0 {
					set[node>>6] |= bit
					if left--; left == 0 {
						return
					}
				}
			}
		}
	})
	for _, set := range sets[1:] {
		for i, word := range set {
			sets[0][i] |= word
		}
	}
	isolated := make([]bool, n.Nodes)
	for node := range isolated {
		isolated[node] = sets[0][node>>6]>>(node&63)&1 == 0
	}
	return isolated
}

// Validate reports the first way in which n breaks the rules of its type.
func (n *Network) Validate() error {
	if n.Nodes < 0 || n.Nodes > MaxNodes {
		return fmt.Errorf("%d nodes is outside 0 to %d", n.Nodes, MaxNodes)
	}
	for i := range n.Layers {
		if err := n.Layers[i].validate(n.Nodes); err != nil {
			return fmt.Errorf("layer %d: %w", i+1, err)
		}
	}
	return nil
}

func (l *Layer) validate(nodes int) error {
	switch {
	case l.Size < 0, l.Size > 0 && (len(l.Offsets) > 0 || len(l.Members)%l.Size != 0):
		return fmt.Errorf("%d members and %d offsets do not make edges of size %d", len(l.Members), len(l.Offsets), l.Size)
	case l.Directed && l.Size != 2:
		return fmt.Errorf("a directed layer has size 2, not %d", l.Size)
	case l.Weights != nil && len(l.Weights) != l.Edges():
		return fmt.Errorf("%d weights for %d edges", len(l.Weights), l.Edges())
	}
	if l.Size == 0 {
		var end int64
		for e, offset := range l.Offsets {
			if offset < end || e == 0 && offset != 0 {
				return fmt.Errorf("offsets must rise from 0, but offset %d is %d", e, offset)
			}
			end = offset
		}
		if end != int64(len(l.Members)) {
			return fmt.Errorf("offsets end at %d, but there are %d members", end, len(l.Members))
		}
	}
	strays := parallel.Sum(len(l.Members), 1<<18, func(lo, hi int) float64 {
		for _, node := range l.Members[lo:hi] {
			if uint32(node) >= uint32(nodes) {
				return 1
			}
		}
		return 0
	})
	if strays > 0 {
		return fmt.Errorf("an edge has a node outside 0 to %d", nodes-1)
	}
	return finite("weight", l.Weights)
}

// finite reports the first value that is NaN or infinite.
func finite(what string, values []float64) error {
	if at := FirstNotFinite(values); at >= 0 {
		return fmt.Errorf("%s %d is %v", what, at, values[at])
	}
	return nil
}

// FirstNotFinite is the index of the first value that is NaN or infinite, or else -1.
func FirstNotFinite(values []float64) int {
	notFinite := func(v float64) bool { return v-v != 0 }
	if parallel.Sum(len(values), 1<<17, func(lo, hi int) float64 { return float64(1 + slices.IndexFunc(values[lo:hi], notFinite)) }) == 0 {
		return -1
	}
	return slices.IndexFunc(values, notFinite)
}
