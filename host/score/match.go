package score

import (
	"container/heap"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

const unmatched = -1

// Match pairs the communities of labels one to one with those of reference, so
// that the pairs share as many nodes as possible. It gives each community's
// partner, or -1 when it is left without one that shares a node.
func Match(labels, reference network.Labels) []int32 { return cross(labels, reference).match() }

// match is the Hungarian method on the nonzero cells alone, adding one row at a
// time along a shortest path (Jonker and Volgenant, 1987).
func (t *table) match() []int32 {
	m := matcher{
		table:       t,
		columnOf:    slices.Repeat([]int32{unmatched}, t.rows()),
		rowOf:       slices.Repeat([]int32{unmatched}, t.columns),
		rowPrice:    make([]int, t.rows()),
		columnPrice: make([]int, t.columns),
		distance:    slices.Repeat([]int{math.MaxInt}, t.columns),
		via:         make([]int32, t.columns),
	}
	for row := range t.rows() {
		m.add(int32(row))
	}
	return m.columnOf
}

// A matcher keeps prices that are never negative, cover every cell's count, meet
// it on matched cells, and are 0 on whatever is unmatched: a proof of optimality.
type matcher struct {
	*table
	columnOf, rowOf       []int32
	rowPrice, columnPrice []int
	// A search reaches a column at distance, from the row via.
	distance []int
	via      []int32
	reached  []int32
	queue    frontier
}

func (m *matcher) add(start int32) {
	for _, c := range m.row(int(start)) {
		m.rowPrice[start] = max(m.rowPrice[start], int(c.count)-m.columnPrice[c.column])
	}
	row, column, length := m.search(start)
	m.rowPrice[start] -= length
	for _, c := range m.reached {
		if gain := length - m.distance[c]; gain > 0 {
			m.columnPrice[c] += gain
			m.rowPrice[m.rowOf[c]] -= gain
		}
		m.distance[c] = math.MaxInt
	}
	for {
		if column != unmatched {
			m.rowOf[column] = row
		}
		if column, m.columnOf[row] = m.columnOf[row], column; row == start {
			return
		}
		row = m.via[column]
	}
}

// search finds the cheapest alternating path from start. It ends with a row
// that takes a free column, or gives up its own and stays unmatched.
func (m *matcher) search(start int32) (lastRow, lastColumn int32, length int) {
	m.reached, m.queue, length = m.reached[:0], m.queue[:0], math.MaxInt
	for row, at := start, 0; at < length; {
		if d := at + m.rowPrice[row]; d < length {
			lastRow, lastColumn, length = row, unmatched, d
		}
		for _, c := range m.row(int(row)) {
			switch d := at + m.rowPrice[row] + m.columnPrice[c.column] - int(c.count); {
			case d >= length || d >= m.distance[c.column]:
			case m.rowOf[c.column] == unmatched:
				lastRow, lastColumn, length = row, c.column, d
			default:
				if m.distance[c.column] == math.MaxInt {
					m.reached = append(m.reached, c.column)
				}
				m.distance[c.column], m.via[c.column] = d, row
				heap.Push(&m.queue, visit{c.column, d})
			}
		}
		for at = math.MaxInt; at == math.MaxInt && len(m.queue) > 0; {
			if next := heap.Pop(&m.queue).(visit); next.distance == m.distance[next.column] {
				row, at = m.rowOf[next.column], next.distance
			}
		}
	}
	return lastRow, lastColumn, length
}

type visit struct {
	column   int32
	distance int
}

// A frontier is a heap of visits, the nearest first.
type frontier []visit

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].distance < f[j].distance }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(v any)        { *f = append(*f, v.(visit)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}
