package formats

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	idWords    = "node vertex id name actor member nodes"
	labelWords = "community label class cluster group truth groundtruth block membership partition category type labels"
)

// A labelTable is a file of labels on its way to being read.
type labelTable struct {
	*sample
	data *Data
	find func(name string) int
	// above is the number of rows before the data. The last of them may be the header.
	above  int
	header row
	// node is none if the rows follow the order of the nodes.
	node, label int
}

// readLabelFile is the text of each node's label, from the given column or the only one.
func (d *Data) readLabelFile(in *input, column string) (values []string, err error) {
	fits := func(r row) bool {
		return findName(r.cells, column) != none && column != "" || column == "" && headingOf(r).column(labelWords) != none && !namesBothEnds(r)
	}
	err = in.asTable(fits, func() error {
		t := &labelTable{sample: in.sniff(), data: d, find: d.Names.finder()}
		if len(t.rows) == 0 {
			return errors.New("the file holds no labels")
		}
		t.chooseNames()
		if t.oneColumn() {
			values, err = t.readLines(in, column)
		} else if err = t.chooseColumns(column); err == nil {
			values, err = t.readRows(in)
		}
		return err
	})
	return values, err
}

// locate finds a node by its name, which SafeCell may have escaped.
func (t *labelTable) locate(name string) int {
	if skip := escapeLength(name); skip > 0 {
		if node := t.find(name[skip:]); node >= 0 {
			return node
		}
	}
	return t.find(name)
}

// matches counts the distinct nodes that a column names.
func (t *labelTable) matches(column int) (n int) {
	for name := range distinct(t.rows, column) {
		n += int(flag(t.locate(name) >= 0))
	}
	return n
}

// chooseNames falls back on the nodes' other names, such as the ids of a GML
// file, if the first column has those and the table none of their own.
func (t *labelTable) chooseNames() {
	for column := range min(t.rows[len(t.rows)-1].width, maxColumns) {
		if t.matches(column) > 0 && (column == 0 || 2*t.matches(column) > len(t.rows)) {
			return
		}
	}
	own := t.find
	for _, a := range t.data.attributes {
		if among("id label name", a.name) && (a.name != "id" || len(t.data.listings) < 2) {
			if t.find = Named(a.values).finder(); t.matches(0) > 0 {
				return
			}
		}
	}
	t.find = own
}

// oneColumn reports whether each line is one label, perhaps of several words.
func (t *labelTable) oneColumn() bool {
	if every(t.rows, func(r row) bool { return len(r.cells) == 1 }) || most(t.rows, func(r row) bool { return r.width == 1 }) && !allDiffer(t.rows, 0) {
		return true
	}
	return t.separator == blanks && t.matches(0) == 0 && t.matches(1) == 0 && len(distinct(t.rows, 0)) < len(t.rows)-1
}

// readLines takes a label from each line. An empty line is a missing label,
// unless the labels fit the nodes only without them.
func (t *labelTable) readLines(in *input, column string) ([]string, error) {
	lines, blank, err := in.lines()
	if err != nil {
		return nil, err
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "# ") || line == "#" })
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, ",;")
	}
	filled := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "" })
	headed := len(filled) > 1 && !isNumber(filled[0]) && !missingLabel(filled[0]) && !slices.Contains(filled[1:], filled[0])
	if column != "" && column != "1" && (!headed || findName(filled[:1], column) == none) {
		return nil, fmt.Errorf("there is no column %s: the file has one label a line", quote(column))
	}
	named := headed && (column != "" && column != "1" || among(labelWords, word(filled[0])) || allCells(filled[1:], isNumber))
	var first error
	for skip := flag(named); skip <= flag(headed); skip++ {
		for _, labels := range [][]string{lines, filled, append(lines, make([]string, blank)...)} {
			if skip == 1 {
				labels = labels[slices.Index(labels, filled[0])+1:]
			}
			values, err := t.data.byPosition(in.path, labels)
			if err == nil {
				return values, nil
			}
			if first == nil {
				first = err
			}
		}
	}
	return nil, first
}

// chooseColumns finds the header, the nodes and the labels.
func (t *labelTable) chooseColumns(column string) error {
	width := 0
	for _, r := range t.rows[min(len(t.rows)-1, titleRows):] {
		width = max(width, len(r.cells))
	}
	t.node = t.nodeColumn(width)
	t.findHeader(column)
	h := headingOf(t.header)
	if at := h.column(idWords); at != none && t.matches(at) > 0 {
		t.node = at
	}
	var others []int
	for i := range max(width, len(h), 2) {
		if i != t.node && (h == nil || t.header.cell(i) != "") {
			others = append(others, i)
		}
	}
	t.label = findName(t.header.cells, column)
	number, err := strconv.Atoi(column)
	switch {
	case column != "" && t.label != none:
	case column != "" && err == nil && number >= 1 && number <= max(width, len(h)):
		t.label = number - 1
	case column != "" && h == nil:
		return fmt.Errorf("there is no column %s: the file has no header, and its columns are 1 to %d", quote(column), width)
	case column != "":
		return faultAt(t.header.line, "there is no column %s; the columns are %s", quote(column), some(t.header.cells))
	case len(others) == 1:
		t.label = others[0]
	default:
		return t.chooseLabel(h, others)
	}
	return nil
}

// chooseLabel picks among several columns only if our own is there, or just one is headed as labels are.
func (t *labelTable) chooseLabel(h heading, others []int) error {
	if t.label = slices.Index(h, "community"); t.label != none {
		return nil
	}
	others = slices.DeleteFunc(others, func(column int) bool { return column >= len(h) || !among(labelWords, h[column]) })
	switch {
	case len(others) == 1:
		t.label = others[0]
		return nil
	case h == nil:
		return errors.New("several columns could hold the labels; add its number to the file's name, as in FILE:2")
	}
	return faultAt(t.header.line, "several columns could hold the labels (%s); name one as FILE:COLUMN", some(t.header.cells))
}

// nodeColumn is the first column that names about as many nodes as any, in mostly distinct cells.
func (t *labelTable) nodeColumn(width int) int {
	best, found := none, 0
	for column := range min(width, maxColumns) {
		if n := t.matches(column); n > 2*found && (column == 0 && width == 2 || 2*len(distinct(t.rows, column)) > len(t.rows)) {
			best, found = column, n
		}
	}
	// A sample of a long file may miss the network's nodes altogether.
	if best == none && (width <= 2 || !t.whole) && allDiffer(t.rows, 0) {
		return 0
	}
	return best
}

// findHeader takes the last of the first rows that holds the column asked for or names no node.
func (t *labelTable) findHeader(column string) {
	for i, r := range t.rows[:min(len(t.rows), titleRows)] {
		asked := column != "" && !isInteger(column) && findName(r.cells, column) != none
		h := headingOf(r)
		usual := len(r.cells) > 1 && (r.cells[0] == "" || h.column(idWords) != none) && (h.column(labelWords) != none || !recurs(r, t.rows[i+1:]))
		if isNode := t.locate(r.cell(t.node)) >= 0; asked || usual && (!isNode || i == 0 && h.column(labelWords) != none && !recurs(row{cells: r.cells[1:]}, t.rows[1:])) {
			t.above, t.header = i+1, r
			break
		} else if isNode {
			break
		}
	}
	if t.header.cells == nil && t.node == none && !recurs(t.rows[0], t.rows[1:]) && !slices.ContainsFunc(t.rows[0].cells, isNumber) {
		t.above, t.header = 1, t.rows[0]
	}
	// R leaves out the head of its column of row names.
	if body := t.rows[t.above:]; t.above > 0 && len(body) > 0 && every(body, func(r row) bool { return len(r.cells) == t.header.width+1 }) {
		t.header.cells = append([]string{""}, t.header.cells...)
	}
}

func (t *labelTable) readRows(in *input) ([]string, error) {
	s, err := in.scanAll(t.dialect)
	if err != nil {
		return nil, err
	}
	start := t.from(t.above)
	s.at, s.lines = start.offset, start.line-1
	ours := word(t.header.cell(t.label)) == "community" || word(t.header.cell(t.label)) == "motif"
	var names, labels []string
	var lines []int
	for s.next() {
		label := view(s.cell(t.label))
		if t.separator == blanks && t.header.cells == nil && len(s.cells) > 2 && t.label == 1 && len(t.rows[len(t.rows)-1].cells) == 2 && t.locate(view(s.cell(t.node))) >= 0 {
			return nil, faultAt(s.line, "the row has %d cells where the table has 2; quote a name or label that holds a space", len(s.cells))
		}
		if label = label[escapeLength(label):]; ours && label == "-1" {
			label = ""
		}
		names, labels, lines = append(names, view(s.cell(t.node))), append(labels, label), append(lines, s.line)
	}
	if err := s.err(); err != nil {
		return nil, err
	}
	if t.node == none {
		return t.data.byPosition(in.path, labels)
	}
	return t.byName(names, labels, lines)
}

func (t *labelTable) byName(names, labels []string, lines []int) ([]string, error) {
	own := t.data.Names
	if shift := offByOne(own, names); shift != 0 {
		if !t.data.unnamed {
			return nil, fmt.Errorf("the labels count their nodes from %d, but the network from %d; renumber one of them", int(own.first)+shift, own.first)
		}
		t.find = Names{count: own.count, first: own.first + int32(shift)}.finder()
	}
	values, matched := make([]string, own.Len()), false
	for i, name := range names {
		node := t.locate(name)
		if node < 0 || name == "" {
			continue
		}
		if known := values[node]; !missingLabel(known) && !missingLabel(labels[i]) && known != labels[i] {
			return nil, faultAt(lines[i], "node %s has two labels, %s and %s; a node belongs to one community", quote(name), quote(known), quote(labels[i]))
		}
		if matched = true; !missingLabel(labels[i]) {
			values[node] = labels[i]
		}
	}
	if !matched && own.Len() > 0 && len(names) > 0 {
		return nil, fmt.Errorf("none of its nodes (%s) is in the network, whose first is %s", some(names), quote(own.At(0)))
	}
	return values, nil
}

// offByOne is -1 or 1 if the names are exactly the network's, but counted from 0 and not 1, or the reverse.
func offByOne(own Names, names []string) int {
	if !own.consecutive() || own.first > 1 || len(names) != own.count || own.count < 2 {
		return 0
	}
	shift := 1 - 2*int(own.first)
	find, seen := Names{count: own.count, first: 1 - own.first}.finder(), make([]bool, own.count)
	for _, name := range names {
		at := find(name)
		if at < 0 || seen[at] {
			return 0
		}
		seen[at] = true
	}
	return shift
}
