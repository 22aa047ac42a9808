package formats

import (
	"bytes"
	"slices"
	"strings"
)

// A row is one row of a sample, which starts at an offset in the text.
type row struct {
	cells               []string
	width, line, offset int
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// A sample is the first rows of a table, from which its layout is decided.
type sample struct {
	dialect
	rows []row
	// whole says that there are no more rows.
	whole bool
	// comment is the last comment above the first row.
	comment string
	// end stands for the row after the last.
	end row
}

const (
	sampleRows = 2000
	// titleRows is the most rows that may come above a table.
	titleRows = 10
)

// sample reads the start of the text in a dialect.
func (in *input) sample(d dialect, rows int) *sample {
	text := in.head
	if in.tail != nil {
		text = text[:bytes.LastIndexAny(bytes.TrimSuffix(text, []byte{'\r'}), "\r\n")+1]
	}
	t, s := &sample{dialect: d}, scanner{dialect: d, text: text}
	for len(t.rows) < rows && s.next() {
		if len(t.rows) == 0 {
			if s.start == 0 && bytes.HasPrefix(bytes.ToLower(s.cells[0]), []byte("sep=")) {
				continue
			}
			t.comment = string(s.comment)
		}
		r := row{cells: make([]string, len(s.cells)), width: s.width, line: s.line, offset: s.start}
		for i, cell := range s.cells {
			r.cells[i] = view(cell)
		}
		t.rows = append(t.rows, r)
	}
	t.end = row{line: s.lines + 1, offset: s.at}
	if s.err() != nil {
		t.end = row{line: s.line, offset: s.start}
	}
	t.whole = in.tail == nil && t.end.offset == len(text)
	return t
}

// from is the row at which reading starts to leave out so many.
func (t *sample) from(skipped int) row {
	if skipped < len(t.rows) {
		return t.rows[skipped]
	}
	return t.end
}

// count is the number of rows that pass a test.
func count(rows []row, test func(row) bool) (n int) {
	for _, r := range rows {
		if test(r) {
			n++
		}
	}
	return n
}

func every(rows []row, test func(row) bool) bool { return count(rows, test) == len(rows) }
func most(rows []row, test func(row) bool) bool  { return 2*count(rows, test) > len(rows) }

func allCells(cells []string, test func(string) bool) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !test(cell) })
}

// separators are in order of precedence: a file of semicolons may hold commas, and any may hold spaces.
const separators = "\t;,| "

// sniff samples a table in the dialect that it turns out to have.
func (in *input) sniff() *sample {
	t := in.sample(dialect{separator: in.separator()}, sampleRows)
	d := t.dialect
	d.indent = maxCells * int(flag(len(t.rows) > 0))
	var commas, sureCommas, points bool
	for _, r := range t.rows {
		d.indent = min(d.indent, slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" }))
		d.hashtags = d.hashtags || len(r.cell(1)) > 1 && (r.cells[1][0] == '#' || r.cells[1][0] == '%')
		for _, cell := range r.cells {
			if strings.ContainsAny(cell, ",.") && isNumber(cell) {
				comma, sure := strings.Contains(cell, ","), !couldBeThousands(cell)
				commas, sureCommas, points = commas || comma, sureCommas || comma && sure, points || !comma && sure
			}
		}
	}
	d.decimalComma = sureCommas || commas && !points && d.separator == ';'
	if d.indent > 0 || d.hashtags {
		return in.sample(d, sampleRows)
	}
	t.dialect = d
	return t
}

// separator is the first of separators that splits at least half as many rows as any.
func (in *input) separator() byte {
	const rows = 100
	if in.rendered {
		return ','
	}
	if hint, ok := bytes.CutPrefix(in.head, []byte("sep=")); ok && len(hint) > 1 && isLineEnd(hint[1]) && !isLineEnd(hint[0]) {
		return hint[0]
	}
	spaced := in.sample(dialect{separator: blanks}, rows).rows
	if most(spaced, endsInPython) || most(spaced, endsInDecimalComma) {
		return blanks
	}
	var split [len(separators)]int
	for i := range split {
		t := in.sample(dialect{separator: separators[i]}, rows)
		split[i] = count(t.rows, func(r row) bool { return r.width > 1 })
		if separators[i] == blanks {
			break
		}
		if slices.ContainsFunc(t.rows[:min(len(t.rows), titleRows)], namesBothEnds) {
			return separators[i]
		}
		if separators[i] == '\t' && mixesBlanks(t.rows, spaced) {
			split[i] = 0
		}
	}
	best := slices.Max(split[:])
	if best == 0 {
		return blanks
	}
	return separators[slices.IndexFunc(split[:], func(n int) bool { return 2*n >= best })]
}

func endsInPython(r row) bool {
	return strings.HasPrefix(r.cell(2), "{") && strings.HasSuffix(r.cells[len(r.cells)-1], "}")
}

// endsInDecimalComma reports whether a row that was cut at blanks is like "a b 0,5" or "0,5 0,1".
func endsInDecimalComma(r row) bool {
	return len(r.cells) > 1 && isNumber(r.cells[len(r.cells)-1]) && allCells(r.cells, func(cell string) bool {
		return isNumber(cell) || !strings.ContainsAny(cell, ",;|")
	}) && slices.ContainsFunc(r.cells, func(cell string) bool { return strings.Contains(cell, ",") })
}

// mixesBlanks reports whether spaces part cells as tabs do, given the rows as cut by tabs and by both.
func mixesBlanks(tabbed, spaced []row) bool {
	spacedNumbers := func(r row) bool {
		return slices.ContainsFunc(r.cells, func(cell string) bool {
			return strings.Contains(cell, " ") && allCells(strings.Fields(cell), isNumber)
		})
	}
	if slices.ContainsFunc(tabbed, spacedNumbers) && most(spaced, func(r row) bool { return allCells(r.cells, isNumber) }) {
		return true
	}
	return len(spaced) > 0 && every(spaced, func(r row) bool { return r.width == spaced[0].width }) &&
		slices.ContainsFunc(tabbed, func(r row) bool { return r.width == 1 })
}

// describe says how the table is spelled.
func (d *dialect) describe() []string {
	names := []string{"tabs", "semicolons", "commas", "bars", "spaces"}
	name := quote(string(d.separator))
	if at := strings.IndexByte(separators, d.separator); at >= 0 {
		name = names[at]
	}
	if d.decimalComma {
		return []string{"separated by " + name, "decimal commas"}
	}
	return []string{"separated by " + name}
}
