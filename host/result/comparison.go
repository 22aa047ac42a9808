package result

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/coterie/coterie/host/formats"
)

// TestLevel is the level at which a comparison says that networks differ.
const TestLevel = 0.05

// MaxPairs bounds the pairs that result.json lists.
const MaxPairs = 100

// Comparison is a comparison's part of result.json.
type Comparison struct {
	Test string `json:"test"`
	// Resamples is the number for each pair, where a built-in test resampled.
	Resamples int               `json:"resamples,omitempty"`
	Networks  []ComparedNetwork `json:"networks"`
	// Groups names the groups that the networks were put in, if any.
	Groups []string `json:"groups,omitempty"`
	Finding
	// Pairs lists up to MaxPairs pairs, the largest effects first.
	Pairs []Pair `json:"pairs"`
	// ByDim repeats the test at fixed dimensions.
	ByDim []DimFinding `json:"by_dim,omitempty"`

	// AllPairs lists every pair, in the order of the networks. It goes into pairs.csv.
	AllPairs []Pair `json:"-"`
	// Aligned has, for each of the first networks, a few hundred of its points on
	// the two leading axes of the first network.
	Aligned [][][2]float64 `json:"-"`
}

// A Finding answers a comparison's question.
type Finding struct {
	// PValue, Statistic and Effect are those of the groups if there are any, or else
	// of the only pair. For groups the statistic is the share of S that lies between
	// them, and the effect is that share beyond chance.
	PValue    *float64 `json:"p_value,omitempty"`
	Statistic *float64 `json:"statistic,omitempty"`
	Effect    *float64 `json:"effect,omitempty"`
	// Differing counts the pairs whose adjusted p-value is at most TestLevel or,
	// without p-values, whose S exceeds its critical value.
	Differing *int `json:"differing,omitempty"`
}

// A DimFinding is the finding at one dimension.
type DimFinding struct {
	Dim int `json:"dim"`
	Finding
}

// A ComparedNetwork is one network of a comparison.
type ComparedNetwork struct {
	Name  string `json:"name"`
	Nodes int    `json:"nodes"`
	Edges int    `json:"edges"`
	Group string `json:"group,omitempty"`
	// Motif is shared by networks that differ by no more than chance. It is set for three or more.
	Motif *int `json:"motif,omitempty"`
}

// A Pair compares two networks, counted from 0. What the test does not give is nil.
type Pair struct {
	First     int      `json:"first"`
	Second    int      `json:"second"`
	Statistic float64  `json:"statistic"`
	Critical  *float64 `json:"critical,omitempty"`
	Effect    *float64 `json:"effect,omitempty"`
	PValue    *float64 `json:"p_value,omitempty"`
	Adjusted  *float64 `json:"adjusted,omitempty"`
}

// comparisonAnswer is a comparison's answer in a sentence.
func (s *Summary) comparisonAnswer() string {
	c, count := s.Comparison, len(s.Networks)
	const caution = "; that does not prove them alike."
	switch {
	case c.Groups != nil && *c.PValue <= TestLevel:
		return fmt.Sprintf("The %s of networks differ (%s).", Count(len(c.Groups), "group"), c.text())
	case c.Groups != nil:
		return fmt.Sprintf("Found no difference between the %s of networks (%s)%s", Count(len(c.Groups), "group"), c.text(), caution)
	case c.Differing == nil:
		return fmt.Sprintf("Measured how far apart %s are; %s gave no test.", Count(count, "network"), c.Test)
	case count == 2 && *c.Differing > 0:
		return fmt.Sprintf("The two networks differ (%s).", c.text())
	case count == 2:
		return fmt.Sprintf("Found no difference between the two networks (%s)%s", c.text(), caution)
	case *c.Differing == 0:
		return fmt.Sprintf("Found no difference among the %s%s", Count(count, "network"), caution)
	}
	return fmt.Sprintf("Among %s, found a difference in %s of %s.", Count(count, "network"), Grouped(*c.Differing), Count(count*(count-1)/2, "pair"))
}

// figures writes each value that is there in its layout, with commas between.
func figures(layouts []string, values ...*float64) string {
	var parts []string
	for i, value := range values {
		if value != nil {
			parts = append(parts, fmt.Sprintf(layouts[i], *value))
		}
	}
	return strings.Join(parts, ", ")
}

func (f Finding) text() string {
	if f.Statistic == nil && f.Differing != nil {
		return "a difference in " + Count(*f.Differing, "pair")
	}
	return figures([]string{"p = %.3g", "effect %.3f", "statistic %.4g"}, f.PValue, f.Effect, f.Statistic)
}

// comparisonLines are a comparison's lines of the printed summary.
func (r *Result) comparisonLines() (lines []Line) {
	const shown = 10
	c := r.Comparison
	for i, n := range c.Networks[:min(shown, len(c.Networks))] {
		text := fmt.Sprintf("%s: %s, %s", n.Name, Count(n.Nodes, "node"), Count(n.Edges, "edge"))
		if n.Group != "" {
			text += ", group " + n.Group
		}
		if n.Motif != nil {
			text += fmt.Sprintf(", motif %d", *n.Motif)
		}
		lines = append(lines, Line{fmt.Sprint("network ", i+1), text})
	}
	test := fmt.Sprintf("%s in up to %s", c.Test, Count(r.Dim, "dimension"))
	if len(c.Networks) == 2 {
		test = fmt.Sprintf("%s in %s", c.Test, Count(r.Dim, "dimension"))
	}
	if c.Resamples > 0 {
		test += ", " + Count(c.Resamples, "resample")
	}
	lines = append(lines, Line{"test", test})
	if len(c.Networks) > 2 {
		for _, p := range c.Pairs[:min(shown, len(c.Pairs))] {
			text := figures([]string{"adjusted p = %.3g", "effect %.3f", "statistic %.4g"}, p.Adjusted, p.Effect, &p.Statistic)
			lines = append(lines, Line{fmt.Sprintf("pair %d, %d", p.First+1, p.Second+1), text})
		}
	}
	if len(c.Networks)*(len(c.Networks)-1)/2 > shown {
		lines = append(lines, Line{"other pairs", "have smaller effects; see pairs.csv"})
	}
	for _, at := range c.ByDim {
		lines = append(lines, Line{fmt.Sprint("at dimension ", at.Dim), at.text()})
	}
	return lines
}

// writePairs writes pairs.csv.
func (c *Comparison) writePairs(w io.Writer) error {
	table := csv.NewWriter(w)
	_ = table.Write([]string{"first", "second", "statistic", "critical", "effect", "p_value", "adjusted"}) // Error reports a failure
	for _, p := range c.AllPairs {
		row := []string{formats.SafeCell(c.Networks[p.First].Name), formats.SafeCell(c.Networks[p.Second].Name)}
		for _, value := range []*float64{&p.Statistic, p.Critical, p.Effect, p.PValue, p.Adjusted} {
			if row = append(row, ""); value != nil {
				row[len(row)-1] = strconv.FormatFloat(*value, 'g', -1, 64)
			}
		}
		_ = table.Write(row)
	}
	table.Flush()
	return table.Error()
}
