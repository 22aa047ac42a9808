package study

import (
	"context"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/coterie/coterie/host/formats"
)

// writeTrials writes trials.csv: a row for each trial that has run, in the manifest's order.
func (p *Plan) writeTrials(ctx context.Context, w io.Writer, l *ledger, s *Summary) error {
	names := slices.Concat([]string{"method", "repeat"}, s.pointNames(s.Varied), []string{"status", "trial_seed", "message"})
	// A varied path such as "sign" keeps the name that it shares with a measure.
	measures := slices.DeleteFunc(measuresOf(s.Rows), func(name string) bool { return slices.Contains(names, name) })
	out := csv.NewWriter(w)
	if err := out.Write(safeCells(slices.Concat(names[:len(names)-1], measures, []string{"message"}))); err != nil {
		return err
	}
	var fields []string
	for first := 0; first < len(s.Rows); first += len(s.Methods) {
		point := safeCells(s.pointTexts(s.Rows[first].Point))
		if err := p.eachRepeat(ctx, l, first, len(s.Methods), func(repeat int, records []record) error {
			for method, r := range records {
				if r.Status == "" {
					continue
				}
				fields = append(fields[:0], formats.SafeCell(s.Methods[method]), strconv.Itoa(repeat))
				fields = append(append(fields, point...), r.Status, strconv.FormatUint(p.jobs[p.jobOf[first+method]].seed(repeat), 10))
				for _, name := range measures {
					fields = append(fields, fieldOf(r.Values[name]))
				}
				if err := out.Write(append(fields, formats.SafeCell(strings.Join(strings.Fields(r.Message), " ")))); err != nil {
					return err
				}
			}
			return nil
		}); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func fieldOf(value any) string {
	switch value := value.(type) {
	case bool:
		return strconv.FormatBool(value)
	case float64:
		if value == math.Trunc(value) && math.Abs(value) < 1<<53 {
			return strconv.FormatInt(int64(value), 10)
		}
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return ""
}

func safeCells(texts []string) []string {
	for i, text := range texts {
		texts[i] = formats.SafeCell(text)
	}
	return texts
}

// pointNames heads the columns of a point, with these names for the varied paths.
func (s *Summary) pointNames(varied []string) []string {
	return s.pointTexts(Point{Dataset: "dataset", Case: "case", Texts: varied})
}

func (s *Summary) pointTexts(p Point) (texts []string) {
	if len(s.Datasets) > 0 {
		texts = append(texts, p.Dataset)
	}
	if len(s.Cases) > 0 {
		texts = append(texts, p.Case)
	}
	return append(texts, p.Texts...)
}
