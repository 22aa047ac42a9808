package formats

import (
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A columnar table is a binary one that can fill in pairs from its columns,
// without the detour through text.
type columnar interface {
	// dataRows is the number of rows, and the line of the rendering on which they start.
	dataRows() (rows, line int)
	// fillPairs reports false where a cell is empty, faulty or of a rare type.
	// The rendering is read then, and words any refusal.
	fillPairs(p *pairColumns) bool
}

// pairColumns is a layer of pairs that several threads fill.
type pairColumns struct {
	*layout
	network.Layer
	mutex sync.Mutex
	names dictionary
}

// readColumns reads a table of plain pairs from its columns, if it can.
func (c *collector) readColumns(table columnar, from row) (done bool) {
	rows, line := table.dataRows()
	if c.format != "edges" || c.rest != none || c.layer != none || c.kind != none || from.line != line || rows == 0 {
		return false
	}
	p := &pairColumns{layout: c.layout, Size: 2, Members: parallel.Make[int32](2 * rows)}
	if c.weight != none {
		p.Weights = parallel.Make[float64](rows)
	}
	if err := guarded(func() error { done = table.fillPairs(p); return nil }); err != nil || !done || network.FirstNotFinite(p.Weights) >= 0 {
		return false
	}
	*c.set.in(nil, false), c.nodes = edgeList{Layer: p.Layer, edges: rows}, p.names
	return true
}

func (p *pairColumns) settle(codes []int32, queue []waiting) []int32 {
	if len(queue) > 0 {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.names.settle(codes, queue)
	}
	return codes
}

// numberCodes appends the codes of nodes that are whole numbers.
func (p *pairColumns) numberCodes[T int32 | int64 | float32 | float64](codes []int32, values []T) (_ []int32, ok bool) {
	var queue []waiting
	var text []byte
	codes = slices.Grow(codes, len(values))
	for _, value := range values {
		if code := int32(value); uint32(code) < smallLimit && T(code) == value {
			codes = append(codes, code)
			continue
		}
		if isFloat := T(1)/2 != 0; isFloat {
			return nil, false
		}
		start := len(text)
		text = strconv.AppendInt(text, int64(value), 10)
		codes = addCode(codes, &queue, text[start:])
	}
	return p.settle(codes, queue), true
}

// textCodes appends the codes of the names between offsets in text, which stand in this column.
func (p *pairColumns) textCodes(codes []int32, column int, text []byte, offsets []uint32) (_ []int32, ok bool) {
	queue := make([]waiting, 0, len(offsets))
	for i := 1; i < len(offsets); i++ {
		name := text[offsets[i-1]:offsets[i]]
		if len(name) == 0 || slices.Contains(name, 0) || !utf8.Valid(name) || p.header != nil && string(name) == p.header[column] {
			return nil, false
		}
		codes = addCode(codes, &queue, name)
	}
	return p.settle(codes, queue), true
}

func appendWeights[T int32 | int64 | float32 | float64](weights []float64, values []T) []float64 {
	weights = slices.Grow(weights, len(values))
	for _, value := range values {
		weights = append(weights, float64(value))
	}
	return weights
}
