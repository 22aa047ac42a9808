// Package compare asks whether several networks share a structure.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

// detailed is how many networks have their own steps, notes and points in a result.
const detailed = 8

// A comparison is one run.
type comparison struct {
	*manifest.Compare
	method *pipeline.Runner
	seed   uint64
	out    *result.Result

	names    []string
	networks []*network.Network
	// groups is nil unless the networks were put in groups.
	groups network.Labels
}

// Run loads m's networks through loader and compares them through method. It
// sets the result's counts, Comparison, S, Steps and Notes. The manifest is a
// shallow copy that the result stores, and gains the inputs' digests.
func Run(ctx context.Context, loader, method *pipeline.Runner, m *manifest.Manifest, stdin io.Reader, out *result.Result) error {
	spec := *m.Compare
	spec.Networks, m.Compare = slices.Clone(spec.Networks), &spec
	c := &comparison{Compare: &spec, method: method, seed: m.Seed, out: out, names: namings(spec.Networks)[0]}
	out.Comparison = &result.Comparison{Test: spec.Test.Use}
	release, err := c.load(ctx, loader, stdin)
	defer release()
	if err != nil {
		return err
	}
	samples, sweep, err := c.embed(ctx)
	if err != nil {
		return err
	}
	if err := c.answer(ctx, samples); err != nil {
		return err
	}
	return c.repeat(ctx, samples, sweep)
}

func (c *comparison) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(c.out.Notes, text) {
		c.out.Notes = append(c.out.Notes, text)
	}
}

func (c *comparison) record(steps ...result.Step) {
	c.out.Steps = append(c.out.Steps, steps...)
	for _, step := range steps {
		for _, note := range step.Notes {
			c.note("%s", note)
		}
	}
}

// test runs the dissimilarity in so many dimensions, or in those it chooses for 0.
func (c *comparison) test(ctx context.Context, samples []framework.Sample, dim int) (*network.Dissimilarities, result.Step, error) {
	step := c.Test
	if dim > 0 {
		samples = slices.Clone(samples)
		for i := range samples {
			samples[i].Points = leading(samples[i].Points, dim)
		}
		if step.With["dim"] == framework.AutoWord {
			step = step.Set("dim", dim)
		}
	}
	response, record, err := c.method.Call(ctx, step, &framework.Request{Seed: parallel.Derive(c.seed, "compare", 0), Samples: samples})
	if err != nil {
		return nil, record, err
	}
	return response.Dissimilarities, record, nil
}

// answer runs the main test and describes it.
func (c *comparison) answer(ctx context.Context, samples []framework.Sample) error {
	d, record, err := c.test(ctx, samples, c.Dim)
	if err != nil {
		return err
	}
	c.record(record)
	out := c.out
	dim, _ := framework.Number(record.Facts["compared_dim"])
	resamples, _ := framework.Number(record.Facts["resamples"])
	given := cmp.Or(c.Dim, samples[0].Points.Width())
	out.Dim, out.Resamples = cmp.Or(int(dim), given), int(resamples)
	out.S, out.AllPairs = &result.NamedMatrix{Names: c.names, Values: d.S}, pairsOf(d)
	out.Pairs, out.Aligned = largest(out.AllPairs), aligned(samples[:min(detailed, len(samples))], d, given)
	if out.Finding, err = c.finding(ctx, d); err != nil || d.Count == 2 {
		return err
	}
	response, record, err := c.method.Call(ctx, c.Motifs, &framework.Request{Seed: parallel.Derive(c.seed, "motifs", 0), Dissimilarities: d})
	if err != nil {
		return err
	}
	c.record(record)
	for i, motif := range response.Labels.BySize() {
		out.Networks[i].Motif = new(int(motif))
	}
	return nil
}

// repeat runs the test at each dimension, and says when the verdict depends on it.
func (c *comparison) repeat(ctx context.Context, samples []framework.Sample, dims []int) error {
	differs := func(f result.Finding) bool {
		if f.PValue != nil {
			return *f.PValue <= result.TestLevel
		}
		return f.Differing != nil && *f.Differing > 0
	}
	for _, dim := range dims {
		finding := c.out.Finding
		if dim != c.Dim {
			d, _, err := c.test(ctx, samples, dim)
			if err == nil {
				finding, err = c.finding(ctx, d)
			}
			if err != nil {
				return fmt.Errorf("at dimension %d: %w", dim, err)
			}
		}
		c.out.ByDim = append(c.out.ByDim, result.DimFinding{Dim: dim, Finding: finding})
		if differs(finding) != differs(c.out.Finding) {
			c.note("The verdict changes with the dimension. Too few can hide a difference or cut between tied eigenvalues, and too many add noise.")
		}
	}
	return nil
}

// finding sums up S: for the groups if there are any, or else for the only pair.
func (c *comparison) finding(ctx context.Context, d *network.Dissimilarities) (f result.Finding, err error) {
	pairs := pairsOf(d)
	if c.groups != nil {
		f, err = separation(ctx, d.S, c.groups, c.seed)
	} else if only := pairs[0]; len(pairs) == 1 {
		f = result.Finding{PValue: only.PValue, Statistic: &only.Statistic, Effect: only.Effect}
	}
	if d.PValues == nil && d.Adjusted == nil && d.Critical == nil {
		return f, err
	}
	f.Differing = new(0)
	for _, p := range pairs {
		if p.Adjusted != nil && *p.Adjusted <= result.TestLevel || p.Adjusted == nil && p.Statistic > *p.Critical {
			*f.Differing++
		}
	}
	return f, err
}

// pairsOf lists the pairs. P-values that the test left unadjusted get Bonferroni's adjustment.
func pairsOf(d *network.Dissimilarities) []result.Pair {
	pairs := make([]result.Pair, 0, d.Count*(d.Count-1)/2)
	for i := range d.Count {
		for j := i + 1; j < d.Count; j++ {
			entry := func(matrix []float64) *float64 {
				if matrix == nil {
					return nil
				}
				return &matrix[i*d.Count+j]
			}
			p := result.Pair{First: i, Second: j, Statistic: *entry(d.S),
				Critical: entry(d.Critical), Effect: entry(d.Effects), PValue: entry(d.PValues), Adjusted: entry(d.Adjusted)}
			if p.Adjusted == nil && p.PValue != nil {
				p.Adjusted = new(min(1, *p.PValue*float64(cap(pairs))))
			}
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// largest is the pairs with the largest effects, or the largest statistics where there are none.
func largest(pairs []result.Pair) []result.Pair {
	size := func(p result.Pair) float64 { return *cmp.Or(p.Effect, &p.Statistic) }
	pairs = slices.SortedStableFunc(slices.Values(pairs), func(a, b result.Pair) int { return cmp.Compare(size(b), size(a)) })
	return pairs[:min(len(pairs), result.MaxPairs)]
}
