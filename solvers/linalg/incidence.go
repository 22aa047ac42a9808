package linalg

import (
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// edgeRuns is one part of the edges of all layers in turn, as a range in each layer.
func edgeRuns(n *network.Network, part, parts int) [][2]int {
	runs, lo, hi := make([][2]int, len(n.Layers)), n.Edges()*part/parts, n.Edges()*(part+1)/parts
	for i := range runs {
		size := n.Layers[i].Edges()
		runs[i], lo, hi = [2]int{max(lo, 0), min(hi, size)}, lo-size, hi-size
	}
	return runs
}

// sortParts is the number of runs in which to sort so many items by node. The
// sorts here are stable, so it may follow the thread count.
func sortParts(items, nodes int) int { return parallel.Workers(items / max(entryGrain, 2*nodes)) }

// newCounts is a count of items at each node for each part of a counting sort.
func newCounts(nodes, parts int) [][]int64 {
	counts := make([][]int64, parts)
	for part := range counts {
		counts[part] = parallel.Make[int64](nodes)
	}
	return counts
}

// place turns counts into where each part writes its first item of each node, and gives the nodes' offsets.
func place(counts [][]int64) (offsets []int64) {
	offsets = parallel.Make[int64](len(counts[0]) + 1)
	var end int64
	for node := range counts[0] {
		for _, cursor := range counts {
			cursor[node], end = end, end+cursor[node]
		}
		offsets[node+1] = end
	}
	return offsets
}

// smallEdge is the largest edge that an incidence copies to each of its nodes.
// Fetching a larger one from wherever it lies is a small part of the work on it.
const smallEdge = 5

// An incidence lists the edges at each node, in the order of the network.
type incidence struct {
	layers []network.Layer
	// small has an entry for each pair of nodes in each small edge: unsorted, with repeats.
	small network.Matrix
	// large holds, from offsets[node], a layer's index above bit edgeBits and a large edge's below.
	offsets, large []int64
}

const edgeBits = 40

func newIncidence(n *network.Network) *incidence {
	parts := sortParts(n.Incidences(), n.Nodes)
	eachRun := func(visit func(part, layer, lo, hi int)) {
		parallel.Each(parts, func(_, part int) {
			for layer, run := range edgeRuns(n, part, parts) {
				visit(part, layer, run[0], run[1])
			}
		})
	}
	small, large := newCounts(n.Nodes, parts), newCounts(n.Nodes, parts)
	eachRun(func(part, layer, lo, hi int) {
		for e := lo; e < hi; e++ {
			edge := n.Layers[layer].Edge(e)
			counts, each := small[part], int64(len(edge)-1)
			if len(edge) > smallEdge {
				counts, each = large[part], 1
			}
			for _, node := range edge {
				counts[node] += each
			}
		}
	})
	in := &incidence{layers: n.Layers, small: network.Matrix{Offsets: place(small)}, offsets: place(large)}
	in.small.Columns, in.large = parallel.Make[int32](int(in.small.Offsets[n.Nodes])), parallel.Make[int64](int(in.offsets[n.Nodes]))
	if n.Weighted() {
		in.small.Values = parallel.Make[float64](len(in.small.Columns))
	}
	eachRun(func(part, layer, lo, hi int) { in.add(layer, lo, hi, small[part], large[part]) })
	return in
}

// add writes a run of edges at the cursors.
func (in *incidence) add(index, lo, hi int, small, large []int64) {
	layer, columns, values := &in.layers[index], in.small.Columns, in.small.Values
	for e := lo; e < hi; e++ {
		edge := layer.Edge(e)
		if len(edge) > smallEdge {
			for _, node := range edge {
				in.large[large[node]] = int64(index)<<edgeBits | int64(e)
				large[node]++
			}
			continue
		}
		for i, node := range edge {
			at := small[node]
			small[node] += int64(len(edge) - 1)
			row := columns[at:][:len(edge)-1]
			for j := range row {
				row[j] = edge[j+int(uint(i-j-1)>>63)] // Members from i on move up by one, without a branch.
			}
			for j := 0; values != nil && j < len(row); j++ {
				values[at+int64(j)] = layer.Weight(e)
			}
		}
	}
}

// each visits the columns that add to a row, in groups: with a weight for each,
// or else with one for all. The row's own node may be among them.
func (in *incidence) each(row int, visit func(columns []int32, weights []float64, weight float64)) {
	if lo, hi := in.small.Offsets[row], in.small.Offsets[row+1]; in.small.Values == nil {
		visit(in.small.Columns[lo:hi], nil, 1)
	} else {
		visit(in.small.Columns[lo:hi], in.small.Values[lo:hi], 0)
	}
	for _, id := range in.large[in.offsets[row]:in.offsets[row+1]] {
		layer, e := &in.layers[id>>edgeBits], int(id&(1<<edgeBits-1))
		visit(layer.Edge(e), nil, layer.Weight(e))
	}
}
