package formats

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/coterie/coterie/framework/network"
)

// A matrixShape is where the numbers of a dense matrix lie in a table.
type matrixShape struct {
	// above is the number of rows before the first row of numbers.
	above int
	// skip is 1 if each row starts with its name, and else 0.
	skip    int
	columns int
	// heads names the columns. It may be nil.
	heads []string
}

func numberOrEmpty(cell string) bool { return cell == "" || isNumber(cell) }

// matrixShape is the best reading of the table as a matrix.
func (t *sample) matrixShape() (m matrixShape) {
	// A row of the matrix has more numbers than words, so that one bad cell does not hide it.
	numeric := func(r row) bool {
		words := 0
		for _, cell := range r.cells[1:] {
			words += int(flag(!numberOrEmpty(cell)))
		}
		return 2*words < len(r.cells)-1 && (len(r.cells) > 2 || t.from(len(t.rows)-1).width < 4) || len(r.cells) == 1 && isNumber(r.cells[0])
	}
	if m.above = slices.IndexFunc(t.rows[:min(len(t.rows), titleRows)], numeric); m.above < 0 {
		return matrixShape{}
	}
	if body := t.rows[m.above:]; len(body) > 1 && headsRows(body[0], body[1:]) {
		m.above++
	}
	body, widest := t.rows[m.above:], 0
	for _, r := range body {
		widest = max(widest, len(r.cells))
	}
	m.skip = int(flag(most(body, func(r row) bool { return !numberOrEmpty(r.cells[0]) })))
	if m.above > 0 {
		switch heads := t.rows[m.above-1].cells; {
		case len(heads) == widest-1 && heads[0] != "":
			m.skip, m.heads = 1, heads
		case len(heads) >= widest && (m.skip == 1 || heads[0] == "" || headsRows(t.rows[m.above-1], body)):
			m.skip, m.heads = 1, heads[1:]
		case len(heads) >= widest:
			m.heads = heads
		}
	}
	m.columns = max(widest-m.skip, len(m.heads))
	return m
}

// headsRows reports whether r has an empty corner, or lists the names that start the rows below.
func headsRows(r row, body []row) bool {
	// The first row of a symmetric matrix also repeats its first column, but is not distinct integers.
	if heads := r.cells[1:]; allCells(heads, numberOrEmpty) && (slices.ContainsFunc(heads, isFraction) || slices.Contains(heads, "") ||
		len(slices.Compact(slices.Sorted(slices.Values(heads)))) < len(heads) || r.cells[0] != "" && notFinite(r.cells[0])) {
		return false
	}
	if r.cells[0] == "" {
		return body[0].cells[0] != ""
	}
	if len(r.cells) == len(body[0].cells)-1 {
		r.cells = append([]string{""}, r.cells...)
	} else if isNumber(r.cells[0]) {
		return false
	}
	for i, other := range body {
		if other.cells[0] != r.cell(i+1) {
			return false
		}
	}
	return allDiffer(body, 0)
}

// isMatrix reports whether the table can hardly be anything but a square matrix.
func (t *sample) isMatrix(m matrixShape) bool {
	body := t.rows[m.above:]
	if m.columns < 2 || len(body) == 0 || len(body) > m.columns+1 {
		return false
	}
	if m.skip == 1 && m.heads != nil && len(body) > 1 && !slices.ContainsFunc(body, func(r row) bool { return !slices.Contains(m.heads, r.cells[0]) }) && allDiffer(body, 0) {
		return true
	}
	if t.whole && len(body) < m.columns || len(body) > m.columns && countsFrom(body[0].cells) == none {
		return false
	}
	body = body[max(0, len(body)-m.columns):]
	if !most(body, func(r row) bool { return r.width >= m.skip+m.columns && allCells(r.cells[m.skip:], numberOrEmpty) }) {
		return false
	}
	hollow := true
	for i, r := range body {
		diagonal, _ := decimal(r.cell(m.skip + i))
		hollow = hollow && diagonal == 0
	}
	if m.columns == 2 {
		return m.skip == 1 && hollow
	}
	if m.columns == 3 && m.skip == 0 {
		return hollow || most(body, func(r row) bool { return spellingOf(r.cell(0))|spellingOf(r.cell(1)) >= asFraction })
	}
	return hollow || most(body, func(r row) bool { return likeMatrixRow(row{cells: r.cells[m.skip:]}) })
}

// countsFrom is 0 or 1 if the names only count up from there, like 0 1 2 or V1 V2 V3, and else none.
func countsFrom(names []string) int {
	for first := range 2 {
		i := first
		if len(names) > 0 && allCells(names, func(name string) bool {
			i++
			return strings.TrimLeft(name, "VX") == strconv.Itoa(i-1)
		}) {
			return first
		}
	}
	return none
}

// matrixRows is the entries of some rows that are not 0, as pairs of row and column.
type matrixRows struct {
	edgeList
	rows  int32
	names []string
}

func (m matrixShape) parse(s *scanner, b *matrixRows) error {
	b.reset()
	for b.rows, b.names = 0, nil; s.next(); b.rows++ {
		if s.width < m.skip+m.columns || len(s.cells) > m.skip+m.columns {
			return faultAt(s.line, "the row has %s where the matrix has %d columns", counted(len(s.cells)-m.skip, "value"), m.columns)
		}
		if m.skip == 1 {
			if len(s.cells[0]) == 0 || !utf8.Valid(s.cells[0]) {
				return faultAt(s.line, "the row's name is missing or not UTF-8")
			}
			b.names = append(b.names, string(s.cells[0]))
		}
		for column, cell := range s.cells[m.skip:] {
			if len(cell) == 0 || len(cell) == 1 && cell[0] == '0' {
				continue
			}
			value, err := s.number("entry", cell)
			if err != nil {
				return faultAt(s.line, "column %d: %v; write 0 where there is no edge", m.skip+column+1, err)
			}
			if value != 0 {
				b.add(value, b.rows, int32(column))
			}
		}
	}
	return nil
}

func (t *table) readMatrix(m matrixShape) (*piece, error) {
	var all matrixRows
	err := t.in.scanBlocks(t.dialect, t.from(m.above), m.parse, func(b *matrixRows, share float64) error {
		for i := 0; i < len(b.Members); i += 2 {
			b.Members[i] += all.rows
		}
		all.extend(&b.edgeList, share)
		all.rows, all.names = all.rows+b.rows, append(all.names, b.names...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	p := &piece{Format: "matrix", Details: t.describe(), layers: []network.Layer{all.layer()}}
	if t.format == "incidence-matrix" {
		return p, errors.Join(p.nameMatrix(all.names, nil, int(all.rows)), p.fromIncidences(int64(m.columns)))
	}
	if first := t.from(m.above).cells; m.heads == nil && m.skip == 0 && len(first) == m.columns && int(all.rows) == m.columns+1 && countsFrom(first) != none {
		m.heads = first
		dropFirstRow(&p.layers[0])
		all.rows--
	}
	if int(all.rows) != m.columns {
		return nil, faultAt(t.from(m.above).line, "the matrix has %s and %s, but must be square; is the file cut off? For nodes by groups use --format incidence-matrix",
			counted(int(all.rows), "row"), counted(m.columns, "column"))
	}
	if err := p.nameMatrix(all.names, slices.Clone(m.heads), m.columns); err != nil {
		return nil, faultAt(t.from(max(0, m.above-1)).line, "%v", err)
	}
	p.foldMatrices(t.in.Direction)
	return p, nil
}

func dropFirstRow(l *network.Layer) {
	for len(l.Members) > 0 && l.Members[0] == 0 {
		l.Members, l.Weights = l.Members[2:], l.Weights[min(1, len(l.Weights)):]
	}
	for i := 0; i < len(l.Members); i += 2 {
		l.Members[i]--
	}
}

// nameMatrix names the nodes from the names of the rows or columns, and puts the columns in the rows' order.
func (p *piece) nameMatrix(rows, columns []string, nodes int) error {
	if slices.Contains(columns, "") || !utf8.ValidString(strings.Join(columns, " ")) {
		return errors.New("a column's name is missing or not UTF-8")
	}
	// R turns "a b" into "a.b" and "7" into "X7" in the names of columns.
	same := func(row, column string) bool { return word(column) == word(row) || word(column) == "x"+word(row) }
	switch {
	case rows == nil && columns == nil:
		return p.number(int64(nodes), 1)
	case rows == nil:
		rows = columns
	case columns == nil, slices.Equal(rows, columns):
	case p.permuteColumns(rows, columns), slices.EqualFunc(rows, columns, same), countsFrom(columns) != none:
	case countsFrom(rows) != none:
		rows = columns
	default:
		return fmt.Errorf("the rows (%s) and the columns (%s) have different names; for nodes by groups use --format incidence-matrix", some(rows), some(columns))
	}
	p.list(rows)
	return nil
}

// permuteColumns reports whether the columns have the names of the rows in some order, which it then undoes.
func (p *piece) permuteColumns(rows, columns []string) bool {
	find, taken := Named(rows).finder(), make([]bool, len(rows))
	move := make([]int32, len(columns))
	for i, name := range columns {
		at := find(name)
		if at < 0 || taken[at] {
			return false
		}
		move[i], taken[at] = int32(at), true
	}
	members := p.layers[0].Members
	for i := 1; i < len(members); i += 2 {
		members[i] = move[members[i]]
	}
	return true
}
