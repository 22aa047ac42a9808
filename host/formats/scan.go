package formats

import (
	"bytes"
	"unicode/utf8"
)

// blanks is the separator that stands for any run of spaces and tabs.
const blanks = ' '

// A dialect is how a table is spelled.
type dialect struct {
	separator byte
	// indent is the number of empty columns before the table.
	indent int
	// hashtags says that names may start with # or %, so that a comment needs a space after its mark.
	hashtags bool
	// decimalComma says that numbers are known to be written like 1,5.
	decimalComma bool
	// ours says that the file starts with a directive, and so may list isolated nodes.
	ours bool
}

// isolatedMark starts the comments in which our own lists keep nodes without edges.
const isolatedMark = "# isolated "

// A scanner cuts text into rows of cells, passing over comments and blank rows.
type scanner struct {
	dialect
	text []byte
	at   int
	// lines counts the line ends that have been passed.
	lines int

	// The current row starts at offset start, on this line. Its cells stop at the last
	// that is not empty, and width counts them all.
	start, line, width int
	cells              [][]byte
	isolated           bool

	// comment is the last comment, without its mark.
	comment []byte
	// tight counts the comments with no space after their mark.
	tight int
	// unclosed says that the text ended inside the quotes of the row at start.
	unclosed bool
	crowded  bool
}

func isBlank(c byte) bool   { return c == ' ' || c == '\t' }
func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// next moves to the next row. After the last, err says whether the text was sound.
func (s *scanner) next() bool {
	for s.at < len(s.text) {
		s.start, s.line, s.cells = s.at, s.lines+1, s.cells[:0]
		s.skipBlanks()
		s.isolated = s.ours && bytes.HasPrefix(s.text[s.at:], []byte(isolatedMark))
		if s.isolated {
			s.at += len(isolatedMark)
		}
		if s.atComment() {
			s.skipComment()
		} else if !s.cutRow() {
			return false
		}
		s.endLine()
		for i := 0; i < s.indent && len(s.cells) > 0 && len(s.cells[0]) == 0; i++ {
			s.cells = append(s.cells[:0], s.cells[1:]...)
		}
		s.width = len(s.cells)
		for len(s.cells) > 0 && len(s.cells[len(s.cells)-1]) == 0 {
			s.cells = s.cells[:len(s.cells)-1]
		}
		if len(s.cells) > 0 {
			return true
		}
	}
	return false
}

func (s *scanner) err() error {
	switch {
	case s.unclosed:
		return faultAt(s.line, "a quote is never closed; is the file cut off?")
	case s.crowded:
		return faultAt(s.line, "the row has more than the limit of %d cells", maxCells)
	}
	return nil
}

// cell is empty past the end of the row, and for column -1.
func (s *scanner) cell(column int) []byte {
	if uint(column) < uint(len(s.cells)) {
		return s.cells[column]
	}
	return nil
}

func (s *scanner) skipBlanks() {
	for s.at < len(s.text) && isBlank(s.text[s.at]) && (s.separator != '\t' || s.text[s.at] == ' ') {
		s.at++
	}
}

func (s *scanner) atLineEnd() bool { return s.at == len(s.text) || isLineEnd(s.text[s.at]) }

// fence starts the lines around a table that was copied from Markdown.
const fence = "```"

func (s *scanner) atComment() bool {
	if s.at == len(s.text) {
		return false
	}
	c := s.text[s.at]
	return (c == '#' || c == '%') && (!s.hashtags || s.loneMark()) || c == fence[0] && bytes.HasPrefix(s.text[s.at:], []byte(fence))
}

func (s *scanner) loneMark() bool {
	return s.at+1 == len(s.text) || s.text[s.at+1] == ' ' || isLineEnd(s.text[s.at+1])
}

func (s *scanner) skipComment() {
	if !s.loneMark() && s.text[s.at+1] != s.text[s.at] {
		s.tight++
	}
	from := s.at + 1
	for !s.atLineEnd() {
		s.at++
	}
	s.comment = s.text[from:s.at]
}

func (s *scanner) endLine() {
	if s.at == len(s.text) {
		return
	}
	if s.at++; s.text[s.at-1] == '\r' && s.at < len(s.text) && s.text[s.at] == '\n' {
		s.at++
	}
	s.lines++
}

// cutRow gathers the cells up to the end of the line.
func (s *scanner) cutRow() bool {
	for len(s.cells) < maxCells {
		if s.separator == blanks && s.atLineEnd() {
			return true
		}
		if s.separator == blanks && s.text[s.at] == '#' && s.loneMark() {
			s.skipComment()
			return true
		}
		if s.at == len(s.text) || s.text[s.at] != '"' || !s.cutQuoted() {
			s.cutPlain()
		}
		if s.unclosed || s.atLineEnd() {
			return !s.unclosed
		}
		if s.separator != blanks {
			s.at++
		}
		s.skipBlanks()
	}
	s.crowded = true
	return false
}

func (s *scanner) cutPlain() {
	text, end, separator := s.text, s.at, s.separator
	for ; end < len(text); end++ {
		if c := text[end]; c == separator || c <= '\r' && (isLineEnd(c) || c == '\t' && separator == blanks) {
			break
		}
	}
	from := s.at
	s.at = end
	for end > from && isBlank(text[end-1]) {
		end--
	}
	s.cells = append(s.cells, text[from:end])
}

// cutQuoted takes a cell in quotes. It reports false for one that only starts
// with a quotation, such as `"Doc" Holliday`.
func (s *scanner) cutQuoted() bool {
	from, end, doubled := s.at, s.at+1, false
	for {
		n := bytes.IndexByte(s.text[end:], '"')
		if n < 0 {
			s.unclosed = true
			return true
		}
		if end += n + 1; end == len(s.text) || s.text[end] != '"' {
			break
		}
		end, doubled = end+1, true
	}
	s.at = end
	s.skipBlanks()
	if !s.atLineEnd() && s.text[s.at] != s.separator && (s.separator != blanks || s.at == end) {
		s.at = from
		return false
	}
	cell := s.text[from+1 : end-1]
	s.lines += bytes.Count(cell, []byte{'\n'})
	if doubled {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	s.cells = append(s.cells, cell)
	return true
}

const notUTF8 = "the text is not UTF-8; save the file as UTF-8"

func checkUTF8(text []byte) error {
	if utf8.Valid(text) {
		return nil
	}
	line := 1
	for row := range bytes.Lines(text) {
		if !utf8.Valid(row) {
			break
		}
		line++
	}
	return faultAt(line, notUTF8)
}

// scanAll is a scanner over the whole text.
func (in *input) scanAll(d dialect) (*scanner, error) {
	text, err := in.allText()
	if err != nil {
		return nil, err
	}
	return &scanner{dialect: d, text: text}, checkUTF8(text)
}
