package result

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/coterie/coterie/framework/network"
)

// A Line is one row of a printed summary.
type Line struct{ Name, Text string }

// Count writes a number and its noun, as in "1 motif" or "1,200 communities".
func Count(n int, noun string) string {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "y"); ok {
			noun = stem + "ie"
		}
		noun += "s"
	}
	return Grouped(n) + " " + noun
}

// Grouped writes a count with commas between the thousands.
func Grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}

// Conclude writes the Answer from the rest of the summary.
func (s *Summary) Conclude() {
	switch {
	case s.Task == Compared:
		s.Answer = s.comparisonAnswer()
	case s.Task == Nested:
		s.Answer = s.nestingAnswer()
	case s.Task == Generated:
		s.Answer = fmt.Sprintf("Generated %s and %s.", Count(s.Nodes, "node"), Count(s.Edges, "edge"))
	case s.Task == Embedded:
		s.Answer = fmt.Sprintf("Embedded %s in %s%s.", Count(s.Nodes, "node"), Count(s.Dim, "dimension"), s.assurance())
	case s.Communities <= 1 && s.Relaxation == nil:
		s.Answer = fmt.Sprintf("Found no community structure among %s: they form one community.", Count(s.Nodes, "node"))
	default:
		s.Answer = fmt.Sprintf("Found %s among %s%s.", Count(s.Communities, "community"), Count(s.Nodes, "node"), s.assurance())
	}
}

// assurance is the clause that says how sure an answer is.
func (s *Summary) assurance() string {
	var clause string
	switch r := s.Relaxation; {
	case r == nil && s.Partition != nil:
		clause = fmt.Sprintf(", with modularity %.2f", s.Modularity)
	case r == nil:
	case r.Certified:
		clause = fmt.Sprintf(", certified as the unique optimal %s", r.Problem)
	case r.Gap == nil:
		clause = "; the solver gave no bound"
	case !r.Verified:
		clause = fmt.Sprintf("; the solver claims a gap of %.1e, which is unverified", *r.Gap)
	case r.Converged:
		clause = fmt.Sprintf(", from a relaxation solved to a gap of %.1e", *r.Gap)
	case r.Status == network.Loose:
		clause = fmt.Sprintf(", from a relaxation whose bound leaves a gap of %.1e", *r.Gap)
	default:
		clause = fmt.Sprintf("; the solver stopped short (%s), at a gap of %.1e", r.Status, *r.Gap)
	}
	if s.Stability != nil {
		clause += fmt.Sprintf("; stability under resampling is %.2f", s.Overall)
	}
	return clause
}

// Lines are the figures to print under the answer.
func (r *Result) Lines() []Line {
	var lines []Line
	add := func(name, format string, args ...any) {
		lines = append(lines, Line{name, fmt.Sprintf(format, args...)})
	}
	if r.Task != Compared {
		add("network", "%s, %s, %s", Count(r.Nodes, "node"), Count(r.Edges, "edge"), Count(r.Layers, "layer"))
	}
	if r.Model != nil {
		add("model", "xi %.6g, information I %.6g", r.Xi, r.Information)
	}
	if x := r.Relaxation; x != nil {
		add("problem", "%s, sign %d, rank %d", x.Problem, r.Sign, x.Rank)
		add("objective", "%.10g", x.Objective)
		if x.Bound != nil && x.Verified {
			add("bound", "%.10g (gap %.1e, proof: %s)", *x.Bound, *x.Gap, x.Proof)
		} else if x.Bound != nil {
			add("bound", "%.10g (gap %.1e, unverified)", *x.Bound, *x.Gap)
		}
	}
	if p := r.Partition; p != nil {
		add("sizes", "%s", p.sizesText())
		add("quality", "modularity %.4f, conductance %.4f, cut %.10g", p.Modularity, p.Conductance, p.Cut)
	}
	truths := r.Truths
	if truths == nil && r.Agreement != nil {
		truths = []TruthScore{{"truth", *r.Agreement}}
	}
	for _, t := range truths {
		add(t.Name, "ARI %.4f, AMI %.4f, %s of %s labelled", t.ARI, t.AMI, Count(t.Errors, "error"), Grouped(t.Scored))
	}
	if r.Stability != nil {
		lines = append(lines, r.stabilityLines()...)
	}
	if r.Nesting != nil {
		lines = append(lines, r.nestingLines()...)
	}
	if r.Comparison != nil {
		lines = append(lines, r.comparisonLines()...)
	}
	add("time", "%.3f s", r.Seconds)
	return lines
}

func (p *Partition) sizesText() string {
	const shown = 12
	var words []string
	for _, size := range p.Sizes[:min(shown, len(p.Sizes))] {
		words = append(words, strconv.Itoa(size))
	}
	text := strings.Join(words, ", ")
	if p.Communities > shown {
		text += fmt.Sprintf(" and %s more", Grouped(p.Communities-shown))
	}
	if p.Unassigned > 0 {
		text += fmt.Sprintf("; %s unassigned", Count(p.Unassigned, "node"))
	}
	return text
}
