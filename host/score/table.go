package score

import (
	"maps"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// A table is a sparse contingency table, with a row for each community and a
// column for each class of the truth.
type table struct {
	offsets []int
	cells   []cell
	// unassigned counts the nodes of each class that lie in no community.
	unassigned []cell
	columns    int
	total      int
}

type cell struct{ column, count int32 }

func (t *table) rows() int { return len(t.offsets) - 1 }

func (t *table) row(r int) []cell { return t.cells[t.offsets[r]:t.offsets[r+1]] }

// cross tabulates the nodes that have a truth, in linear time.
func cross(labels, truth network.Labels) *table {
	t := &table{columns: span(truth)}
	// Bucket 0 holds the unassigned nodes, and bucket r+1 community r.
	ends := make([]int, span(labels)+2)
	for node, class := range truth {
		if class != network.Unassigned {
			ends[labels[node]+2]++
			t.total++
		}
	}
	for b := 1; b < len(ends); b++ {
		ends[b] += ends[b-1]
	}
	classes := make([]int32, t.total)
	for node, class := range truth {
		if class != network.Unassigned {
			classes[ends[labels[node]+1]] = class
			ends[labels[node]+1]++
		}
	}
	counts, start := make([]int32, t.columns), 0
	for _, end := range ends[:len(ends)-1] {
		for _, class := range classes[start:end] {
			counts[class]++
		}
		for _, class := range classes[start:end] {
			if counts[class] > 0 {
				t.cells = append(t.cells, cell{class, counts[class]})
				counts[class] = 0
			}
		}
		t.offsets, start = append(t.offsets, len(t.cells)), end
	}
	t.unassigned = t.cells[:t.offsets[0]]
	return t
}

// span is one more than the largest label.
func span(labels network.Labels) int {
	if len(labels) == 0 {
		return 0
	}
	return int(slices.Max(labels)) + 1
}

// readings tallies the table with the unassigned nodes as one more community
// and, if there are any, again with each alone.
func (t *table) readings() []tally {
	cells, rows, columns := map[int]int{}, map[int]int{}, map[int]int{}
	classSizes := make([]int, t.columns)
	for _, c := range t.cells {
		classSizes[c.column] += int(c.count)
	}
	for _, size := range classSizes {
		columns[size]++
	}
	addRow := func(row []cell) (size int) {
		for _, c := range row {
			cells[int(c.count)]++
			size += int(c.count)
		}
		rows[size]++
		return size
	}
	for r := range t.rows() {
		addRow(t.row(r))
	}
	apartCells, apartRows := maps.Clone(cells), maps.Clone(rows)
	left := addRow(t.unassigned)
	together := tally{histogramOf(cells), histogramOf(rows), histogramOf(columns), t.total}
	if left == 0 {
		return []tally{together}
	}
	apartCells[1] += left
	apartRows[1] += left
	return []tally{together, {histogramOf(apartCells), histogramOf(apartRows), together.columns, t.total}}
}

// A histogram says how many groups have each positive size, by rising size.
// N nodes allow at most sqrt(2N) different sizes.
type histogram []struct{ size, groups int }

func histogramOf(groups map[int]int) histogram {
	delete(groups, 0)
	h := make(histogram, len(groups))
	for i, size := range slices.Sorted(maps.Keys(groups)) {
		h[i].size, h[i].groups = size, groups[size]
	}
	return h
}

func (h histogram) sum(of func(size int) float64) (total float64) {
	for _, bin := range h {
		total += float64(bin.groups) * of(bin.size)
	}
	return total
}

func (h histogram) groups() float64 { return h.sum(func(int) float64 { return 1 }) }
