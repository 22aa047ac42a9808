package linalg

import (
	"math/bits"
	"sort"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// unformed applies W edge by edge: each member gains the edge's weight times the
// sum of the others. The edges fall into parts that depend on the network alone.
// Each part adds into an array of its own, and the arrays are summed in order.
type unformed struct {
	nodes int
	parts [][]network.Layer
	scratch
}

// Unformed is W, never formed. It costs nothing to make, so it also suits a graph
// that needs only a few products. An edge must hold no node twice.
func Unformed(n *network.Network) Operator {
	items := n.Incidences()
	// A part must repay the clearing and summing of its array. The second, which any machine can use, need not do so as well.
	worthwhile := min(16, max(1, items/max(entryGrain, 8*n.Nodes), min(2, items/max(entryGrain, 2*n.Nodes))))
	parts := 1 << (bits.Len(uint(worthwhile)) - 1)
	return &unformed{nodes: n.Nodes, parts: splitEdges(n.Layers, parts)}
}

// splitEdges cuts each layer into parts runs of edges, with about equal
// incidences. A run with offsets keeps all the members, which they index.
func splitEdges(layers []network.Layer, parts int) [][]network.Layer {
	split := make([][]network.Layer, parts)
	for _, layer := range layers {
		lo, edges := 0, layer.Edges()
		for part := range parts {
			hi, run := edges*(part+1)/parts, layer
			if layer.Size > 0 {
				run.Members = layer.Members[lo*layer.Size : hi*layer.Size]
			} else if edges > 0 {
				end := int64(len(layer.Members) * (part + 1) / parts)
				hi = sort.Search(edges, func(e int) bool { return layer.Offsets[e] >= end })
				run.Offsets = layer.Offsets[lo : hi+1]
			}
			if layer.Weights != nil {
				run.Weights = layer.Weights[lo:hi]
			}
			if hi > lo {
				split[part] = append(split[part], run)
			}
			lo = hi
		}
	}
	return split
}

func (u *unformed) Size() int { return u.nodes }

func (u *unformed) Apply(dst, src []float64) { u.apply(dst, src) }

func (u *unformed) ApplyPanel(dst, src []float32) { u.apply(dst, src) }

func (u *unformed) apply[T Float](dst, src []T) {
	size := u.nodes * lanesOf[T]()
	others, release := u.borrow[T](size * (len(u.parts) - 1))
	defer release()
	parallel.Each(len(u.parts), func(_, part int) {
		sums := dst[:size]
		if part > 0 {
			sums = others[(part-1)*size:][:size]
		}
		clear(sums)
		for i := range u.parts[part] {
			scatter(sums, src[:size], &u.parts[part][i])
		}
	})
	parallel.For(size, streamGrain, func(lo, hi int) {
		for at := 0; at < len(others); at += size {
			Axpy(dst[lo:hi], 1, others[at+lo:at+hi])
		}
	})
}
