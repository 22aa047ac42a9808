package linalg

import (
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A stripe has 2^stripeBits columns, so that its part of a panel fills 8 MB of the last cache.
// A band has 2^bandBits rows. An entry's place in both fits one word.
const stripeBits, bandBits = 18, 32 - stripeBits

// striped is a matrix whose panels are too long for the cache. It takes one stripe
// of columns at a time, so that the random reads stay there and the rest is streamed.
type striped struct {
	rows, stripes int
	// starts has, band after band, where the entries of each stripe begin. The last is their count.
	starts []int64
	// places has each entry's row in its band above stripeBits, and its column in its stripe below.
	places []uint32
	// values is nil for ones.
	values []float32
}

// stripesPay reports whether the rows read far and wide in a long panel, and often enough to repay a pass over it for each stripe.
func stripesPay(m *network.Matrix) bool {
	stripes := parallel.Chunks(m.Rows(), 1<<stripeBits)
	if stripes <= 2 || len(m.Columns) < stripes*m.Rows() {
		return false
	}
	var far, seen int
	for row := 0; row < m.Rows(); row += m.Rows() / 1000 {
		for _, column := range m.Columns[m.Offsets[row]:m.Offsets[row+1]] {
			if seen++; max(int(column)-row, row-int(column)) > 1<<stripeBits/2 {
				far++
			}
		}
	}
	return 3*far > seen
}

func newStriped(m *network.Matrix) *striped {
	s := &striped{rows: m.Rows(), stripes: parallel.Chunks(m.Rows(), 1<<stripeBits)}
	s.starts = append(make([]int64, parallel.Chunks(s.rows, 1<<bandBits)*s.stripes), int64(len(m.Columns)))
	// The spare places are only prefetched.
	if s.places = parallel.Make[uint32](len(m.Columns) + farAhead); m.Values != nil {
		s.values = parallel.Make[float32](len(m.Columns))
	}
	parallel.For(s.rows, 1<<bandBits, func(lo, hi int) {
		next, end := make([]int64, s.stripes, s.stripes+8), m.Offsets[lo]
		for _, column := range m.Columns[m.Offsets[lo]:m.Offsets[hi]] {
			next[column>>stripeBits]++
		}
		for stripe, count := range next {
			next[stripe], end = end, end+count
		}
		copy(s.starts[lo>>bandBits*s.stripes:], next)
		for row, places := lo, s.places; row < hi; row++ {
			for i, column := range m.Columns[m.Offsets[row]:m.Offsets[row+1]] {
				at := next[column>>stripeBits]
				next[column>>stripeBits], places[at] = at+1, uint32(row-lo)<<stripeBits|uint32(column)%(1<<stripeBits)
				if m.Values != nil {
					s.values[at] = float32(m.Values[m.Offsets[row]+int64(i)])
				}
			}
		}
	})
	return s
}

func (s *striped) applyPanel(dst, src []float32) {
	for stripe := range s.stripes {
		parallel.For(s.rows, 1<<bandBits, func(lo, hi int) {
			sums, starts, values := dst[lo*Lanes:hi*Lanes], s.starts[lo>>bandBits*s.stripes+stripe:], s.values
			if stripe == 0 {
				clear(sums)
			}
			if values != nil {
				values = values[starts[0]:]
			}
			addPlaces(sums, src[stripe<<stripeBits*Lanes:], s.places[starts[0]:starts[1]], values)
		})
	}
}

// addPlaces adds to the rows of dst those of src that the places pair them with. Nil values stand for ones.
func addPlaces(dst, src []float32, places []uint32, values []float32) {
	if useAVX2 {
		addPlacesAVX2(dst, src, places, values)
		return
	}
	for i, place := range places {
		value := float32(1)
		if values != nil {
			value = values[i]
		}
		Axpy(dst[place>>stripeBits*Lanes:][:Lanes], value, src[place%(1<<stripeBits)*Lanes:])
	}
}
