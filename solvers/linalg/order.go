package linalg

import (
	"cmp"
	"slices"
	"sort"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// CuthillMcKee lists the rows of m breadth first, from a far end of each component.
func CuthillMcKee(m *network.Matrix) []int32 {
	order, visits := make([]int32, 0, m.Rows()), make([]uint8, m.Rows())
	byDegree := func(a, b int32) int {
		return cmp.Or(cmp.Compare(m.Offsets[a+1]-m.Offsets[a], m.Offsets[b+1]-m.Offsets[b]), cmp.Compare(a, b))
	}
	for node := range int32(m.Rows()) {
		if visits[node] == 0 {
			trial := breadthFirst(m, order, node, visits, 1, byDegree)
			order = breadthFirst(m, order, trial[len(trial)-1], visits, 2, byDegree)
		}
	}
	return order
}

// breadthFirst appends the rows that root reaches and whose visits are below visit, and raises
// those. The rows that one row finds are sorted by compare, unless that is nil.
func breadthFirst(m *network.Matrix, order []int32, root int32, visits []uint8, visit uint8, compare func(a, b int32) int) []int32 {
	visits[root] = visit
	queue := append(order, root)
	for head := len(order); head < len(queue) && len(queue) < len(visits); head++ {
		known := len(queue)
		for _, j := range m.Columns[m.Offsets[queue[head]]:m.Offsets[queue[head]+1]] {
			if visits[j] < visit {
				visits[j], queue = visit, append(queue, j)
			}
		}
		if compare != nil {
			slices.SortFunc(queue[known:], compare)
		}
	}
	return queue
}

const (
	// nearby is how far apart two nodes' numbers may be for both to stay in the cache.
	nearby = 1 << 14
	// orderedDegree is the mean degree up to which an order is sought. Above it, a row's own run of entries hides the misses.
	orderedDegree = 64
)

func areNear(a, b int32) bool { return max(a-b, b-a) < nearby }

func ownNumber(node int32) int32 { return node }

// LocalNumbers gives the nodes of a canonical network new numbers under which most edges join
// near ones, as on a mesh, a map or a network in many pieces. Every pass over the edges then
// stays in the cache. It is nil for a network that is small, is so already, or has no such order.
func LocalNumbers(n *network.Network) []int32 {
	entries := SimilarityEntries(n)
	if n.Nodes < 4*nearby || entries > orderedDegree*int64(n.Nodes) {
		return nil
	}
	before := nearShare(n, ownNumber)
	if before > 0.7 || entries > 3*int64(n.Nodes) && !hasShortCycles(n) {
		return nil
	}
	m, order, visits := similarity(n), make([]int32, 0, n.Nodes), make([]uint8, n.Nodes)
	for node := range int32(n.Nodes) {
		if visits[node] == 0 {
			order = breadthFirst(m, order, node, visits, 1, nil)
		}
	}
	numbers := parallel.Make[int32](n.Nodes)
	parallel.For(n.Nodes, streamGrain, func(lo, hi int) {
		for i, node := range order[lo:hi] {
			numbers[node] = int32(lo + i)
		}
	})
	if nearShare(n, func(node int32) int32 { return numbers[node] }) < (1+before)/2 {
		return nil
	}
	return numbers
}

// sampleEdges visits about a thousand edges, evenly spaced, and counts them.
func sampleEdges(n *network.Network, visit func(edge []int32)) (count float64) {
	step := 1 + n.Edges()/1000
	for i := range n.Layers {
		for e, layer := 0, &n.Layers[i]; e < layer.Edges(); e += step {
			visit(layer.Edge(e))
			count++
		}
	}
	return max(1, count)
}

// nearShare is the share of edges whose first and last nodes have nearby numbers.
func nearShare(n *network.Network, number func(int32) int32) float64 {
	var near float64
	count := sampleEdges(n, func(edge []int32) {
		if areNear(number(edge[0]), number(edge[len(edge)-1])) {
			near++
		}
	})
	return near / count
}

// hasShortCycles reports whether two steps from a node often reach another in two ways, as they
// never do in a random graph. It steps only along edges from their first node, which needs no index.
func hasShortCycles(n *network.Network) bool {
	const most = 4
	onwards := func(found []int32, node int32) []int32 {
		limit := len(found) + most
		for i := 0; i < len(n.Layers) && len(found) < limit; i++ {
			layer := &n.Layers[i]
			e := sort.Search(layer.Edges(), func(e int) bool { return layer.Edge(e)[0] >= node })
			for ; e < layer.Edges() && layer.Edge(e)[0] == node && len(found) < limit; e++ {
				found = append(found, layer.Edge(e)[1])
			}
		}
		return found
	}
	var closed float64
	var found []int32
	count := sampleEdges(n, func(edge []int32) {
		found = onwards(found[:0], edge[0])
		for _, node := range slices.Clone(found) {
			found = onwards(found, node)
		}
		if slices.Sort(found); len(slices.Compact(found)) < len(found) {
			closed++
		}
	})
	return closed > 0.1*count
}
