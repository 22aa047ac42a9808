package formats

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// The words that head columns, each list in order of precedence.
const (
	sourceWords = "source src from sender origin ego citing pre presynaptic start"
	targetWords = "target tgt dst dest destination to receiver recipient alter cited post postsynaptic end"
	weightWords = "weight weights edgeweight w wt strength value count counts frequency freq similarity score"
	layerWords  = "layer layers"
	memberWords = "node nodes vertex member actor person author user name"
	groupWords  = "hyperedge hyperedges edge edges group event paper team set simplex"
	// nodeStems are followed by 1 and 2, or a and b, in the heads of columns of nodes.
	nodeStems = "node vertex id member actor person author user name character gene protein item word"
	// blankStems are numbered by programs that have no names for the columns.
	blankStems = "v x col column field var"
)

// word is a column's name in lower case, without punctuation or a unit in brackets.
func word(name string) string {
	if at := strings.IndexAny(name, "([（"); at > 0 {
		name = name[:at]
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func among(list, word string) bool {
	return word != "" && strings.Contains(" "+list+" ", " "+word+" ")
}

// A heading is the words of a row that may be a header.
type heading []string

func headingOf(r row) (h heading) {
	for _, cell := range r.cells {
		h = append(h, word(cell))
	}
	return h
}

// column finds the first word of a list, alone or as in "source_id".
func (h heading) column(list string) int {
	for want := range strings.FieldsSeq(list) {
		for _, suffix := range []string{"", "id", "node", "nodeid", "name", "label"} {
			if at := slices.Index(h, want+suffix); at >= 0 {
				return at
			}
		}
	}
	return none
}

func namesBothEnds(r row) bool {
	if len(r.cells) < 2 || len(r.cells) > maxColumns {
		return false
	}
	h := headingOf(r)
	return h.column(sourceWords) != none && h.column(targetWords) != none
}

// series finds the first columns headed like node1, node2, node3, or gene_a, gene_b.
func (h heading) series() (stem string, columns []int) {
	h = h[:min(len(h), maxColumns)]
	for _, first := range h {
		if first == "" || !strings.Contains("01aiu", first[len(first)-1:]) {
			continue
		}
		stem, columns = first[:len(first)-1], nil
		for mark := first[len(stem)]; ; mark++ {
			name := stem + string(mark)
			if isDigit(first[len(stem)]) {
				name = fmt.Sprint(stem, int(first[len(stem)]-'0')+len(columns))
			}
			at := slices.Index(h, name)
			if at < 0 || name == "w" {
				break
			}
			columns = append(columns, at)
		}
		if len(columns) > 1 {
			return stem, columns
		}
	}
	return "", nil
}

// layout is nil unless the words say which columns hold nodes.
func (h heading) layout(format string) *layout {
	source, target := h.column(sourceWords), h.column(targetWords)
	member, group := h.column(memberWords), h.column(groupWords)
	weight, layer := h.weight(), h.column(layerWords)
	stem, series := h.series()
	var others []int
	for i, name := range h {
		if i != weight && i != layer && (name != "" || i > 0) {
			others = append(others, i)
		}
	}
	var l *layout
	switch {
	case format == "hyperedges" && (len(series) == 0 || stem == ""):
		l = newLayout(format, others...)
	case source != none && target != none && format != "incidence":
		l = newLayout("edges", source, target)
	case len(series) > 1 && format != "incidence" && (len(series) == 2 || format == "hyperedges" || format == "" && among(nodeStems, stem)):
		l = newLayout("edges", series...)
		if len(series) > 2 || format == "hyperedges" {
			l.format = "hyperedges"
		}
	case member != none && group != none && format != "edges":
		l = newLayout("incidence", member)
		l.group = group
	case len(others) == 2 && format != "incidence":
		l = newLayout("edges", others...)
	default:
		return nil
	}
	l.weight, l.layer, l.most = weight, layer, len(h)
	if l.format == "hyperedges" && len(l.nodes) > 0 && l.nodes[len(l.nodes)-1] == len(h)-1 {
		l.rest, l.most = len(h), 0
	}
	return l
}

func (h heading) weight() int {
	for want := range strings.FieldsSeq(weightWords) {
		if at := slices.Index(h, want); at >= 0 {
			return at
		}
	}
	return none
}

// namedHeader finds a row that heads its columns with the words for the two
// ends of an edge, or for a node and its group.
func (t *sample) namedHeader() int {
	for i, r := range t.rows[:min(len(t.rows), titleRows)] {
		if allCells(r.cells, isNumber) || len(r.cells) > maxColumns {
			break
		}
		h := headingOf(r)
		if !namesBothEnds(r) && (h.column(memberWords) == none || h.column(groupWords) == none) {
			continue
		}
		// A title may hold "from" and "to", and words may be nodes.
		body := t.rows[i+1:]
		fits := t.separator != blanks || len(body) == 0 || len(r.cells) <= len(body[0].cells) || slices.Equal(h, heading{"source", "target", "weight"})
		plain := i == 0 && slices.Contains(h, "source") && slices.Contains(h, "target")
		if fits && (plain || !recurs(r, body)) {
			return i
		}
	}
	return none
}

// recurs reports whether any cell of r that is not a number is also in a different row of body.
func recurs(r row, body []row) bool {
	words := map[string]bool{}
	for _, cell := range r.cells {
		words[cell] = cell != "" && !isNumber(cell)
	}
	return slices.ContainsFunc(body, func(other row) bool {
		return !slices.Equal(other.cells, r.cells) && slices.ContainsFunc(other.cells, func(cell string) bool { return words[cell] })
	})
}

// stemOf is a name without its digits, or its length if it is very short.
func stemOf(name string) string {
	if len(name) <= 2 && !isNumber(name) {
		return strings.Repeat("?", len(name))
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, name)
}

// standsOut reports whether no cell of r is a number, or is named like any in the body, as n1 is like n2.
func standsOut(r row, body []row) bool {
	stems := map[string]bool{}
	for _, cell := range r.cells {
		if isNumber(cell) {
			return false
		}
		stems[stemOf(cell)] = cell != ""
	}
	return !slices.ContainsFunc(body, func(other row) bool {
		return !slices.Equal(other.cells, r.cells) && slices.ContainsFunc(other.cells, func(cell string) bool { return stems[stemOf(cell)] })
	})
}

// headRows counts the rows above the data when no named header was found: titles
// in one cell, words above columns of numbers, and numbered heads such as node1.
func (t *sample) headRows() (above int) {
	narrow := func(r row) bool { return len(r.cells) == 1 }
	for i, r := range t.rows[:max(0, min(len(t.rows)-1, titleRows))] {
		body := t.rows[i+1:]
		if r.cells[0] == "" && i == above && every(body, func(b row) bool { return b.cells[0] != "" }) &&
			len(r.cells) > 2 && (countsFrom(r.cells[1:]) == 0 || !slices.ContainsFunc(r.cells, isNumber)) {
			return i + 1 // The corner above a column of row names.
		}
		if allCells(r.cells, isNumber) || recurs(r, body) {
			break
		}
		stem, series := headingOf(r).series()
		switch {
		case narrow(r):
			if count(body, narrow) < titleRows && !narrow(body[0]) && t.separator != blanks || headsNumbers(r, body) {
				above = i + 1
			}
		case headsNumbers(r, body):
			above = i + 1
		case i == above && series != nil && (among(nodeStems+" "+blankStems, stem) || among("u i", word(r.cells[0]))) && standsOut(r, body):
			return i + 1
		}
	}
	return above
}

// headsNumbers reports whether r is words, one of them above a column of numbers.
// A row of another width than the next may hold a number among its words, as titles do.
func headsNumbers(r row, body []row) bool {
	numbers := len(slices.DeleteFunc(slices.Clone(r.cells), func(cell string) bool { return !isNumber(cell) }))
	if numbers > 0 && (len(r.cells) == len(body[0].cells) || 2*numbers >= len(r.cells)) {
		return false
	}
	for column, cell := range r.cells[:min(len(r.cells), 20)] {
		if cell != "" && !isNumber(cell) && isNumber(body[0].cell(column)) &&
			10*count(body, func(b row) bool { return isNumber(b.cell(column)) }) >= 9*len(body) &&
			(column == 0 || numbers == 0) {
			return true
		}
	}
	return false
}
