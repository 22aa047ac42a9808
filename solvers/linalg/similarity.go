package linalg

import (
	"math/bits"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// SimilarityEntries is an upper bound on the entries of Similarity(n), which
// take 12 bytes each. It is exact when no two edges share a pair of nodes.
func SimilarityEntries(n *network.Network) int64 {
	var pairs float64
	for i := range n.Layers {
		layer := &n.Layers[i]
		pairs += float64(len(layer.Members)) * float64(max(0, layer.Size-1))
		for e := 1; e < len(layer.Offsets); e++ {
			size := float64(layer.Offsets[e] - layer.Offsets[e-1])
			pairs += size * (size - 1)
		}
	}
	return int64(min(pairs, float64(n.Nodes)*float64(n.Nodes-1)))
}

// Similarity forms W, in time linear in the pairs of nodes within edges. An
// edge must hold no node twice. Weights that cancel leave an entry of zero.
func Similarity(n *network.Network) *network.Matrix { return withOnes(*similarity(n)) }

// withOnes is m with ones in place of nil values.
func withOnes(m network.Matrix) *network.Matrix {
	if m.Values == nil {
		m.Values = Constant(len(m.Columns), 1)
	}
	return &m
}

// similarity is W, with nil values for a simple graph without weights.
func similarity(n *network.Network) *network.Matrix {
	if len(n.Layers) == 1 && isSortedGraph(&n.Layers[0]) {
		return pairMatrix(n.Nodes, &n.Layers[0], forwards|backwards)
	}
	index := newIncidence(n)
	// A task has about entryGrain entries, if the rows are even.
	grain := 1 + int(float64(n.Nodes)*entryGrain/float64(SimilarityEntries(n)+int64(n.Nodes)+1))
	tasks := parallel.Chunks(n.Nodes, grain)
	mergers := make([]*rowMerger, parallel.Workers(tasks))
	eachRow := func(visit func(m *rowMerger, row int)) {
		parallel.Each(tasks, func(worker, task int) {
			if mergers[worker] == nil {
				mergers[worker] = newRowMerger(index, n.Nodes)
			}
			for row := task * grain; row < min(n.Nodes, (task+1)*grain); row++ {
				visit(mergers[worker], row)
			}
		})
	}
	w := &network.Matrix{Offsets: parallel.Make[int64](n.Nodes + 1)}
	eachRow(func(m *rowMerger, row int) { w.Offsets[row+1] = m.count(row) })
	for row := range n.Nodes {
		w.Offsets[row+1] += w.Offsets[row]
	}
	w.Columns, w.Values = parallel.Make[int32](int(w.Offsets[n.Nodes])), parallel.Make[float64](int(w.Offsets[n.Nodes]))
	eachRow(func(m *rowMerger, row int) {
		columns, values := w.Row(row)
		m.fill(row, columns, values)
	})
	return w
}

// A rowMerger adds up the edges at a node into that node's row of W.
type rowMerger struct {
	*incidence
	// lastRow holds 1 + the last row in which count met each column.
	lastRow []int32
	sums    []float64
	// present has a bit for each column of the row, and words one for each word
	// of present, so that the columns come out in order without a sort.
	present, words []uint64
}

func newRowMerger(index *incidence, nodes int) *rowMerger {
	return &rowMerger{index, parallel.Make[int32](nodes), parallel.Make[float64](nodes), make([]uint64, nodes>>6+1), make([]uint64, nodes>>12+1)}
}

// count is the number of entries in a row.
func (m *rowMerger) count(row int) (entries int64) {
	lastRow, stamp := m.lastRow, int32(row+1)
	lastRow[row] = stamp
	m.each(row, func(columns []int32, _ []float64, _ float64) {
		var fresh int64
		for _, column := range columns {
			if lastRow[column] != stamp {
				fresh++
			}
			lastRow[column] = stamp
		}
		entries += fresh
	})
	return entries
}

// fill writes a row, whose length count gave.
func (m *rowMerger) fill(row int, columns []int32, values []float64) {
	sums, present := m.sums, m.present
	dense := len(columns) >= len(present)/4
	m.each(row, func(columns []int32, weights []float64, weight float64) {
		for i, column := range columns {
			if weights != nil {
				weight = weights[i]
			}
			sums[column] += weight
			present[column>>6] |= 1 << (column & 63)
		}
		for i := 0; !dense && i < len(columns); i++ {
			m.words[columns[i]>>12] |= 1 << (columns[i] >> 6 & 63)
		}
	})
	sums[row] = 0
	present[row>>6] &^= 1 << (row & 63)
	switch found := columns[:0]; {
	case dense:
		for word := range present {
			found = m.drain(found, word)
		}
	case len(columns) >= len(m.words)/32:
		for group, set := range m.words {
			for ; set != 0; set &= set - 1 {
				found = m.drain(found, group<<6+bits.TrailingZeros64(set))
			}
		}
		clear(m.words)
	default:
		m.each(row, func(columns []int32, _ []float64, _ float64) {
			for _, column := range columns {
				found, m.words[column>>12] = m.drain(found, int(column>>6)), 0
			}
		})
		slices.Sort(found)
	}
	for i, column := range columns {
		values[i], sums[column] = sums[column], 0
	}
}

// drain moves the columns of one word of present to found.
func (m *rowMerger) drain(found []int32, word int) []int32 {
	for set := m.present[word]; set != 0; set &= set - 1 {
		found = append(found, int32(word<<6+bits.TrailingZeros64(set)))
	}
	m.present[word] = 0
	return found
}
