package network

import (
	"slices"
	"sync/atomic"

	"github.com/coterie/coterie/framework/parallel"
)

// Components labels each node with its connected component, over all layers and
// ignoring direction, numbered by size. An isolated node is a component.
func (n *Network) Components() Labels {
	sets := forest(parallel.Make[int32](n.Nodes))
	for node := range sets {
		sets[node] = int32(node)
	}
	// A sample of about one edge for each node joins most of a large component. Its other edges then
	// need only a look, and threads that write little do not slow each other (Sutton, Ben-Nun and Barak, 2018).
	var joined atomic.Int64
	if stride := n.Edges() / max(1, n.Nodes); stride > 1 {
		sets.joinEdges(n, stride, &joined)
	}
	sets.joinEdges(n, 1, &joined)
	return Labels(sets).BySize()
}

// joinEdges joins the nodes of one edge in every stride, adds the joins to a count, and leaves each node's root as its parent.
func (f forest) joinEdges(n *Network, stride int, joined *atomic.Int64) {
	for i := range n.Layers {
		l := &n.Layers[i]
		l.everyEdge(func(lo, hi int) bool {
			var joins int64
			for e := lo; e < hi; e += stride {
				edge := l.Edge(e)
				for j := 1; j < len(edge); j++ {
					if atomic.LoadInt32(&f[edge[0]]) != atomic.LoadInt32(&f[edge[j]]) && f.join(edge[0], edge[j]) {
						joins++
					}
				}
			}
			return joined.Add(joins) < int64(n.Nodes)-1
		})
	}
	for node, parent := range f {
		f[node] = f[parent]
	}
}

// A forest holds disjoint sets that several threads may join at once. A parent
// is never later than its child, so the root of a set is its first node.
type forest []int32

func (f forest) root(node int32) int32 {
	for {
		parent := atomic.LoadInt32(&f[node])
		above := atomic.LoadInt32(&f[parent])
		if above == parent {
			return parent
		}
		atomic.StoreInt32(&f[node], above)
		node = above
	}
}

// join unites the sets of two nodes, and reports whether they were apart.
func (f forest) join(a, b int32) bool {
	for {
		if a, b = f.root(a), f.root(b); a == b {
			return false
		}
		if later := max(a, b); atomic.CompareAndSwapInt32(&f[later], later, min(a, b)) {
			return true
		}
	}
}

// Only is a copy of the layer with the edges that it keeps, which it asks of each in turn.
func (l *Layer) Only(keeps func(e int) bool) Layer {
	kept, edges, members := make([]bool, l.Edges()), 0, 0
	for e := range kept {
		if kept[e] = keeps(e); kept[e] {
			edges, members = edges+1, members+len(l.Edge(e))
		}
	}
	out := Layer{Name: l.Name, Size: l.Size, Directed: l.Directed, Members: parallel.Make[int32](members)[:0]}
	if l.Size == 0 {
		out.Offsets = parallel.Make[int64](edges + 1)[:1]
	}
	for e := range kept {
		if !kept[e] {
			continue
		}
		if out.Members = append(out.Members, l.Edge(e)...); l.Size == 0 {
			out.Offsets = append(out.Offsets, int64(len(out.Members)))
		}
		if l.Weights != nil {
			out.Weights = append(out.Weights, l.Weights[e])
		}
	}
	return out
}

// Split is the canonical subnetwork induced by each label up to the largest,
// with all the layers of n. Node i of parts[c] is node members[c][i] of n, and
// those rise. A hyperedge keeps its nodes inside a part if they are two or more.
// An unassigned node is in no part.
func (n *Network) Split(labels Labels) (parts []*Network, members [][]int32) {
	for _, size := range labels.Sizes() {
		parts = append(parts, &Network{Nodes: size, Layers: make([]Layer, len(n.Layers))})
		members = append(members, make([]int32, 0, size))
	}
	places := parallel.Make[place](n.Nodes)
	for node, label := range labels {
		places[node] = Unassigned
		if label != Unassigned {
			places[node] = place(label)<<32 | place(len(members[label]))
			members[label] = append(members[label], int32(node))
		}
	}
	for i := range n.Layers {
		split := n.Layers[i].split
		if n.Layers[i].Size == 2 {
			split = n.Layers[i].splitPairs
		}
		for c, layer := range split(places, len(parts)) {
			parts[c].Layers[i] = layer
		}
	}
	parallel.Each(len(parts), func(_, c int) {
		for i := range parts[c].Layers {
			parts[c].Layers[i].Canonicalize(parts[c].Nodes)
		}
	})
	return parts, members
}

// A place is a node's part, in the upper half, and its index there.
type place int64

func (p place) part() int { return int(p >> 32) }

// splitPairs is split for pairs, with no branch that depends on an edge: those
// that lie in no part go to a spare place, which they overwrite.
func (l *Layer) splitPairs(places []place, parts int) []Layer {
	stripes := parallel.Workers(parallel.Chunks(l.Edges(), max(edgeGrain, parts)))
	// A pair's slot is 0 if it lies in no part, and else one more than its part.
	slot := func(a, b place) int {
		differ := int((a ^ b) >> 32)
		return (a.part() + 1) &^ ((differ | -differ) >> 63)
	}
	next := make([][]int, stripes)
	parallel.Each(stripes, func(_, s int) {
		counts := make([]int, parts+1, parts+16) // The spare keeps threads off each other's cache lines.
		for m := l.Members[2*(l.Edges()*s/stripes) : 2*(l.Edges()*(s+1)/stripes)]; len(m) >= 2; m = m[2:] {
			counts[slot(places[m[0]], places[m[1]])]++
		}
		next[s] = counts
	})
	starts := make([]int, parts+1)
	for c := range parts {
		starts[c+1] = starts[c]
		for _, counts := range next {
			counts[c+1], starts[c+1] = starts[c+1], starts[c+1]+counts[c+1]
		}
	}
	room := starts[parts] + 8*stripes
	members, weights := parallel.Make[int32](2*room), []float64(nil)
	if l.Weights != nil {
		weights = parallel.Make[float64](room)
	}
	parallel.Each(stripes, func(_, s int) {
		next, m := next[s], l.Members
		next[0] = starts[parts] + 8*s + 7
		for e, end := l.Edges()*s/stripes, l.Edges()*(s+1)/stripes; e < end; e++ {
			a, b := places[m[2*e]], places[m[2*e+1]]
			c := slot(a, b)
			at := next[c]
			if members[2*at], members[2*at+1] = int32(a), int32(b); weights != nil {
				weights[at] = l.Weights[e]
			}
			next[c] += int(uint(-c) >> 63)
		}
	})
	layers := make([]Layer, parts)
	for c := range layers {
		lo, hi := starts[c], starts[c+1]
		if layers[c] = (Layer{Name: l.Name, Size: 2, Directed: l.Directed, Members: members[2*lo : 2*hi : 2*hi]}); weights != nil {
			layers[c].Weights = weights[lo:hi:hi]
		}
	}
	return layers
}

// split counts the pieces of l that fall in each part, and then copies them.
func (l *Layer) split(places []place, parts int) []Layer {
	type cursor struct{ edge, member int }
	stripes := parallel.Workers(parallel.Chunks(l.Edges(), max(edgeGrain, parts)))
	next := make([][]cursor, stripes)
	parallel.Each(stripes, func(_, s int) {
		counts := make([]cursor, parts, parts+8) // The spare keeps threads off each other's cache lines.
		l.pieces(places, s, stripes, func(_ int, piece []place) {
			count := &counts[piece[0].part()]
			count.edge++
			count.member += len(piece)
		})
		next[s] = counts
	})
	layers := make([]Layer, parts)
	for c := range layers {
		var total cursor
		for _, counts := range next {
			counts[c], total = total, cursor{total.edge + counts[c].edge, total.member + counts[c].member}
		}
		layers[c] = Layer{Name: l.Name, Size: l.Size, Directed: l.Directed, Members: make([]int32, total.member)}
		if l.Size == 0 || total.member != total.edge*l.Size {
			layers[c].Size, layers[c].Offsets = 0, make([]int64, total.edge+1)
		}
		if l.Weights != nil {
			layers[c].Weights = make([]float64, total.edge)
		}
	}
	parallel.Each(stripes, func(_, s int) {
		l.pieces(places, s, stripes, func(e int, piece []place) {
			to, at := &layers[piece[0].part()], &next[s][piece[0].part()]
			for _, p := range piece {
				to.Members[at.member] = int32(p)
				at.member++
			}
			if to.Weights != nil {
				to.Weights[at.edge] = l.Weights[e]
			}
			if at.edge++; to.Offsets != nil {
				to.Offsets[at.edge] = int64(at.member)
			}
		})
	})
	return layers
}

// pieces visits, for each edge of one stripe, every group of two or more of
// its nodes that share a part.
func (l *Layer) pieces(places []place, stripe, stripes int, visit func(e int, piece []place)) {
	const batch = 256
	var found []place
	for first, end := l.Edges()*stripe/stripes, l.Edges()*(stripe+1)/stripes; first < end; first += batch {
		last := min(end, first+batch)
		// With no branch between them, the reads from memory overlap.
		members := l.membersOf(first, last)
		found = slices.Grow(found[:0], len(members))[:len(members)]
		for i, node := range members {
			found[i] = places[node]
		}
		for e, rest := first, found; e < last; e++ {
			edge := rest[:len(l.Edge(e))]
			if rest = rest[len(edge):]; len(edge) > 2 && !slices.IsSorted(edge) {
				slices.Sort(edge)
			}
			for lo, hi := 0, 1; lo < len(edge); lo, hi = hi, hi+1 {
				for hi < len(edge) && edge[hi].part() == edge[lo].part() {
					hi++
				}
				if hi-lo >= 2 && edge[lo] != Unassigned {
					visit(e, edge[lo:hi])
				}
			}
		}
	}
}
