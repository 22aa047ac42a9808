// Package pairwise holds what the built-in dissimilarities share.
package pairwise

import (
	"context"
	"slices"

	"github.com/coterie/coterie/embeddings/align"
	"github.com/coterie/coterie/embeddings/twosample"
	"github.com/coterie/coterie/framework"
)

// Params are the parameters of every test.
type Params struct {
	Dim       framework.Auto[int] `min:"1" help:"least number of dimensions to compare; auto takes those above each pair's noise"`
	Resamples framework.Auto[int] `min:"0" max:"1e8" help:"resamples for each pair, raised if too few to reject; 0 leaves out p-values"`
}

// Options binds the parameters to a call.
func (p Params) Options(call framework.Call) twosample.Options {
	o := twosample.Options{Dim: p.Dim.Value, Resamples: p.Resamples.Value, Seed: call.Seed}
	if p.Resamples.Given && p.Resamples.Value == 0 {
		o.Resamples = twosample.NoPValues
	}
	o.Progress = func(done, total int) { call.Progress("comparing pairs", done, total) }
	return o
}

// UnmatchedParams are the parameters of the tests whose nodes do not correspond.
type UnmatchedParams struct {
	Params
	Align          string `default:"rotation" choices:"rotation,signs,median" help:"maps to search: all orthogonal ones, all flips, or the flips that match medians"`
	SizeCorrection bool   `default:"true" help:"make the larger network's points as noisy as the smaller's, and allow for small blocks lost by chance"`
	ExactUpTo      int    `default:"5000" min:"1" help:"most nodes in a pair for the exact statistic; beyond it time is linear"`
}

// Test binds the parameters to a call.
func (p UnmatchedParams) Test(call framework.Call, statistic twosample.Statistic) twosample.Unmatched {
	return twosample.Unmatched{
		Options: p.Options(call), Statistic: statistic, Align: align.Method(p.Align),
		Uncorrected: !p.SizeCorrection, ExactUpTo: p.ExactUpTo,
	}
}

// A Test compares samples pair by pair.
type Test interface {
	Compare(context.Context, []twosample.Sample) (*twosample.Result, error)
}

// Run answers a call with a test. It records the most dimensions that any pair
// was compared in as "compared_dim", and the resamples taken as "resamples".
func Run(ctx context.Context, in framework.DissimilarityInput, test Test) (*framework.Dissimilarities, error) {
	samples := make([]twosample.Sample, len(in.Samples))
	for i, s := range in.Samples {
		samples[i] = twosample.Sample(s)
	}
	result, err := test.Compare(ctx, samples)
	if err != nil {
		return nil, err
	}
	for _, note := range result.Notes {
		in.Note("%s", note)
	}
	in.Record("compared_dim", slices.Max(result.Dims))
	in.Record("resamples", result.Resamples)
	return &result.Dissimilarities, nil
}
