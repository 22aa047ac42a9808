package linalg

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A stripe has 2^stripeBits columns, so that its part of a panel fills 8 MB of the last cache.
// A band has 2^bandBits rows. They cross in a tile, where an entry's place fits one word.
const stripeBits, bandBits = 18, 32 - stripeBits

// striped is a matrix whose panels are too long for the cache. It takes one stripe of columns
// at a time, so that the random reads stay there and the rest is streamed. Entries may repeat.
type striped struct {
	rows, stripes, bands, tiles int
	// starts has where each tile's entries other than 1 begin, then where its ones do, and then the count.
	starts []int64
	// places has each entry's row in its band above stripeBits, and its column in its stripe below.
	places []uint32
	// values has the entries other than 1.
	values []float64
}

// stripesPay reports whether the entries are enough to repay a pass over a panel for
// each stripe, and too few of them lie near the diagonal to be in the cache anyway.
func stripesPay(rows int, entries int64, nearShare func() float64) bool {
	return entries >= int64(parallel.Chunks(rows, 1<<stripeBits))*int64(rows) && nearShare() < 0.6
}

const (
	// A panel leaves the cache beyond longPanel rows. Edges of mixed sizes are slow to take one by one, and gain from fewer.
	longPanel, longMixed = 2 << stripeBits, 1 << stripeBits
	// largestStriped is the largest edge that is cheaper as pairs.
	largestStriped = 4
)

// stripeOrNil is the W of n, or nil if stripes would not pay. Large edges stay unformed.
func stripeOrNil(n *network.Network) Operator {
	mixed := slices.ContainsFunc(n.Layers, func(l network.Layer) bool { return l.Size == 0 })
	if n.Nodes <= longPanel && (n.Nodes <= longMixed || !mixed) {
		return nil
	}
	if !stripesPay(n.Nodes, stripedEntries(n), func() float64 { return nearShare(n, ownNumber) }) {
		return nil
	}
	if large := largeEdges(n); len(large.Layers) > 0 {
		return Sum(stripeNetwork(n), Unformed(large))
	}
	return stripeNetwork(n)
}

// stripedEntries counts the entries that the edges up to largestStriped make.
func stripedEntries(n *network.Network) (entries int64) {
	for _, layer := range n.Layers {
		if layer.Size <= largestStriped {
			entries += int64(len(layer.Members)) * int64(max(0, layer.Size-1))
		}
		for e := 1; e < len(layer.Offsets); e++ {
			if size := layer.Offsets[e] - layer.Offsets[e-1]; size <= largestStriped {
				entries += size * (size - 1)
			}
		}
	}
	return entries
}

// largeEdges is the network of the edges beyond largestStriped.
func largeEdges(n *network.Network) *network.Network {
	large := &network.Network{Nodes: n.Nodes}
	for _, layer := range n.Layers {
		if layer.Size == 0 {
			layer = layer.Only(func(e int) bool { return len(layer.Edge(e)) > largestStriped })
		}
		if layer.Size > largestStriped || layer.Size == 0 && layer.Edges() > 0 {
			large.Layers = append(large.Layers, layer)
		}
	}
	return large
}

// stripeNetwork is the W of the edges up to largestStriped.
func stripeNetwork(n *network.Network) *striped {
	return newStriped(n.Nodes, func(f *filer, part, parts int) {
		for layer, run := range edgeRuns(n, part, parts) {
			f.fileEdges(&n.Layers[layer], run[0], run[1])
		}
	})
}

func stripeMatrix(m *network.Matrix) *striped {
	return newStriped(m.Rows(), func(f *filer, part, parts int) { f.fileRows(m, m.Rows()*part/parts, m.Rows()*(part+1)/parts) })
}

// A filer counts the entries of each tile, or, once there are places, writes them there.
type filer struct {
	striped
	next []int64
}

func (f *filer) file(row, column int32, value float64) {
	tile := int(column>>stripeBits)*f.bands + int(row>>bandBits)
	if value == 1 {
		tile += f.tiles
	}
	at := f.next[tile]
	if f.next[tile]++; f.places != nil {
		if f.places[at] = uint32(row)<<stripeBits | uint32(column)%(1<<stripeBits); value != 1 {
			f.values[at] = value
		}
	}
}

func (f *filer) fileEdges(layer *network.Layer, lo, hi int) {
	for e := lo; e < hi; e++ {
		edge, weight := layer.Edge(e), layer.Weight(e)
		for k := 1; k < len(edge) && len(edge) <= largestStriped; k++ {
			for _, other := range edge[:k] {
				f.file(other, edge[k], weight)
				f.file(edge[k], other, weight)
			}
		}
	}
}

func (f *filer) fileRows(m *network.Matrix, lo, hi int) {
	for row, value := lo, 1.0; row < hi; row++ {
		for at := m.Offsets[row]; at < m.Offsets[row+1]; at++ {
			if m.Values != nil {
				value = m.Values[at]
			}
			f.file(int32(row), m.Columns[at], value)
		}
	}
}

// newStriped sorts entries into tiles. Their parts must follow one another in the same order for any number of them.
func newStriped(rows int, entries func(f *filer, part, parts int)) *striped {
	s := &striped{rows: rows, stripes: parallel.Chunks(rows, 1<<stripeBits), bands: parallel.Chunks(rows, 1<<bandBits)}
	s.tiles = s.stripes * s.bands
	cursors := newCounts(2*s.tiles, parallel.Workers(s.tiles))
	pass := func(_, part int) { entries(&filer{*s, cursors[part]}, part, len(cursors)) }
	parallel.Each(len(cursors), pass)
	s.starts = place(cursors)
	// The spare places are only prefetched.
	s.places, s.values = parallel.Make[uint32](int(s.starts[2*s.tiles])+farAhead), parallel.Make[float64](int(s.starts[s.tiles]))
	parallel.Each(len(cursors), pass)
	return s
}

func (s *striped) Size() int { return s.rows }

func (s *striped) Apply(dst, src []float64) { s.apply(dst, src) }

func (s *striped) ApplyPanel(dst, src []float32) { s.apply(dst, src) }

func (s *striped) apply[T Float](dst, src []T) {
	lanes := lanesOf[T]()
	for stripe := range s.stripes {
		columns := src[stripe<<stripeBits*lanes : s.rows*lanes]
		parallel.For(s.rows, 1<<bandBits, func(lo, hi int) {
			sums, starts := dst[lo*lanes:hi*lanes], s.starts[stripe*s.bands+lo>>bandBits:]
			if stripe == 0 {
				clear(sums)
			}
			addPlaces(sums, columns, s.places[starts[0]:starts[1]], s.values[starts[0]:starts[1]])
			addPlaces(sums, columns, s.places[starts[s.tiles]:starts[s.tiles+1]], nil)
		})
	}
}

// addPlaces adds to the rows of dst those of src that the places pair them with. Nil values stand for ones.
func addPlaces[T Float](dst, src []T, places []uint32, values []float64) {
	switch lanes := lanesOf[T](); {
	case useAVX2 && lanes == 1:
		addPlacesVectorAVX2(view[float64](dst), view[float64](src), places, values)
	case useAVX2:
		addPlacesPanelAVX2(view[float32](dst), view[float32](src), places, values)
	default:
		for i, place := range places {
			value, from := T(1), src[int(place%(1<<stripeBits))*lanes:][:lanes]
			if values != nil {
				value = T(values[i])
			}
			for lane, to := 0, dst[int(place>>stripeBits)*lanes:]; lane < lanes; lane++ {
				to[lane] += value * from[lane]
			}
		}
	}
}
