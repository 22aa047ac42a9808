package twosample

import (
	"cmp"
	"math"
	"slices"

	"github.com/coterie/coterie/embeddings/align"
	"github.com/coterie/coterie/framework/network"
)

const (
	// A column takes part if its share of noise is under clearly in both samples, or under decisively
	// in one. Its eigenvalue is then 8% or 19% above the edge of the noise. Between the two, the other
	// sample's column may have sunk into the noise by chance.
	clearly, decisively = 0.45, 0.3
	// A column with a smaller share than faint takes part if its eigenvalue is at
	// least tied times that of one that does. A cut between the two would keep a
	// chance direction of their plane.
	faint, tied = 0.75, 0.85
	// absent stands for a column that a sample does not have, and so is zero.
	absent = -1
)

// A frame is the columns in which two samples are compared.
type frame []axis

// An axis pairs a column of each sample.
type axis struct {
	columns [2]int
	// sign is that of both eigenvalues, or 0 for noise whose signs differ.
	sign int
	// filler marks columns in the noise, taken only to reach a given dimension.
	filler bool
}

// newFrame takes, for each sign, the columns that stand above the noise
// at the smaller one's size. It adds columns of noise to reach least, and
// always has one.
func newFrame(pair [2]*sample, least int) frame {
	nodes := min(pair[0].rows(), pair[1].rows())
	var f frame
	var spare [2][]int
	for _, sign := range []int{1, -1} {
		first, second := pair[0].candidates(sign, nodes), pair[1].candidates(sign, nodes)
		count := min(pair[0].supported(first, nodes, clearly), pair[1].supported(second, nodes, clearly))
		count = max(count, pair[0].supported(first, nodes, decisively), pair[1].supported(second, nodes, decisively))
		for pair[0].ties(first, count, nodes) || pair[1].ties(second, count, nodes) {
			count++
		}
		for place := range count {
			f = append(f, axis{[2]int{columnAt(first, place), columnAt(second, place)}, sign, false})
		}
		spare[0] = append(spare[0], first[min(count, len(first)):]...)
		spare[1] = append(spare[1], second[min(count, len(second)):]...)
	}
	for side := range spare {
		slices.Sort(spare[side])
		// Where a sample has no column of the sign, noise of the other sign is nearer the truth than zeros.
		for i := range f {
			if last := len(spare[side]) - 1; f[i].columns[side] == absent && last >= 0 {
				f[i].columns[side], spare[side] = spare[side][last], spare[side][:last]
			}
		}
	}
	for len(f) < max(least, 1) && len(spare[0]) > 0 && len(spare[1]) > 0 {
		sign := pair[0].columns[spare[0][0]].sign
		at := slices.IndexFunc(spare[1], func(c int) bool { return pair[1].columns[c].sign == sign })
		if at < 0 {
			at, sign = 0, 0
		}
		f = append(f, axis{[2]int{spare[0][0], spare[1][at]}, sign, true})
		spare[0], spare[1] = spare[0][1:], slices.Delete(spare[1], at, at+1)
	}
	return f
}

func columnAt(columns []int, place int) int {
	if place < len(columns) {
		return columns[place]
	}
	return absent
}

// candidates lists the columns of one sign, best first in a network of so many nodes.
func (s *sample) candidates(sign, nodes int) (columns []int) {
	for c := range s.columns {
		if s.columns[c].sign == sign {
			columns = append(columns, c)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int {
		return cmp.Compare(max(s.shrunk(a, nodes).doubt, clearly), max(s.shrunk(b, nodes).doubt, clearly))
	})
	return columns
}

// supported counts the first candidates that a network of so many nodes shows with less noise than limit.
func (s *sample) supported(columns []int, nodes int, limit float64) int {
	for place, c := range columns {
		if s.shrunk(c, nodes).doubt >= limit && !s.ties(columns, place, nodes) {
			return place
		}
	}
	return len(columns)
}

// ties reports whether the candidate at this place must go with the one before it.
func (s *sample) ties(columns []int, place, nodes int) bool {
	return place > 0 && place < len(columns) && s.shrunk(columns[place], nodes).doubt < faint &&
		s.columns[columns[place]].size > tied*s.columns[columns[place-1]].size
}

// points gives the listed nodes of one side of the pair in the frame. If corrected,
// they are as noisy as in a network of the smaller side's size.
func (f frame) points(pair [2]*sample, side int, rows []int32, corrected bool) *network.Points {
	s, other := pair[side], pair[1-side]
	p := network.NewPoints(len(rows), len(f)*s.halves())
	p.Halves, p.Values = s.Points.Halves, make([]float64, p.Dim)
	var draw []float64
	nodes := min(s.rows(), other.rows())
	if corrected = corrected && s.matrices != nil; corrected && nodes < s.rows() {
		draw = s.draw(nodes)
	}
	for k, a := range f {
		c, own, drawn := a.columns[side], 1.0, 0.0
		if c != absent && corrected {
			seen := s.shrunk(c, nodes).noise
			if e := a.columns[1-side]; e != absent && other.matrices != nil {
				seen = other.columns[e].noise
			}
			own, drawn = s.blend(c, nodes, seen, draw)
		}
		for h := range s.halves() {
			to, from := h*len(f)+k, h*s.width()+c
			if p.Values[to] = float64(a.sign); c == absent {
				continue
			}
			for i, node := range rows {
				at := int(node)*s.Points.Dim + from
				if p.Coords[i*p.Dim+to] = own * s.Points.Coords[at]; drawn != 0 {
					p.Coords[i*p.Dim+to] += drawn * draw[at]
				}
			}
		}
	}
	return p
}

// widen turns a map within the frame into one between the samples' own columns.
// Columns outside the frame are paired by sign, where they can be.
func (f frame) widen(m align.Map, pair [2]*sample) align.Map {
	dim, width, halves := pair[0].Points.Dim, pair[0].width(), pair[0].halves()
	wide := make(align.Map, dim*dim)
	set := func(from, to int, value float64) {
		for h := range halves {
			wide[(h*width+from)*dim+h*width+to] = value
		}
	}
	used := [2][]bool{make([]bool, width), make([]bool, width)}
	for i, from := range f {
		for j, to := range f {
			if c, e := from.columns[1], to.columns[0]; c != absent && e != absent && from.sign == to.sign {
				set(c, e, m[i*len(f)*halves+j])
				used[1][c], used[0][e] = true, true
			}
		}
	}
	for c := range width {
		for e := range width {
			if !used[1][c] && !used[0][e] && pair[1].columns[c].sign == pair[0].columns[e].sign {
				set(c, e, 1)
				used[1][c], used[0][e] = true, true
			}
		}
	}
	return wide.Nearest(halves == 2)
}

// lengths replaces the columns of each sign, in each half, by each point's length
// in them, which no rotation changes. Keeping even the first column apart would
// not do: it turns with the chance sizes of the blocks.
func (f frame) lengths(p *network.Points) *network.Points {
	var signs []float64
	for _, a := range f {
		if !slices.Contains(signs, float64(a.sign)) {
			signs = append(signs, float64(a.sign))
		}
	}
	halves := p.Dim / len(f)
	out := network.NewPoints(p.Rows, halves*len(signs))
	out.Halves, out.Values = p.Halves, slices.Repeat(signs, halves)
	for k, sign := range p.Values {
		to := k/len(f)*len(signs) + slices.Index(signs, sign)
		for i := range p.Rows {
			out.Row(i)[to] += p.Row(i)[k] * p.Row(i)[k]
		}
	}
	for i, square := range out.Coords {
		out.Coords[i] = math.Sqrt(square)
	}
	return out
}
