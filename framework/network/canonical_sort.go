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

// unpack writes the edges from the first onwards, which have their sizes already.
func (p packing) unpack(l *Layer, first int, keys []uint64) {
	width := p.width & 63
	mask := uint64(1)<<width - 1
	switch l.Size {
	case 2:
		m := l.Members[2*first:]
		for i, key := range keys {
			m[2*i], m[2*i+1] = int32(key>>width), int32(key&mask)
		}
	case 3:
		m := l.Members[3*first:]
		for i, key := range keys {
			m[3*i], m[3*i+1], m[3*i+2] = int32(key>>width>>width), int32(key>>width&mask), int32(key&mask)
		}
	default:
		for i, key := range keys {
			edge := l.Edge(first + i)
			key >>= width * uint(p.nodes-len(edge))
			for j := len(edge) - 1; j >= 0; j-- {
				edge[j] = int32(key & mask)
				key >>= width
			}
		}
	}
}

// sortEdges sorts proper edges, whose repeats end up side by side.
func (l *Layer) sortEdges(nodes int) {
	p := packing{width: uint(bits.Len(uint(nodes - 1))), nodes: l.Size}
	for e := 1; e < len(l.Offsets); e++ {
		p.nodes = max(p.nodes, int(l.Offsets[e]-l.Offsets[e-1]))
	}
	switch fit := 64 / int(p.width); {
	case p.nodes > fit:
		p.nodes = fit
		l.sortIndexed(p)
	case l.Size == 2 && l.Edges() > 2*edgeGrain:
		// A pair's key is as large as the pair, so two halves share one space for their keys.
		low, high := l.halves(p)
		space := newRecords(max(low.Edges(), high.Edges()), l.Weights != nil)
		low.sortPacked(p, space.slice(0, low.Edges()))
		high.sortPacked(p, space.slice(0, high.Edges()))
	default:
		l.sortPacked(p, newRecords(l.Edges(), l.Weights != nil))
	}
}

// halves moves the pairs that come before about the median to the front.
func (l *Layer) halves(p packing) (low, high Layer) {
	sample := make([]uint64, 1023)
	for i := range sample {
		p.fill(l, i*(l.Edges()/len(sample)), sample[i:i+1])
	}
	slices.Sort(sample)
	median, m, weights, front := sample[len(sample)/2], l.Members, l.Weights, 0
	// Every pair is swapped, since a branch would be mispredicted half the time.
	for e := range l.Edges() {
		a, b := m[2*e], m[2*e+1]
		m[2*e], m[2*e+1], m[2*front], m[2*front+1] = m[2*front], m[2*front+1], a, b
		if weights != nil {
			weights[e], weights[front] = weights[front], weights[e]
		}
		_, before := bits.Sub64(uint64(a)<<(p.width&63)|uint64(b), median, 0)
		front += int(before)
	}
	low, high = Layer{Size: 2, Members: m[:2*front]}, Layer{Size: 2, Members: m[2*front:]}
	if weights != nil {
		low.Weights, high.Weights = weights[:front], weights[front:]
	}
	return low, high
}

// sortInto fills r with the keys of the edges in order, and any values.
func (l *Layer) sortInto(r records, p packing, value func(e int) uint64) {
	r.fillSorted(p.width*uint(p.nodes), func(first int, keys []uint64) { p.fill(l, first, keys) }, value)
}

// sortPacked is sortEdges for edges that fit whole in a key. Weights ride along
// with the keys, so that nothing is read at random.
func (l *Layer) sortPacked(p packing, r records) {
	l.sortInto(r, p, func(e int) uint64 { return math.Float64bits(l.Weights[e]) })
	for e := 1; e < len(l.Offsets); e++ {
		l.Offsets[e] = l.Offsets[e-1] + int64(p.nodes) - int64(uint32(bits.TrailingZeros64(r.keys[e-1]))/uint32(p.width))
	}
	parallel.For(len(r.keys), edgeGrain, func(lo, hi int) {
		p.unpack(l, lo, r.keys[lo:hi])
		for e := lo; e < hi && r.values != nil; e++ {
			l.Weights[e] = math.Float64frombits(r.values[e])
		}
	})
}

// sortIndexed is sortEdges for edges of any size. Keys order them by their
// first nodes, and comparisons settle the ties.
func (l *Layer) sortIndexed(p packing) {
	old, r := *l, newRecords(l.Edges(), true)
	l.sortInto(r, p, func(e int) uint64 { return uint64(e) })
	keys, order := r.keys, r.values
	parallel.For(len(keys), edgeGrain/4, func(lo, hi int) {
		// A tie belongs to the range in which it starts.
		for lo > 0 && lo < hi && keys[lo] == keys[lo-1] {
			lo++
		}
		for end := lo + 1; lo < hi; lo, end = end, end+1 {
			for end < len(keys) && keys[end] == keys[lo] {
				end++
			}
			if end-lo > 1 {
				slices.SortFunc(order[lo:end], func(a, b uint64) int { return slices.Compare(old.Edge(int(a)), old.Edge(int(b))) })
			}
		}
	})
	if l.Members = parallel.Make[int32](len(old.Members)); l.Weights != nil {
		l.Weights = parallel.Make[float64](len(order))
	}
	if l.Size == 0 {
		l.Offsets = parallel.Make[int64](len(order) + 1)
		parallel.For(len(order), edgeGrain/4, func(lo, hi int) {
			for i, e := range order[lo:hi] {
				l.Offsets[lo+i+1] = old.Offsets[e+1] - old.Offsets[e]
			}
		})
		for i := range order {
			l.Offsets[i+1] += l.Offsets[i]
		}
	}
	parallel.For(len(order), edgeGrain/4, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if copy(l.Edge(i), old.Edge(int(order[i]))); l.Weights != nil {
				l.Weights[i] = old.Weights[order[i]]
			}
		}
	})
}
