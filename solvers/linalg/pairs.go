package linalg

import (
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// isSortedGraph reports whether the edges are pairs that rise, in rising order.
func isSortedGraph(layer *network.Layer) bool {
	ends := layer.Members
	return layer.Size == 2 && parallel.Sum(layer.Edges(), streamGrain, func(lo, hi int) float64 {
		previous := int64(-1)
		for e := max(0, lo-1); e < hi; e++ {
			key := int64(ends[2*e])<<32 | int64(ends[2*e+1])
			if key <= previous || ends[2*e] >= ends[2*e+1] {
				return 1
			}
			previous = key
		}
		return 0
	}) == 0
}

// A direction says which entries a pair (i, j) gives a matrix.
type direction int

const (
	forwards  direction = 1 << iota // row i, column j
	backwards                       // row j, column i
)

// pairMatrix is the matrix of a layer of pairs, with each row in the order of the
// edges, and nil values if it has no weights. It takes sorted edges a run at a time.
func pairMatrix(nodes int, layer *network.Layer, way direction) *network.Matrix {
	edges := layer.Edges()
	parts := sortParts(edges, nodes)
	cursors := newCounts(nodes, parts)
	eachRun := func(visit func(cursor []int64, first int32, lo, hi int)) {
		parallel.Each(parts, func(_, part int) {
			ends, last := layer.Members, edges*(part+1)/parts
			for lo := edges * part / parts; lo < last; {
				hi := lo + 1
				for hi < last && ends[2*hi] == ends[2*lo] {
					hi++
				}
				visit(cursors[part], ends[2*lo], lo, hi)
				lo = hi
			}
		})
	}
	eachRun(func(counts []int64, first int32, lo, hi int) {
		if way&forwards != 0 {
			counts[first] += int64(hi - lo)
		}
		for ends, at := layer.Members[2*lo:2*hi], 1; way&backwards != 0 && at < len(ends); at += 2 {
			counts[ends[at]]++
		}
	})
	m := &network.Matrix{Offsets: place(cursors)}
	if m.Columns = parallel.Make[int32](int(m.Offsets[nodes])); layer.Weights != nil {
		m.Values = parallel.Make[float64](len(m.Columns))
	}
	eachRun(func(cursor []int64, first int32, lo, hi int) {
		ends, columns, values := layer.Members[2*lo:2*hi], m.Columns, m.Values
		if at := cursor[first]; way&forwards != 0 {
			for i, row := 0, columns[at:][:hi-lo]; i < len(row); i++ {
				row[i] = ends[2*i+1]
			}
			if cursor[first] += int64(hi - lo); values != nil {
				copy(values[at:], layer.Weights[lo:hi])
			}
		}
		for i := 1; way&backwards != 0 && i < len(ends); i += 2 {
			at := cursor[ends[i]]
			if cursor[ends[i]], columns[at] = at+1, first; values != nil {
				values[at] = layer.Weights[lo+i/2]
			}
		}
	})
	return m
}
