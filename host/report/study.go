package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/study"
)

// Bounds on a study's page.
const (
	maxPanels = 6
	maxRows   = 2000
)

// StudyPage is the report of a study.
func StudyPage(s *study.Summary) result.File {
	return result.File{Name: PageFile, Write: studyPage(s).write}
}

// An axis is one thing that a study varies.
type axis struct {
	name   string
	levels []string
	// numbers has each level's value, or is nil when the levels are not all numbers.
	numbers []float64
	levelOf func(study.Row) string
}

func axesOf(s *study.Summary) []axis {
	var axes []axis
	add := func(name string, text func(study.Row) string, value func(study.Row) any) {
		a := axis{name: name, levelOf: text}
		for _, row := range s.Rows {
			if !slices.Contains(a.levels, text(row)) {
				a.levels = append(a.levels, text(row))
				if number, ok := framework.Number(value(row)); ok {
					a.numbers = append(a.numbers, number)
				}
			}
		}
		if len(a.numbers) < len(a.levels) {
			a.numbers = nil
		}
		if len(a.levels) > 1 {
			axes = append(axes, a)
		}
	}
	for i, path := range s.Varied {
		add(path[strings.LastIndex(path, ".with.")+1:], func(r study.Row) string { return r.Texts[i] }, func(r study.Row) any { return r.Values[i] })
	}
	noValue := func(study.Row) any { return nil }
	add("case", func(r study.Row) string { return r.Case }, noValue)
	add("data set", func(r study.Row) string { return r.Dataset }, noValue)
	for i := range axes {
		axes[i].name = strings.TrimPrefix(axes[i].name, "with.")
	}
	return axes
}

func (a axis) index(row study.Row) int { return slices.Index(a.levels, a.levelOf(row)) }

// A panel is the rows that agree on the axes that a figure does not show.
type panel struct {
	where string
	rows  []study.Row
}

// panelsOf splits rows by the axes. Of many panels it keeps a few, evenly spaced.
func panelsOf(rows []study.Row, axes []axis) []panel {
	var all, kept []panel
	index := map[string]int{}
	for _, row := range rows {
		where := ""
		for _, a := range axes {
			where += fmt.Sprintf(", %s %s", a.name, a.levelOf(row))
		}
		if _, seen := index[where]; !seen {
			index[where], all = len(all), append(all, panel{where: where})
		}
		all[index[where]].rows = append(all[index[where]].rows, row)
	}
	for _, at := range spread(len(all), maxPanels) {
		kept = append(kept, all[at])
	}
	return kept
}

func studyPage(s *study.Summary) *page {
	p := &page{Job: "study", Answer: s.Answer, Release: s.Release, Facts: []result.Line{
		{Name: "methods", Text: strings.Join(s.Methods, ", ")},
		{Name: "repeats", Text: result.Grouped(s.Repeats)},
	}}
	axes := axesOf(s)
	for _, a := range axes {
		p.Facts = append(p.Facts, result.Line{Name: a.name, Text: short(strings.Join(a.levels, ", "), 300)})
	}
	if len(s.Shown) > 0 {
		p.Answer, p.Figures = meansSentence(s, s.Shown[0])+s.Answer, studyFigures(s, axes, s.Shown[0])
	}
	for i := range p.Figures {
		p.Figures[i].name += "-" + strconv.Itoa(i+1)
	}
	for _, t := range s.Tables() {
		p.Tables = append(p.Tables, sortableTable(t))
	}
	return p
}

// meansSentence gives the first few methods' means over the points, with 95% margins.
func meansSentence(s *study.Summary, measure string) string {
	var words []string
	for _, method := range s.Methods[:min(len(s.Methods), 4)] {
		var points, sum, variance float64
		for _, row := range s.Rows {
			if e, ok := row.Measures[measure]; ok && row.Method == method {
				points, sum, variance = points+1, sum+e.Mean, variance+e.SD*e.SD/float64(e.N)
			}
		}
		if points > 0 {
			margin := strings.TrimSuffix(fmt.Sprintf("\u00a0±\u00a0%.2g", 1.96*math.Sqrt(variance)/points), "\u00a0±\u00a00")
			words = append(words, fmt.Sprintf("%s %.3g%s", short(method, 30), sum/points, margin))
		}
	}
	if words == nil {
		return ""
	}
	return fmt.Sprintf("Mean %s: %s. ", measureName(measure), strings.Join(words, ", "))
}

// sortableTable is one of a study's tables. A column whose cells start with numbers sorts by them.
func sortableTable(source study.Table) table {
	t := table{Title: source.Title, Head: source.Header}
	if len(source.Rows) > maxRows {
		t.Caption = fmt.Sprintf("The first %s of %s rows; summary.json has them all.", result.Grouped(maxRows), result.Grouped(len(source.Rows)))
	}
	for _, texts := range source.Rows[:min(len(source.Rows), maxRows)] {
		row := make([]cell, len(texts))
		for i, text := range texts {
			first, _, _ := strings.Cut(text, " ")
			_, err := strconv.ParseFloat(strings.TrimSuffix(first, "%"), 64)
			row[i] = cell{Text: short(text, 400), Number: err == nil}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
