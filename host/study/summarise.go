package study

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
)

// maxBaselines bounds the methods that all later ones are compared with.
const maxBaselines = 8

// describe is the summary without its trials.
func (p *Plan) describe() *Summary {
	s := &Summary{Version: Version, Release: result.Release(), Repeats: p.Repeats, Level: p.study.Level, Shown: p.study.Measures,
		Inputs: map[string]string{}, Components: p.components}
	list := func(names *[]string, name string) {
		if name != "" && !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
	}
	for _, cell := range p.study.Cells {
		list(&s.Datasets, cell.Dataset)
		list(&s.Cases, cell.Case)
		if !slices.Contains(s.Methods, cell.Method) {
			s.Methods = append(s.Methods, cell.Method)
		}
	}
	for _, setting := range p.study.Cells[0].Varied {
		s.Varied = append(s.Varied, setting.Path)
	}
	for path, file := range p.inputs {
		s.Inputs[path] = file.digest
	}
	return s
}

func pointOf(cell manifest.Cell) Point {
	point := Point{Dataset: cell.Dataset, Case: cell.Case}
	for _, setting := range cell.Varied {
		point.Values, point.Texts = append(point.Values, setting.Value), append(point.Texts, setting.Text)
	}
	return point
}

// eachRepeat visits the records of the methods at one point, whose cells start at first.
func (p *Plan) eachRepeat(ctx context.Context, l *ledger, first, methods int, visit func(repeat int, records []record) error) (err error) {
	records := make([]record, methods)
	for repeat := range p.Repeats {
		for method := range records {
			if records[method], err = l.record(p.jobOf[first+method], repeat); err != nil {
				return err
			}
			records[method].judge(p.study.Level)
		}
		if err := visit(repeat, records); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) summarise(ctx context.Context, l *ledger) (*Summary, error) {
	s := p.describe()
	for first := 0; first < len(p.study.Cells); first += len(s.Methods) {
		c := newContest(pointOf(p.study.Cells[first]), s.Methods)
		if err := p.eachRepeat(ctx, l, first, len(s.Methods), c.add); err != nil {
			return nil, err
		}
		s.Rows, s.Differences = append(s.Rows, c.finish()...), append(s.Differences, c.differences()...)
	}
	if len(s.Shown) == 0 {
		s.Shown = shownMeasures(s.Rows)
	}
	s.Counts = l.counts()
	s.Answer = s.Sentence()
	return s, nil
}

// A contest adds up the methods' trials at one point.
type contest struct {
	rows  []Row
	own   []tallies
	pairs []pair
}

type pair struct {
	method, baseline int
	tallies
}

func newContest(point Point, methods []string) *contest {
	c := &contest{}
	for method, name := range methods {
		c.rows, c.own = append(c.rows, Row{Point: point, Method: name}), append(c.own, tallies{})
		for baseline := range min(method, maxBaselines) {
			c.pairs = append(c.pairs, pair{method, baseline, tallies{}})
		}
	}
	return c
}

func (c *contest) add(_ int, records []record) error {
	for method, r := range records {
		if c.rows[method].add(r.Status, 1); c.rows[method].Message == "" {
			c.rows[method].Message = r.Message
		}
		for name, value := range r.Values {
			if x, rate, ok := numberOf(value); ok {
				c.own[method].add(name, x, rate)
			}
		}
	}
	for _, pair := range c.pairs {
		for _, name := range pairedMeasures() {
			x, _, hasX := numberOf(records[pair.method].Values[name])
			if y, _, hasY := numberOf(records[pair.baseline].Values[name]); hasX && hasY {
				pair.add(name, x-y, false)
			}
		}
	}
	return nil
}

func (c *contest) finish() []Row {
	for method := range c.rows {
		row, own := &c.rows[method], c.own[method]
		for _, name := range achievements() {
			for own[name].n > 0 && own[name].n < row.Trials-row.Missing {
				own.add(name, 0, true)
			}
		}
		row.Measures = own.estimates()
	}
	return c.rows
}

func (c *contest) differences() (all []Difference) {
	for _, pair := range c.pairs {
		row := c.rows[pair.method]
		all = append(all, Difference{row.Point, row.Method, c.rows[pair.baseline].Method, pair.estimates()})
	}
	return all
}

// Sentence says what became of the trials.
func (c Counts) Sentence() string {
	text := fmt.Sprintf("%s of %s gave an answer", result.Grouped(c.OK), result.Count(c.Trials, "trial"))
	if others := c.others(); others != "" {
		text += "; " + others
	}
	return text + "."
}

// others lists the trials without an answer.
func (c Counts) others() string {
	var parts []string
	for _, part := range []struct {
		count int
		words string
	}{{c.Refused, "refused"}, {c.TimedOut, "timed out"}, {c.Failed, "failed"}, {c.Missing, "to run"}} {
		if part.count > 0 {
			parts = append(parts, result.Grouped(part.count)+" "+part.words)
		}
	}
	return strings.Join(parts, ", ")
}
