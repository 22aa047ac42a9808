package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A table is delimited text on its way to being read.
type table struct {
	*sample
	in *input
	// format is what the flag or the file's name says, if anything.
	format string
	// above is the number of rows before the data. The last of them may be the header.
	above  int
	header row
	notes  []string
}

// readTable reads delimited text: edges, hyperedges, incidences or a matrix.
func readTable(in *input) (*piece, error) {
	if in.hasDirective() {
		return readDeclared(in)
	}
	t := &table{sample: in.sniff(), in: in, format: cmp.Or(in.tableFormat(), tableFormatOf(in.path))}
	named := t.namedHeader()
	shape := t.matrixShape()
	switch {
	case t.format == "matrix", t.format == "incidence-matrix", t.format == "" && named == none && t.isMatrix(shape):
		return t.readMatrix(shape)
	case in.tableFormat() == "" && !in.rendered && t.format != "hyperedges" && t.format != "adjlist" && t.looksLikeGset():
		return readGset(in)
	}
	if t.above = named + 1; in.headed {
		t.above = min(1, len(t.rows))
	} else if named == none {
		t.above = t.headRows()
	}
	l, err := t.layout()
	if err != nil {
		return nil, err
	}
	c, err := in.readEdges(t.dialect, l, t.from(t.above))
	if err != nil {
		return nil, err
	}
	p := c.piece()
	p.Details, p.notes = append(t.describe(), l.describe(t.header)...), append(t.notes, p.notes...)
	return p, cmp.Or(t.checkFirstRow(p), t.checkCounts(p))
}

// tableFormat is the kind of table that the flag asks for, if any.
func (in *input) tableFormat() string {
	if among("edges hyperedges incidence adjlist matrix incidence-matrix", in.Format) {
		return in.Format
	}
	return ""
}

// tableFormatOf is the kind of table that a file's name promises, if any.
func tableFormatOf(path string) string {
	switch ext := extension(path); {
	case ext == ".hyperedges", strings.HasPrefix(plainName(path), "hyperedges-"):
		return "hyperedges"
	case ext == ".edges", ext == ".edgelist", ext == ".ncol":
		return "edges"
	case ext == ".adjlist":
		return "adjlist"
	}
	return ""
}

func (t *table) body() []row { return t.rows[t.above:] }

func (t *table) layout() (*layout, error) {
	t.findHeader()
	if t.header.cells == nil || t.format == "adjlist" {
		return t.bareLayout()
	}
	h := headingOf(t.header)
	l := h.layout(t.format)
	if l == nil {
		return t.unknownHeader(h)
	}
	if err := l.adopt(t.header, h, t.body()); err != nil {
		return nil, faultAt(t.header.line, "%v", err)
	}
	l.most += int(flag(l.most > 0)) * max(0, t.header.width-len(h))
	t.notes = append(t.notes, l.unused(t.header, t.body())...)
	return l, nil
}

// findHeader takes the last row above the data, or else the last comment, if it fits the data.
func (t *table) findHeader() {
	body, titles := t.body(), t.above
	if t.above > 0 {
		last := t.rows[t.above-1]
		if len(last.cells) > 1 && (len(body) == 0 || t.separator != blanks || len(last.cells) <= len(body[0].cells)+1) {
			t.header, titles = last, titles-1
		}
	} else if len(body) > 0 {
		commented := (&input{head: []byte(t.comment)}).sample(t.dialect, 1).from(0)
		if namesBothEnds(commented) && len(commented.cells) == len(body[0].cells) && t.format != "hyperedges" {
			t.header = commented
			t.header.line = max(1, body[0].line-1)
		}
	}
	// R leaves out the head of its column of row names, which count from 1.
	if t.header.cells != nil && len(body) > 0 && t.format != "hyperedges" &&
		every(body, func(r row) bool { return r.width == t.header.width+1 && isInteger(r.cells[0]) }) &&
		slices.ContainsFunc(body, func(r row) bool { return len(r.cells) == r.width }) && allDiffer(body, 0) {
		t.header.cells = append([]string{""}, t.header.cells...)
		t.header.width++
	}
	if titles > 0 {
		t.notes = append(t.notes, fmt.Sprintf("skipped %s above the table, starting with %s", counted(titles, "row"), quote(strings.Join(t.rows[0].cells, " "))))
	}
}

// adopt fits a layout to its header and first rows.
func (l *layout) adopt(header row, h heading, body []row) error {
	if at := slices.Index(h, "type"); at >= 0 && len(body) > 0 && l.format == "edges" {
		if _, ok := directionOf(body[0].cell(at)); ok {
			l.kind = at
		}
	}
	for _, column := range l.columns() {
		if h[column] != "" && slices.Index(h[column+1:], h[column]) >= 0 && l.format != "hyperedges" {
			return fmt.Errorf("two columns are headed %s; rename one", quote(header.cells[column]))
		}
	}
	l.header = header.cells
	if l.format != "hyperedges" {
		l.least = slices.Max(l.columns()) + 1
		l.allowMissingWeights(body)
	}
	return nil
}

// allowMissingWeights lets rows stop before the weight, if one other than the
// last does: the last alone is the sign of a file that was cut off.
func (l *layout) allowMissingWeights(body []row) {
	if l.weight == l.least-1 && len(body) > 0 && slices.ContainsFunc(body[:len(body)-1], func(r row) bool { return r.width == l.weight }) {
		l.least--
	}
}

// columns lists those that have a meaning, but for the rest.
func (l *layout) columns() []int {
	return slices.DeleteFunc(append([]int{l.weight, l.layer, l.kind, l.group}, l.nodes...), func(column int) bool { return column == none })
}

// unused has a note on any columns of numbers that might have been meant as weights.
func (l *layout) unused(header row, body []row) []string {
	if l.weight != none {
		if name := header.cells[l.weight]; !strings.Contains(word(name), "weight") {
			return []string{fmt.Sprintf("column %s was read as the weight", quote(name))}
		}
		return nil
	}
	var names []string
	for column, name := range header.cells {
		if name != "" && word(name) != "id" && !slices.Contains(l.columns(), column) && most(body, func(r row) bool { return isNumber(r.cell(column)) }) {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil
	}
	return []string{fmt.Sprintf(`left out the numbers under %s; head a column "weight" or "layer" to use it`, some(names))}
}

// unknownHeader lays out a table whose header does not say which columns are nodes.
func (t *table) unknownHeader(h heading) (*layout, error) {
	stem, series := h.series()
	blank := len(series) >= len(h)-1 && (stem == "" || among(blankStems, stem))
	weighted := len(h) == 3 && holdsWeights(t.body()) && slices.ContainsFunc(t.body(), func(r row) bool { return isFraction(r.cell(2)) })
	if weighted && !blank {
		t.notes = append(t.notes, fmt.Sprintf("column %s was read as the weight", quote(t.header.cells[2])))
	} else if !blank && t.format == "" {
		return nil, faultAt(t.header.line, `the header (%s) does not say which columns are nodes; head two of them "source" and "target", `+
			"or use --format edges if the first two are nodes and the third a weight, or --format hyperedges if all are nodes", some(t.header.cells))
	}
	if t.header.cells[0] != "" {
		return t.bareLayout()
	}
	// The first column only numbers the rows.
	for i := range t.body() {
		r := &t.body()[i]
		r.cells, r.width = append(r.cells[1:], make([]string, flag(len(r.cells) == 1))...), r.width-1
	}
	l, err := t.bareLayout()
	if err == nil {
		l.shift()
	}
	return l, err
}

// shift moves every column one to the right.
func (l *layout) shift() {
	for i := range l.nodes {
		l.nodes[i]++
	}
	for _, column := range []*int{&l.rest, &l.weight, &l.group} {
		*column += int(flag(*column != none))
	}
	l.least++
	l.most += int(flag(l.most > 0))
}

// describe says which columns were read.
func (l *layout) describe(header row) (details []string) {
	if header.line > 0 {
		details = append(details, fmt.Sprintf("header on line %d", header.line))
	}
	name := func(column int) string {
		if header.cell(column) != "" {
			return quote(header.cells[column])
		}
		return fmt.Sprintf("column %d", column+1)
	}
	if l.format == "edges" {
		details = append(details, fmt.Sprintf("from %s to %s", name(l.nodes[0]), name(l.nodes[1])))
	}
	for i, column := range []int{l.group, l.weight, l.layer, l.kind} {
		if column != none {
			details = append(details, []string{"groups", "weights", "layers", "directions"}[i]+" in "+name(column))
		}
	}
	return details
}
