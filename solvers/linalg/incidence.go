package linalg

import (
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// sortParts is the number of runs in which to sort so many items by node. The
// sorts here are stable, so it may follow the thread count.
func sortParts(items, nodes int) int { return parallel.Workers(items / max(entryGrain, 2*nodes)) }

// placeByNode is the first half of a counting sort by node, in parts. It gives
// the offset of each node's items, and where each part writes its first.
func placeByNode(nodes, parts int, count func(part int, counts []int64)) (offsets []int64, cursors [][]int64) {
	offsets, cursors = Make[int64](nodes+1), make([][]int64, parts)
	parallel.Each(parts, func(_, part int) {
		cursors[part] = Make[int64](nodes)
		count(part, cursors[part])
	})
	var end int64
	for node := range nodes {
		for _, cursor := range cursors {
			cursor[node], end = end, end+cursor[node]
		}
		offsets[node+1] = end
	}
	return offsets, cursors
}

// An incidence lists the edges at each node, in the order of the network.
type incidence struct {
	layers  []network.Layer
	offsets []int64
	// ids holds a layer's index above bit edgeBits, and the edge's below.
	ids []int64
}

const edgeBits = 40

func newIncidence(n *network.Network) *incidence {
	items := 0
	for i := range n.Layers {
		items += len(n.Layers[i].Members)
	}
	// A part is a run of the edges of all layers in turn, so the order is the same for any number of parts.
	edges, parts := n.Edges(), sortParts(items, n.Nodes)
	eachRun := func(part int, visit func(layer, lo, hi int)) {
		lo, hi := edges*part/parts, edges*(part+1)/parts
		for i := range n.Layers {
			size := n.Layers[i].Edges()
			visit(i, max(lo, 0), min(hi, size))
			lo, hi = lo-size, hi-size
		}
	}
	offsets, cursors := placeByNode(n.Nodes, parts, func(part int, counts []int64) {
		eachRun(part, func(layer, lo, hi int) {
			for e := lo; e < hi; e++ {
				for _, node := range n.Layers[layer].Edge(e) {
					counts[node]++
				}
			}
		})
	})
	ids := Make[int64](items)
	parallel.Each(parts, func(_, part int) {
		cursor := cursors[part]
		eachRun(part, func(layer, lo, hi int) {
			for e := lo; e < hi; e++ {
				for _, node := range n.Layers[layer].Edge(e) {
					ids[cursor[node]] = int64(layer)<<edgeBits | int64(e)
					cursor[node]++
				}
			}
		})
	})
	return &incidence{n.Layers, offsets, ids}
}

func (in *incidence) at(node int) []int64 { return in.ids[in.offsets[node]:in.offsets[node+1]] }

func (in *incidence) edge(id int64) (*network.Layer, int) {
	return &in.layers[id>>edgeBits], int(id & (1<<edgeBits - 1))
}

// isSortedGraph reports whether the edges are pairs that rise, in rising order.
func isSortedGraph(layer *network.Layer) bool {
	ends := layer.Members
	return layer.Size == 2 && parallel.Sum(layer.Edges(), streamGrain, func(lo, hi int) float64 {
		previous := int64(-1)
		for e := max(0, lo-1); e < hi; e++ {
			key := int64(ends[2*e])<<32 | int64(ends[2*e+1])
			if key <= previous || ends[2*e] >= ends[2*e+1] {
				return 1
			}
			previous = key
		}
		return 0
	}) == 0
}

// A direction says which entries a pair (i, j) gives a matrix.
type direction int

const (
	forwards  direction = 1 << iota // row i, column j
	backwards                       // row j, column i
)

// pairMatrix is the matrix of a layer of pairs, with each row in the order of
// the edges, and nil values if it has no weights.
func pairMatrix(nodes int, layer *network.Layer, way direction) *network.Matrix {
	edges := layer.Edges()
	parts := sortParts(edges, nodes)
	offsets, cursors := placeByNode(nodes, parts, func(part int, counts []int64) {
		ends := layer.Members[edges*part/parts*2 : edges*(part+1)/parts*2]
		for at := 0; at < len(ends); at += 2 {
			counts[ends[at]] += int64(way & forwards)
			counts[ends[at+1]] += int64(way / backwards)
		}
	})
	columns := Make[int32](int(offsets[nodes]))
	var values []float64
	if layer.Weights != nil {
		values = Make[float64](len(columns))
	}
	parallel.Each(parts, func(_, part int) {
		cursor, ends, weights := cursors[part], layer.Members, layer.Weights
		put := func(row, column int32, e int) {
			at := cursor[row]
			cursor[row], columns[at] = at+1, column
			if weights != nil {
				values[at] = weights[e]
			}
		}
		for e, end := edges*part/parts, edges*(part+1)/parts; e < end; e++ {
			if way&forwards != 0 {
				put(ends[2*e], ends[2*e+1], e)
			}
			if way&backwards != 0 {
				put(ends[2*e+1], ends[2*e], e)
			}
		}
	})
	return &network.Matrix{Offsets: offsets, Columns: columns, Values: values}
}
