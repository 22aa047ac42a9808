package linalg

import (
	"slices"
	"sync"
	"unsafe"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// triangleDegree is the number of edges for each node above which a graph's triangle beats its formed W.
const triangleDegree = 128

// A triangle applies the W of a graph from its sorted edges, which are the rows of
// the upper triangle already. Products with such a matrix wait for memory, so it keeps
// few bytes: each pair once, and where most weights are 1, only the others' excess.
type triangle struct {
	nodes int
	parts []trianglePart
	// formed serves panels.
	formed func() Operator
	scratch
}

// A trianglePart is a run of edges, which adds into an array of its own.
type trianglePart struct {
	// rows lists the first nodes, and ends where each one's entries end.
	rows    []int32
	ends    []int
	columns []int32
	// weights is nil if they count as 1, and then excess holds those that are more.
	weights []float64
	excess  network.Layer
}

// ForVectors is FromNetwork for a caller that wants mainly products with vectors.
// On a graph of high degree it is far cheaper to make, and to apply.
func ForVectors(n *network.Network) Operator {
	if len(n.Layers) != 1 || n.Edges() < max(4*entryGrain, triangleDegree*n.Nodes) || !isSortedGraph(&n.Layers[0]) {
		return formedIfCheaper(n)
	}
	layer, edges := &n.Layers[0], n.Edges()
	t := &triangle{nodes: n.Nodes, formed: sync.OnceValue(func() Operator { return FromNetwork(n) })}
	t.parts = make([]trianglePart, min(16, edges/(triangleDegree/2*n.Nodes))&^1)
	columns := parallel.Make[int32](edges)
	parallel.Each(len(t.parts), func(_, k int) {
		lo, hi := edges*k/len(t.parts), edges*(k+1)/len(t.parts)
		t.parts[k].takePairs(layer.Members[2*lo:2*hi], columns[lo:hi])
		if layer.Weights != nil {
			t.parts[k].takeWeights(layer.Members[2*lo:2*hi], layer.Weights[lo:hi])
		}
	})
	return t
}

func (p *trianglePart) takePairs(pairs, columns []int32) {
	row := pairs[0]
	for e := range columns {
		if pairs[2*e] != row {
			p.rows, p.ends, row = append(p.rows, row), append(p.ends, e), pairs[2*e]
		}
		columns[e] = pairs[2*e+1]
	}
	p.rows, p.ends, p.columns = append(p.rows, row), append(p.ends, len(columns)), columns
}

func (p *trianglePart) takeWeights(pairs []int32, weights []float64) {
	var others []int32
	for e, w := range weights {
		if w != 1 {
			if w < 1 || len(others) > len(weights)/8 { // Below 1, an excess would lose digits.
				p.weights = weights
				return
			}
			others = append(others, int32(e))
		}
	}
	p.excess = network.Layer{Size: 2, Members: make([]int32, 2*len(others)), Weights: make([]float64, len(others))}
	for k, e := range others {
		copy(p.excess.Members[2*k:][:2], pairs[2*int(e):])
		p.excess.Weights[k] = weights[e] - 1
	}
}

func (t *triangle) Size() int { return t.nodes }

func (t *triangle) ApplyPanel(dst, src []float32) { t.formed().ApplyPanel(dst, src) }

func (t *triangle) Apply(dst, src []float64) {
	all, release := t.borrow[float64](2 * t.nodes * len(t.parts))
	defer release()
	parallel.Each(len(t.parts), func(_, k int) {
		// A node's value and sum share a cache line.
		cells := unsafe.Slice((*[2]float64)(all[2*t.nodes*k:]), t.nodes)
		for i, x := range src[:t.nodes] {
			cells[i] = [2]float64{x, 0}
		}
		t.parts[k].add(cells)
	})
	parallel.For(t.nodes, streamGrain/8, func(lo, hi int) {
		clear(dst[lo:hi])
		for cells := range slices.Chunk(all, 2*t.nodes) {
			for i := lo; i < hi; i++ {
				dst[i] += cells[2*i+1]
			}
		}
	})
}

func (p *trianglePart) add(cells [][2]float64) {
	lo := 0
	for k, row := range p.rows {
		hi := p.ends[k]
		if p.weights == nil {
			cells[row][1] += exchange(cells, cells[row][0], p.columns[lo:hi])
		} else {
			cells[row][1] += exchangeWeighted(cells, cells[row][0], p.columns[lo:hi], p.weights[lo:hi])
		}
		lo = hi
	}
	for e, w := range p.excess.Weights {
		a, b := &cells[p.excess.Members[2*e]], &cells[p.excess.Members[2*e+1]]
		a[1], b[1] = a[1]+w*b[0], b[1]+w*a[0]
	}
}

// exchange adds x to the sum of each listed cell, and gives the total of their values.
func exchange(cells [][2]float64, x float64, columns []int32) (total float64) {
	if useAVX2 {
		return exchangeAVX2(cells, x, columns)
	}
	for _, column := range columns {
		total += cells[column][0]
		cells[column][1] += x
	}
	return total
}

func exchangeWeighted(cells [][2]float64, x float64, columns []int32, weights []float64) (total float64) {
	for k, w := range weights[:len(columns)] {
		cell := &cells[columns[k]]
		total += w * cell[0]
		cell[1] += w * x
	}
	return total
}
