package network

import (
	"slices"
	"sync/atomic"

	"github.com/coterie/coterie/framework/parallel"
)

// edgeGrain is the number of edges that a thread takes at a time. A place among them fits in 16 bits.
const edgeGrain = 1 << 16

// Canonical is the one way of writing n that does not depend on the order of
// its edges. In each layer:
//
//   - a node counts once in an edge, and the nodes of an undirected edge rise;
//   - there is no edge of fewer than two nodes, and none of weight 0;
//   - the edges rise in dictionary order, and repeats have been added up;
//   - Size is set if all sizes are equal, and Weights is nil if all are 1.
//
// It never changes n, and returns n itself if that is canonical already.
func (n *Network) Canonical() *Network {
	return n.replacing(func(l *Layer) (Layer, bool) {
		if l.canonical() {
			return Layer{}, false
		}
		clone := *l
		clone.Offsets, clone.Members, clone.Weights = slices.Clone(l.Offsets), slices.Clone(l.Members), slices.Clone(l.Weights)
		clone.Canonicalize(n.Nodes)
		return clone, true
	})
}

// replacing is n with the layers for which change gives another, or n itself if there are none.
func (n *Network) replacing(change func(*Layer) (Layer, bool)) *Network {
	out := n
	for i := range n.Layers {
		if layer, changed := change(&n.Layers[i]); changed {
			if out == n {
				out = &Network{Nodes: n.Nodes, Layers: slices.Clone(n.Layers)}
			}
			out.Layers[i] = layer
		}
	}
	return out
}

// Reweighed is n with the weights that change gives its layers, or n itself if it changes none. Nil weights are all 1.
func (n *Network) Reweighed(change func(*Layer) (weights []float64, changed bool)) *Network {
	return n.replacing(func(l *Layer) (layer Layer, changed bool) {
		layer = *l
		layer.Weights, changed = change(l)
		return layer, changed
	})
}

// Undirected is the canonical network with the edges of n and no directions.
// Reciprocal edges add.
func (n *Network) Undirected() *Network {
	if !n.Directed() {
		return n.Canonical()
	}
	out := &Network{Nodes: n.Nodes, Layers: slices.Clone(n.Layers)}
	for i := range out.Layers {
		out.Layers[i].Directed = false
	}
	return out.Canonical()
}

// Changes counts what a layer lost in becoming canonical.
type Changes struct {
	// Loops are the edges dropped for having fewer than two distinct nodes.
	Loops int `json:"loops"`
	// Zeros are the edges dropped because their weight, or their total weight, is 0.
	Zeros int `json:"zero_weights"`
	// RepeatedEdges are the edges added to an equal one.
	RepeatedEdges int `json:"repeated_edges"`
	// RepeatedNodes are the second and later mentions of a node in an edge that was kept.
	RepeatedNodes int `json:"repeated_nodes"`
}

// Add counts more changes.
func (c *Changes) Add(more Changes) {
	c.Loops += more.Loops
	c.Zeros += more.Zeros
	c.RepeatedEdges += more.RepeatedEdges
	c.RepeatedNodes += more.RepeatedNodes
}

// Canonicalize makes a layer over so many nodes canonical in place, and writes
// nothing if it is so already. It is for the code that built the layer, before
// handing it on.
func (l *Layer) Canonicalize(nodes int) Changes {
	var changes Changes
	if l.simplify(); l.canonical() {
		return changes
	}
	if l.sortMembers() {
		l.prune(&changes)
	}
	l.simplify()
	if !l.everyEdge(l.rising) {
		l.sortEdges(nodes)
		l.mergeRepeats(&changes)
		l.simplify()
	}
	return changes
}

func (l *Layer) canonical() bool {
	simple := *l
	simple.simplify()
	if simple.Size != l.Size || (simple.Weights == nil) != (l.Weights == nil) {
		return false
	}
	return l.everyEdge(func(lo, hi int) bool { return l.rising(lo, hi) && l.proper(lo, hi) })
}

// everyEdge reports whether test holds on all ranges of edges. It stops early when not.
func (l *Layer) everyEdge(test func(lo, hi int) bool) bool {
	var failed atomic.Bool
	parallel.For(l.Edges(), edgeGrain, func(lo, hi int) {
		if !failed.Load() && !test(lo, hi) {
			failed.Store(true)
		}
	})
	return !failed.Load()
}

// rising reports whether each edge of a range comes after the edge before it.
func (l *Layer) rising(lo, hi int) bool {
	if l.Size == 2 {
		m, before := l.Members[2*max(0, lo-1):2*hi], int64(-1)
		for ; len(m) >= 2; m = m[2:] {
			pair := int64(m[0])<<32 | int64(m[1])
			if pair <= before {
				return false
			}
			before = pair
		}
		return true
	}
	for e := max(lo, 1); e < hi; e++ {
		before, edge := l.Edge(e-1), l.Edge(e)
		i, shared := 0, min(len(before), len(edge))
		for i < shared && before[i] == edge[i] {
			i++
		}
		if i == len(edge) || i < shared && before[i] > edge[i] {
			return false
		}
	}
	return true
}

// proper reports whether each edge of a range has a weight and two or more
// distinct nodes, which rise unless it is directed.
func (l *Layer) proper(lo, hi int) bool {
	if l.Weights != nil && slices.Contains(l.Weights[lo:hi], 0) {
		return false
	}
	if l.Size == 2 {
		for m, directed := l.Members[2*lo:2*hi], l.Directed; len(m) >= 2; m = m[2:] {
			if m[0] == m[1] || !directed && m[0] > m[1] {
				return false
			}
		}
		return true
	}
	for e := lo; e < hi; e++ {
		edge := l.Edge(e)
		if len(edge) < 2 {
			return false
		}
		for i, node := range edge[1:] {
			if node == edge[i] || !l.Directed && node < edge[i] {
				return false
			}
		}
	}
	return true
}

// sortMembers makes the nodes of each undirected edge rise, and reports
// whether any edge is then not proper.
func (l *Layer) sortMembers() bool {
	var improper atomic.Bool
	parallel.For(l.Edges(), edgeGrain/4, func(lo, hi int) {
		if !l.Directed {
			for e := lo; e < hi; e++ {
				// The small sizes go without branches, which would be mispredicted.
				switch m := l.Edge(e); len(m) {
				case 2:
					m[0], m[1] = min(m[0], m[1]), max(m[0], m[1])
				case 3:
					a, b, c := min(m[0], m[1]), max(m[0], m[1]), m[2]
					m[0], m[1], m[2] = min(a, c), max(a, min(b, c)), max(b, c)
				case 4:
					a, b, c, d := min(m[0], m[1]), max(m[0], m[1]), min(m[2], m[3]), max(m[2], m[3])
					p, q := max(a, c), min(b, d)
					m[0], m[1], m[2], m[3] = min(a, c), min(p, q), max(p, q), max(b, d)
				default:
					slices.Sort(m)
				}
			}
		}
		if !improper.Load() && !l.proper(lo, hi) {
			improper.Store(true)
		}
	})
	return improper.Load()
}

// prune drops repeated nodes, and then the edges that are not proper.
func (l *Layer) prune(changes *Changes) {
	if l.Size == 2 {
		l.prunePairs(changes)
		return
	}
	edges, size, offsets := l.Edges(), l.Size, l.Offsets
	if size > 0 {
		offsets = parallel.Make[int64](edges + 1)
	}
	kept, from, to := 0, 0, 0
	for e := range edges {
		end := from + size
		if size == 0 {
			end = int(offsets[e+1])
		}
		edge, start := l.Members[from:end], to
		from = end
		for _, node := range edge {
			if to == start || node != l.Members[to-1] {
				l.Members[to] = node
				to++
			}
		}
		switch {
		case to-start < 2:
			changes.Loops++
			to = start
		case l.Weight(e) == 0:
			changes.Zeros++
			to = start
		default:
			changes.RepeatedNodes += len(edge) - (to - start)
			if l.Weights != nil {
				l.Weights[kept] = l.Weights[e]
			}
			kept++
			offsets[kept] = int64(to)
		}
	}
	l.Size, l.Offsets = 0, offsets
	l.truncate(kept)
}

// prunePairs is prune for the common case, in which no size changes.
func (l *Layer) prunePairs(changes *Changes) {
	// The edges from pending on have yet to move down to kept, which they do in bulk.
	kept, pending := 0, 0
	for e, m, weights := 0, l.Members, l.Weights; 2*e < len(m); e++ {
		switch {
		case m[2*e] == m[2*e+1]:
			changes.Loops++
		case weights != nil && weights[e] == 0:
			changes.Zeros++
		default:
			continue
		}
		kept, pending = l.moveDown(kept, pending, e), e+1
	}
	l.truncate(l.moveDown(kept, pending, l.Edges()))
}

// simplify leaves out the arrays that say nothing, and writes to none. A layer
// without edges has size 2, unless it has been given a larger one.
func (l *Layer) simplify() {
	if !slices.ContainsFunc(l.Weights, func(w float64) bool { return w != 1 }) {
		l.Weights = nil
	}
	if l.Edges() == 0 {
		l.Size, l.Offsets = max(l.Size, 2), nil
	}
	if l.Size > 0 {
		l.Offsets = nil
		return
	}
	size := l.Offsets[1]
	for e, offset := range l.Offsets {
		if size == 0 || offset != int64(e)*size {
			return
		}
	}
	l.Size, l.Offsets = int(size), nil
}
