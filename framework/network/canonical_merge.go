package network

import (
	"math"
	"math/bits"
	"slices"

	"github.com/coterie/coterie/framework/parallel"
)

// A packing turns the first nodes of an edge into a key that sorts as they do.
type packing struct {
	// width is the number of bits for each of so many nodes.
	width uint
	nodes int
}

// fill writes the keys of the edges from the first onwards. A node that a
// short edge lacks counts as 0, which no node after the first can be in an
// undirected edge, so that a prefix comes before the edges that extend it.
func (p packing) fill(l *Layer, first int, keys []uint64) {
	width := p.width & 63
	switch {
	case l.Size == 2:
		m := l.Members[2*first:]
		for i := range keys {
			keys[i] = uint64(m[2*i])<<width | uint64(m[2*i+1])
		}
	case l.Size == 3 && p.nodes == 3:
		m := l.Members[3*first:]
		for i := range keys {
			keys[i] = (uint64(m[3*i])<<width|uint64(m[3*i+1]))<<width | uint64(m[3*i+2])
		}
	default:
		for i := range keys {
			edge := l.Edge(first + i)
			edge = edge[:min(len(edge), p.nodes)]
			var key uint64
			for _, node := range edge {
				key = key<<width | uint64(node)
			}
			keys[i] = key << (width * uint(p.nodes-len(edge)))
		}
	}
}

// unpack writes the nodes of each key in turn.
func (p packing) unpack(keys []uint64, members []int32) {
	width := p.width & 63
	mask := uint64(1)<<width - 1
	for i, key := range keys {
		edge := members[i*p.nodes : (i+1)*p.nodes]
		for j := len(edge) - 1; j >= 0; j-- {
			edge[j] = int32(key & mask)
			key >>= width
		}
	}
}

// sortEdges sorts proper edges and adds up the repeats.
func (l *Layer) sortEdges(nodes int, changes *Changes) {
	p := packing{width: uint(bits.Len(uint(nodes - 1)))}
	p.nodes = 64 / int(p.width)
	if l.Size > 0 && l.Size <= p.nodes {
		p.nodes = l.Size
		l.sortPacked(p, changes)
	} else {
		l.sortIndexed(p, changes)
	}
}

// sorted is the keys of the edges in order, each with the value that value
// gives it, unless that is nil.
func (l *Layer) sorted(p packing, value func(e int) uint64) records {
	return sortRecords(l.Edges(), p.width*uint(p.nodes), func(first int, keys []uint64) { p.fill(l, first, keys) }, value)
}

// sortPacked is sortEdges for edges that fit whole in a key. Weights ride along
// with the keys, so that nothing is read at random.
func (l *Layer) sortPacked(p packing, changes *Changes) {
	var weight func(e int) uint64
	if l.Weights != nil {
		weight = func(e int) uint64 { return math.Float64bits(l.Weights[e]) }
	}
	r := l.sorted(p, weight)
	distinct := l.everyEdge(func(lo, hi int) bool {
		for e := max(lo, 1); e < hi; e++ {
			if r.keys[e] == r.keys[e-1] {
				return false
			}
		}
		return true
	})
	kept := len(r.keys)
	if !distinct && l.Weights == nil {
		l.Weights = make([]float64, kept)
	}
	if l.Weights != nil {
		kept = 0
		for lo, hi := 0, 1; lo < len(r.keys); lo, hi = hi, hi+1 {
			for hi < len(r.keys) && r.keys[hi] == r.keys[lo] {
				hi++
			}
			total := float64(hi - lo)
			if r.values != nil {
				total = addWeights(r.values[lo:hi])
			}
			if changes.merged(hi-lo, total) {
				r.keys[kept], l.Weights[kept] = r.keys[lo], total
				kept++
			}
		}
		l.Weights = l.Weights[:kept]
	}
	l.Members = l.Members[:kept*l.Size]
	parallel.For(kept, edgeGrain, func(lo, hi int) { p.unpack(r.keys[lo:hi], l.Members[lo*l.Size:]) })
}

// sortIndexed is sortEdges for edges of any size. Keys order them by their
// first nodes, and comparisons settle the ties.
func (l *Layer) sortIndexed(p packing, changes *Changes) {
	r := l.sorted(p, func(e int) uint64 { return uint64(e) })
	compare := func(a, b uint64) int { return slices.Compare(l.Edge(int(a)), l.Edge(int(b))) }
	var weights []uint64
	// A merged edge takes the place of a record: its weight is the key, its index the value.
	kept := 0
	for lo, end := 0, 0; lo < len(r.keys); {
		if lo == end {
			for end < len(r.keys) && r.keys[end] == r.keys[lo] {
				end++
			}
			if end-lo > 1 {
				slices.SortFunc(r.values[lo:end], compare)
			}
		}
		edge := r.values[lo]
		weights = append(weights[:0], math.Float64bits(l.Weight(int(edge))))
		for lo++; lo < end && compare(edge, r.values[lo]) == 0; lo++ {
			weights = append(weights, math.Float64bits(l.Weight(int(r.values[lo]))))
		}
		if total := addWeights(weights); changes.merged(len(weights), total) {
			r.keys[kept], r.values[kept] = math.Float64bits(total), edge
			kept++
		}
	}
	l.gather(r.values[:kept], r.keys[:kept])
}

// gather keeps these edges, in this order, with the weights that have these bits.
func (l *Layer) gather(edges, weights []uint64) {
	old := *l
	members := len(edges) * l.Size
	if l.Size == 0 {
		l.Offsets = make([]int64, len(edges)+1)
		for i, e := range edges {
			members += len(old.Edge(int(e)))
			l.Offsets[i+1] = int64(members)
		}
	}
	l.Members, l.Weights = make([]int32, members), nil
	if slices.ContainsFunc(weights, func(w uint64) bool { return math.Float64frombits(w) != 1 }) {
		l.Weights = make([]float64, len(edges))
	}
	parallel.For(len(edges), edgeGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(l.Edge(i), old.Edge(int(edges[i])))
			if l.Weights != nil {
				l.Weights[i] = math.Float64frombits(weights[i])
			}
		}
	})
}

// addWeights adds the weights with these bits in the order of the bits, so
// that rounding does not depend on the order in which they came.
func addWeights(weights []uint64) float64 {
	if len(weights) > 2 {
		slices.Sort(weights)
	}
	var total float64
	for _, w := range weights {
		total += math.Float64frombits(w)
	}
	return total
}

// merged counts a run of equal edges, and reports whether it leaves an edge.
func (c *Changes) merged(edges int, total float64) bool {
	c.RepeatedEdges += edges - 1
	if total == 0 {
		c.Zeros++
	}
	return total != 0
}
