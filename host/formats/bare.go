package formats

import (
	"fmt"
	"slices"
	"strings"
)

// bareLayout lays out a table from its cells alone.
func (t *table) bareLayout() (*layout, error) {
	body := t.body()
	widest := 0
	for _, r := range body {
		widest = max(widest, len(r.cells))
	}
	switch {
	case t.format == "hyperedges", t.format == "adjlist":
		return newLayout(t.format), nil
	case t.format == "incidence":
		l := newLayout(t.format, 0)
		l.group, l.least, l.most = 1, 2, 2
		return l, nil
	case len(body) > 0 && most(body, endsInPython):
		l := newLayout("edges", 0, 1)
		l.pythonData, l.least = true, 3
		return l, nil
	case t.in.Format == "edges":
		l := bareEdges(max(3, widest))
		if l.least = 2; widest > 3 {
			t.notes = append(t.notes, "left out the columns after the third, which was read as the weight")
		}
		return l, nil
	case widest <= 2:
		return t.pairs()
	case widest == 3 && (t.format == "edges" || holdsWeights(body)):
		l := bareEdges(3)
		l.allowMissingWeights(body)
		return l, nil
	}
	if err := t.doubtHyperedges(widest); err != nil {
		return nil, faultAt(body[0].line, "%v", err)
	}
	t.notes = append(t.notes, "each row was read as a hyperedge, with a node in every cell")
	return newLayout("hyperedges"), nil
}

// bareEdges is two nodes and then, if the table is wide enough, a weight.
func bareEdges(width int) *layout {
	l := newLayout("edges", 0, 1)
	l.least, l.most = min(width, 3), width
	if width > 2 {
		l.weight = 2
	}
	return l
}

func (t *table) pairs() (*layout, error) {
	body := t.body()
	if t.format == "" && t.whole && len(body) == 2 && body[0].cell(0) == "0" && body[1].cell(1) == "0" && isNumber(body[0].cell(1)) && isNumber(body[1].cell(0)) {
		return nil, faultAt(body[0].line, "this could be two edges or a matrix of two nodes; use --format edges or --format matrix")
	}
	if len(body) > 0 && most(body, func(r row) bool { return r.width == 1 }) {
		return nil, faultAt(body[0].line, "the rows have one cell, but an edge needs two nodes with a comma, semicolon, tab or space between them")
	}
	return bareEdges(2), nil
}

// A spelling is a set of the ways in which cells are written.
type spelling uint8

const (
	asDigits spelling = 1 << iota
	asNegative
	asFraction
	asText
)

func spellingOf(cell string) spelling {
	switch {
	case cell == "":
		return 0
	case strings.Trim(cell, "0123456789") == "":
		return asDigits
	case isInteger(cell):
		return asNegative
	case isNumber(cell):
		return asFraction
	}
	return asText
}

func isFraction(cell string) bool { return spellingOf(cell) == asFraction }

// holdsWeights reports whether the third column is numbers that are written unlike the nodes before them.
func holdsWeights(body []row) bool {
	var nodes, third spelling
	numbers, cells := 0, 0
	for _, r := range body {
		nodes |= spellingOf(r.cell(0)) | spellingOf(r.cell(1))
		third |= spellingOf(r.cell(2))
		numbers, cells = numbers+int(flag(isNumber(r.cell(2)))), cells+int(flag(r.cell(2) != ""))
	}
	return 2*numbers >= cells && third&^nodes != 0
}

func distinct(body []row, column int) map[string]bool {
	values := map[string]bool{}
	for _, r := range body {
		if cell := r.cell(column); cell != "" {
			values[cell] = true
		}
	}
	return values
}

func allDiffer(body []row, column int) bool { return len(distinct(body, column)) == len(body) }

// unlikeNodes reports whether a column after the second seems to hold weights,
// times or layers: few values over many rows, or values of another kind.
func unlikeNodes(body []row, column int) bool {
	first, second, values := distinct(body, 0), distinct(body, 1), distinct(body, column)
	var nodes, own spelling
	longest, shortest, shared := 0, maxLine, false
	for _, r := range body {
		nodes |= spellingOf(r.cell(0)) | spellingOf(r.cell(1))
		longest = max(longest, len(r.cell(0)), len(r.cell(1)))
	}
	for value := range values {
		own |= spellingOf(value)
		shortest, shared = min(shortest, len(value)), shared || first[value] || second[value]
	}
	filled := count(body, func(r row) bool { return r.cell(column) != "" })
	return own&^nodes != 0 || own == asDigits && shortest > longest+2 ||
		2*filled > len(body) && (8*len(values) < len(second) || !shared && 2*len(values) <= filled && 2*len(values) <= len(second) || len(values) == 1 && filled > 3)
}

// doubtHyperedges names the other readings of rows of up to so many cells, if there are any.
func (t *table) doubtHyperedges(widest int) error {
	body := t.body()
	// The last row may have been cut off.
	even := every(body[:max(1, len(body)-1)], func(r row) bool { return len(r.cells) == widest })
	numeric := func(r row) bool { return allCells(r.cells, isNumber) }
	// Fractions among other names are weights, wherever they stand.
	fractions := func(r row) bool { return slices.ContainsFunc(r.cells, isFraction) && !allCells(r.cells, isFraction) }
	odd := 4*count(body, fractions) > len(body)
	for column := 2; column < widest && (even || widest == 3) && column < 8; column++ {
		odd = odd || unlikeNodes(body, column)
	}
	switch {
	case widest == 3 && most(body, func(r row) bool { return len(r.cells) < 3 || isNumber(r.cells[2]) }) && (even || odd):
		return fmt.Errorf("three columns could be weighted edges or hyperedges of three nodes; use --format edges or --format hyperedges, or add a header such as source,target,weight")
	case even && t.format == "" && most(body, numeric) && (most(body, likeMatrixRow) || t.whole && len(body) == widest):
		return fmt.Errorf("rows of %d numbers could be a matrix, a table of nodes by groups, hyperedges, or edges with more columns; "+
			"use --format matrix (which must be square), --format incidence-matrix, --format hyperedges or --format edges", widest)
	case odd, t.format == "edges":
		return fmt.Errorf("%d columns could be edges with weights, times or layers, or hyperedges; add a header that names source, target and any weight or layer, "+
			"or use --format edges (the third column is the weight) or --format hyperedges", widest)
	}
	return nil
}

// likeMatrixRow reports whether cells could not be the numbers of distinct nodes.
func likeMatrixRow(r row) bool {
	return slices.ContainsFunc(r.cells, func(cell string) bool { return spellingOf(cell) != asDigits }) ||
		len(slices.Compact(slices.Sorted(slices.Values(r.cells)))) < len(r.cells)
}
