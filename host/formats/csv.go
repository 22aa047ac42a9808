package formats

import (
	"io"
	"runtime"
	"strconv"
	"strings"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// SafeCell keeps a spreadsheet from running text as a formula, by an apostrophe
// in front. Negative numbers are left alone. Text that would look escaped is
// escaped too, so that reading can undo it.
func SafeCell(text string) string {
	if formula(strings.TrimLeft(text, "'")) {
		return "'" + text
	}
	return text
}

func formula(text string) bool {
	if text != "" && (text[0] == '\t' || text[0] == '\r') {
		return true
	}
	text = strings.TrimLeft(text, " \n")
	if text == "" || strings.IndexByte("=+-@", text[0]) < 0 {
		return false
	}
	_, number := decimal(text)
	return !number || text[0] != '-'
}

// escapeLength is 1 for a cell that SafeCell escaped, and else 0.
func escapeLength(cell string) int {
	return int(flag(cell != "" && cell[0] == '\'' && formula(strings.TrimLeft(cell, "'"))))
}

// appendCell quotes text where a reader would otherwise split, trim or skip it.
func appendCell(to []byte, text string, separator byte) []byte {
	plain := text != "" && !isBlank(text[0]) && !isBlank(text[len(text)-1]) && text[0] != '#' && text[0] != '%' && !strings.HasPrefix(text, fence)
	for i := 0; plain && i < len(text); i++ {
		c := text[i]
		plain = c != separator && c != '"' && c != ';' && c >= ' '
	}
	if plain || text == "" && separator != blanks {
		return append(to, text...)
	}
	return append(append(append(to, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

func appendCSV(to []byte, text string) []byte { return appendCell(to, SafeCell(text), ',') }

// appendName writes a node's name as a cell, which is safe for spreadsheets unless blanks part the cells.
func (n Names) appendName(to []byte, node int, separator byte) []byte {
	switch {
	case n.text == nil:
		return strconv.AppendInt(to, int64(n.number(node)), 10)
	case separator == blanks:
		return appendCell(to, n.text[node], separator)
	}
	return appendCell(to, SafeCell(n.text[node]), separator)
}

// writeRows formats rows of about so many cells on all threads, and writes them in order after a header.
func writeRows(w io.Writer, header []byte, rows, cells int, format func(to []byte, row int) []byte) error {
	if _, err := w.Write(header); err != nil {
		return err
	}
	grain := max(1, min(1<<15/max(1, cells), rows/8+1<<10/max(1, cells)))
	texts := make([][]byte, 4*runtime.GOMAXPROCS(0))
	for first := 0; first < rows; first += grain * len(texts) {
		count := min(rows-first, grain*len(texts))
		parallel.For(count, grain, func(lo, hi int) {
			text := texts[lo/grain][:0]
			for row := first + lo; row < first+hi; row++ {
				text = append(format(text, row), '\n')
			}
			texts[lo/grain] = text
		})
		for _, text := range texts[:parallel.Chunks(count, grain)] {
			if _, err := w.Write(text); err != nil {
				return err
			}
		}
	}
	return nil
}

func csvHeader(first string, others []string) []byte {
	header := appendCSV(nil, first)
	for _, name := range others {
		header = appendCSV(append(header, ','), name)
	}
	return append(header, '\n')
}

// A Column is a label for each node.
type Column struct {
	Name   string
	Labels network.Labels
	// Classes is the text of each label; an unassigned node then has none. If it is
	// nil, the numbers are written.
	Classes []string
}

// WriteLabels writes a CSV table with a row for each node.
func WriteLabels(w io.Writer, names Names, columns ...Column) error {
	var heads []string
	for _, c := range columns {
		heads = append(heads, c.Name)
	}
	return writeRows(w, csvHeader("node", heads), names.Len(), 1+len(columns), func(to []byte, node int) []byte {
		to = names.appendName(to, node, ',')
		for _, c := range columns {
			to = append(to, ',')
			if label := c.Labels[node]; c.Classes == nil {
				to = strconv.AppendInt(to, int64(label), 10)
			} else if label != network.Unassigned {
				to = appendCSV(to, c.Classes[label])
			}
		}
		return to
	})
}

func appendNumbers(to []byte, values []float64) []byte {
	for _, value := range values {
		to = appendNumber(append(to, ','), value)
	}
	return to
}

// WritePoints writes a CSV table with a row for each node, and columns x1, x2
// and so on, or out1, ... and in1, ... for points with two halves.
func WritePoints(w io.Writer, names Names, p *network.Points) error {
	heads := make([]string, p.Dim)
	for j := range heads {
		switch half := p.Dim / 2; {
		case !p.Halves:
			heads[j] = "x" + strconv.Itoa(j+1)
		case j < half:
			heads[j] = "out" + strconv.Itoa(j+1)
		default:
			heads[j] = "in" + strconv.Itoa(j-half+1)
		}
	}
	return writeRows(w, csvHeader("node", heads), p.Rows, p.Dim, func(to []byte, node int) []byte {
		return appendNumbers(names.appendName(to, node, ','), p.Row(node))
	})
}

// WriteMatrix writes a square matrix, stored row after row, as CSV with names
// along the top and down the side.
func WriteMatrix(w io.Writer, names []string, values []float64) error {
	n := len(names)
	return writeRows(w, csvHeader("", names), n, n, func(to []byte, i int) []byte {
		return appendNumbers(appendCSV(to, names[i]), values[i*n:(i+1)*n])
	})
}
