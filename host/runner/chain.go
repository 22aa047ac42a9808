package runner

import (
	"context"
	"math"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/score"
	"github.com/coterie/coterie/host/stability"
)

func describeData(data *pipeline.Dataset, r *result.Result) {
	r.Data, r.Truth, r.Manifest.Data.Digests = data.Data, data.Truth, data.Digests
	if len(data.Digests) == 0 {
		r.Manifest.Data.Digests = nil
	}
	r.Nodes, r.Edges, r.Layers = data.Network.Nodes, data.Network.Edges(), len(data.Network.Layers)
	r.Notes, r.Steps = slices.Clone(data.Notes), slices.Clone(data.Steps)
	xi, hasXi := framework.Number(r.Fact("xi"))
	information, hasInformation := framework.Number(r.Fact("information"))
	if hasXi && hasInformation {
		r.Model = &result.Model{Xi: xi, Information: information}
	}
}

// runChain runs the manifest's pipeline once on the whole network.
func runChain(ctx context.Context, method *pipeline.Runner, m *manifest.Manifest, data *pipeline.Dataset, r *result.Result) (err error) {
	start := pipeline.State{Network: data.Network, Labels: data.Init}
	if count := len(data.Init.Sizes()); count > 1 {
		start.Goal = framework.Goal{K: count, KFixed: true}
	}
	if start.Goal, err = method.Goal(start.Goal, m.K, m.Sign); err != nil {
		return err
	}
	state, err := method.Chain(ctx, m.Pipeline, start, m.Seed)
	if err != nil {
		return err
	}
	r.Labels, r.Points, r.Sign = state.Labels, state.Points, state.Goal.Sign
	r.Steps = append(r.Steps, state.Steps...)
	if r.Points != nil {
		r.Dim = r.Points.Dim
	}
	if state.Relaxed != nil {
		r.Relaxation = describeRelaxation(state.Relaxed, r.Labels)
	}
	switch {
	case r.Labels != nil && r.Relaxation != nil && m.KeepIsolated:
		r.Task = result.Solved
	case r.Labels != nil:
		r.Task = result.Partitioned
	case r.Points != nil:
		r.Task = result.Embedded
		return nil
	default:
		r.Task = result.Generated
		return nil
	}
	// Where the optimum is unique, the balance of the communities does place a node with no edge.
	if !m.KeepIsolated && (r.Relaxation == nil || !r.Certified) {
		r.Labels = pipeline.WithoutIsolated(data.Network, r.Labels)
	}
	if m.Stability > 0 {
		return stability.Measure(ctx, method, m, start, r)
	}
	return nil
}

func describeRelaxation(x *pipeline.Relaxed, labels network.Labels) *result.Relaxation {
	described := &result.Relaxation{
		Problem: x.Problem.Kind, Objective: x.Objective, Status: x.Status, Proof: x.Proof, Rank: x.Factor.Dim,
		Converged: x.Status == network.Converged && x.Verified, Certified: x.Certifies(labels),
	}
	if !math.IsInf(x.Bound, 0) {
		described.Bound, described.Gap, described.Verified = &x.Bound, &x.Gap, x.Verified
	}
	return described
}

// scoreLabels describes the labels, and scores them against each truth.
func scoreLabels(r *result.Result) {
	if r.Labels == nil {
		return
	}
	sizes, quality := r.Labels.Sizes(), score.Of(r.Data.Network, r.Labels)
	r.Partition = &result.Partition{
		Communities: len(sizes), Unassigned: len(r.Labels), Sizes: sizes[:min(len(sizes), result.MaxSizes)],
		Modularity: quality.Modularity, Conductance: quality.Conductance, Cut: quality.Cut,
	}
	for _, size := range sizes {
		r.Unassigned -= size
	}
	// A generator's further truths are its motifs and lower levels, which these labels are not.
	truths := r.Truth
	if r.Manifest.Data.Generate != nil && len(r.Manifest.Data.Truth) == 0 {
		truths = truths[:min(1, len(truths))]
	}
	for _, truth := range truths {
		r.Truths = append(r.Truths, result.TruthScore{Name: truth.Name, Agreement: score.Against(r.Labels, truth.Labels)})
	}
	if len(truths) > 0 {
		r.Agreement = &r.Truths[0].Agreement
	}
	if len(truths) < 2 {
		r.Truths = nil
	}
}
