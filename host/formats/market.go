package formats

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// counts is the numbers of a row, if it is so many natural numbers.
func counts(r row, want int) (numbers []int64, ok bool) {
	for _, cell := range r.cells {
		number, ok := natural(cell)
		if !ok {
			return nil, false
		}
		numbers = append(numbers, number)
	}
	return numbers, len(numbers) == want
}

// readNumbered reads the rows after a header that claims so many of them, each
// two nodes from 1 to last and, if the rows are wider, a weight.
func (in *input) readNumbered(t *sample, width int, last, claimed int64) (network.Layer, error) {
	header := t.from(0)
	if last > network.MaxNodes {
		return network.Layer{}, faultAt(header.line, "the header claims %d nodes, but the limit is %d", last, network.MaxNodes)
	}
	l := bareEdges(width)
	l.numbered = max(last, 1)
	c, err := in.readEdges(t.dialect, l, t.from(1))
	if err != nil {
		return network.Layer{}, err
	}
	layer := c.set.layers()[0]
	if int64(layer.Edges()) != claimed || last == 0 && claimed > 0 {
		return layer, faultAt(header.line, "the header claims %d rows over %d nodes, but %d follow; is the file cut off?", claimed, last, layer.Edges())
	}
	parallel.For(len(layer.Members), 1<<16, func(lo, hi int) {
		members := layer.Members[lo:hi]
		for i := range members {
			members[i]--
		}
	})
	return layer, nil
}

// looksLikeGset reports whether two counts come above rows of two numbered nodes and a weight.
func (t *table) looksLikeGset() bool {
	header, ok := counts(t.from(0), 2)
	if !ok || len(t.rows) < 2 {
		return false
	}
	// The last row may have been cut off.
	body := t.rows[1:max(2, len(t.rows)-1)]
	return every(body, func(r row) bool {
		ends, ok := counts(row{cells: r.cells[:min(2, len(r.cells))]}, 2)
		return ok && len(r.cells) == 3 && min(ends[0], ends[1]) >= 1 && max(ends[0], ends[1]) <= header[0]
	}) && header[1] >= int64(len(body))
}

// readGset reads the counts of nodes and edges, and then a row for each edge.
func readGset(in *input) (*piece, error) {
	t := in.sniff()
	header, ok := counts(t.from(0), 2)
	if !ok {
		return nil, faultAt(t.from(0).line, "a Gset file starts with the numbers of nodes and edges")
	}
	layer, err := in.readNumbered(t, max(2, min(3, len(t.from(1).cells))), header[0], header[1])
	if err != nil {
		if in.Format == "" {
			err = fmt.Errorf("%w (It was taken for a Gset file; if its first line is an edge, use --format hyperedges or --format edges.)", err)
		}
		return nil, err
	}
	p := &piece{Format: "gset", layers: []network.Layer{layer}}
	return p, p.number(header[0], 1)
}

// readMarket reads a Matrix Market file, sparse or dense.
func readMarket(in *input) (*piece, error) {
	banner := bytes.TrimLeft(in.head, " \t\r\n")
	if end := bytes.IndexAny(banner, "\r\n"); end >= 0 {
		banner = banner[:end]
	}
	words := strings.Fields(strings.ToLower(string(banner)))
	if len(words) < 5 || words[1] != "matrix" || !among("coordinate array", words[2]) {
		return nil, faultAt(1, `a Matrix Market file starts like "%%%%MatrixMarket matrix coordinate real symmetric"`)
	}
	storage, field, symmetry := words[2], words[3], words[4]
	if !among("real double integer unsigned-integer pattern", field) || !among("general symmetric", symmetry) {
		return nil, faultAt(1, "a %s %s matrix is not a network; save it as real, and general or symmetric", quote(field), quote(symmetry))
	}
	t := in.sample(dialect{separator: blanks}, 2)
	sparse := storage == "coordinate"
	size, ok := counts(t.from(0), 2+int(flag(sparse)))
	if !ok || symmetry == "symmetric" && size[0] != size[1] {
		return nil, faultAt(t.from(0).line, "the size of the matrix is missing or malformed")
	}
	p := &piece{Format: "mtx", Details: []string{storage, field}, layers: make([]network.Layer, 1)}
	var err error
	if sparse {
		p.layers[0], err = in.readNumbered(t, 3-int(flag(field == "pattern")), max(size[0], size[1]), size[2])
	} else {
		p.layers[0], err = in.readMarketArray(t, size[0], size[1], symmetry == "symmetric")
	}
	if err != nil {
		return nil, err
	}
	if err = p.fromMarket(in, size[0], size[1], symmetry == "symmetric"); err != nil {
		return nil, faultAt(t.from(0).line, "%v", err)
	}
	return p, nil
}

func (p *piece) fromMarket(in *input, rows, columns int64, symmetric bool) error {
	l := &p.layers[0]
	if symmetric && in.Direction != "directed" && in.Format != "incidence-matrix" {
		p.Details = append(p.Details, "symmetric")
		return p.number(rows, 1)
	}
	for e := range l.Edges() {
		i, j := l.Members[2*e], l.Members[2*e+1]
		if int64(i) >= rows || int64(j) >= columns {
			return fmt.Errorf("entry (%d, %d) is outside the matrix", i+1, j+1)
		}
		if symmetric && i != j {
			if l.Members = append(l.Members, j, i); l.Weights != nil {
				l.Weights = append(l.Weights, l.Weights[e])
			}
		}
	}
	return p.fromEntries(in, rows, columns, 1)
}

// readMarketArray reads values column after column, from the diagonal down if the matrix is symmetric.
func (in *input) readMarketArray(t *sample, rows, columns int64, symmetric bool) (network.Layer, error) {
	var entries edgeList
	var i, j int64
	miscount := faultAt(t.from(0).line, "the values do not fill a matrix of %d by %d; is the file cut off?", rows, columns)
	if max(rows, columns) > network.MaxNodes {
		return entries.layer(), miscount
	}
	err := in.scanBlocks(t.dialect, t.from(1), func(s *scanner, values *[]float64) error {
		for *values = (*values)[:0]; s.next(); {
			for _, cell := range s.cells {
				value, err := s.number("entry", cell)
				if err != nil {
					return faultAt(s.line, "%v", err)
				}
				*values = append(*values, value)
			}
		}
		return nil
	}, func(values *[]float64, _ float64) error {
		for _, value := range *values {
			if j == columns || rows == 0 {
				return miscount
			}
			if value != 0 {
				entries.add(value, int32(i), int32(j))
			}
			if i++; i == rows {
				j++
				i = j * flag(symmetric)
			}
		}
		return nil
	})
	if err == nil && j != columns {
		err = miscount
	}
	return entries.layer(), err
}
