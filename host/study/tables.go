package study

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/coterie/coterie/host/result"
)

// A Table is plain text, ready to be escaped and laid out.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
}

// Tables gives the means, and the paired differences if there are any.
func (s *Summary) Tables() []Table {
	point := s.pointNames(shortNames(s.Varied))
	means := Table{Title: "Means with 95% confidence intervals", Header: slices.Concat(point, []string{"method", "trials"}, s.Shown)}
	if s.OK+s.Missing < s.Trials {
		means.Title += ", over the trials that gave an answer; the others count as not exact"
	}
	for _, row := range s.Rows {
		trials := result.Grouped(row.OK)
		if row.OK < row.Trials {
			trials += " (" + row.others() + ")"
		}
		means.Rows = append(means.Rows, slices.Concat(s.pointTexts(row.Point), []string{row.Method, trials}, texts(row.Measures, s.Shown)))
	}
	paired := slices.DeleteFunc(slices.Clone(s.Shown), func(name string) bool { return !slices.Contains(pairedMeasures(), name) })
	if len(s.Differences) == 0 || len(paired) == 0 {
		return []Table{means}
	}
	differences := Table{Title: "Paired differences, method less baseline, on the instances that both answered",
		Header: slices.Concat(point, []string{"method", "baseline", "pairs"}, paired)}
	for _, d := range s.Differences {
		if d.Baseline == s.Methods[0] {
			pairs := result.Grouped(d.Measures[seconds].N)
			differences.Rows = append(differences.Rows,
				slices.Concat(s.pointTexts(d.Point), []string{d.Method, d.Baseline, pairs}, texts(d.Measures, paired)))
		}
	}
	return []Table{means, differences}
}

// shortNames is the last part of each path, or the whole where two would be alike.
func shortNames(paths []string) []string {
	last := func(path string) string { return path[strings.LastIndex(path, ".")+1:] }
	names := slices.Clone(paths)
	for i, path := range paths {
		_, err := strconv.Atoi(last(path))
		if err != nil && !slices.ContainsFunc(paths, func(other string) bool { return other != path && last(other) == last(path) }) {
			names[i] = last(path)
		}
	}
	return names
}

func texts(measures map[string]Estimate, names []string) []string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = measures[name].String()
	}
	return all
}

// String shows the digits that the interval supports.
func (e Estimate) String() string {
	switch {
	case e.N == 0:
		return "-"
	case e.Rate:
		return fmt.Sprintf("%.3f (%.3f to %.3f)", e.Mean, e.Interval[0], e.Interval[1])
	case e.Interval == nil || e.Interval[1] == e.Mean:
		return fmt.Sprintf("%.6g", e.Mean)
	}
	half := e.Interval[1] - e.Mean
	decimals := max(0, 1-int(math.Floor(math.Log10(half))))
	if decimals > 7 || half > 1e9 {
		return fmt.Sprintf("%.6g ± %.1e", e.Mean, half)
	}
	return fmt.Sprintf("%.*f ± %.*f", decimals, e.Mean, decimals, half)
}

// escaped joins the cells, each passed through escape one character at a time.
func escaped(cells []string, separator string, escape func(rune) string) string {
	var line strings.Builder
	for i, cell := range cells {
		if i > 0 {
			line.WriteString(separator)
		}
		for _, r := range cell {
			if unicode.IsControl(r) {
				r = ' '
			}
			line.WriteString(escape(r))
		}
	}
	return line.String()
}

func markdownRune(r rune) string {
	if strings.ContainsRune("\\`*_[]<>|&~$!", r) {
		return `\` + string(r)
	}
	return string(r)
}

func latexRune(r rune) string {
	switch r {
	case '#', '$', '%', '&', '_', '{', '}':
		return `\` + string(r)
	case '[', ']', '*':
		// At the start of a row, these would be read as arguments of the line break.
		return "{" + string(r) + "}"
	case '<', '>', '|':
		return "$" + string(r) + "$"
	case '\\':
		return `\textbackslash{}`
	case '~':
		return `\textasciitilde{}`
	case '^':
		return `\textasciicircum{}`
	case '±':
		return `$\pm$`
	}
	return string(r)
}

func (s *Summary) writeMarkdown(w io.Writer) error {
	lines := []string{s.Answer}
	for _, t := range s.Tables() {
		lines = append(lines, "", t.Title+":", "", "| "+escaped(t.Header, " | ", markdownRune)+" |", "|"+strings.Repeat("---|", len(t.Header)))
		for _, row := range t.Rows {
			lines = append(lines, "| "+escaped(row, " | ", markdownRune)+" |")
		}
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}

// writeLaTeX writes tables that need no package.
func (s *Summary) writeLaTeX(w io.Writer) error {
	var lines []string
	for _, t := range s.Tables() {
		lines = append(lines, `\begin{table}`, `\centering`, `\caption{`+escaped([]string{t.Title}, "", latexRune)+`.}`,
			`\begin{tabular}{`+strings.Repeat("l", len(t.Header))+`}`, `\hline`, escaped(t.Header, " & ", latexRune)+` \\`, `\hline`)
		for _, row := range t.Rows {
			lines = append(lines, escaped(row, " & ", latexRune)+` \\`)
		}
		lines = append(lines, `\hline`, `\end{tabular}`, `\end{table}`)
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}
