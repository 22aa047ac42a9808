// Package stability measures how far to trust labels, by running their
// pipeline again on resampled edges.
package stability

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/score"
)

// Measure reruns m's pipeline m.Stability times from the state start, and once
// without each of several layers. It adds the agreement with the result's labels
// to its Stability and Columns. It starts no rerun after the runner's deadline.
func Measure(ctx context.Context, runner *pipeline.Runner, m *manifest.Manifest, start pipeline.State, r *result.Result) error {
	t := &trial{runner: runner, steps: m.Pipeline, start: start, reference: r.Labels, total: m.Stability}
	layers := start.Network.Layers
	if len(layers) > 1 {
		t.total += len(layers)
	}
	measured, kept := &result.Stability{}, make([]int32, len(r.Labels))
	for i := 0; i < m.Stability && !t.late(); i++ {
		seed := parallel.Derive(m.Seed, "stability", i)
		labels, err := t.rerun(ctx, resample(start.Network, seed), seed)
		if err != nil {
			return fmt.Errorf("stability, rerun %d: %w", i+1, err)
		}
		measured.Reruns = append(measured.Reruns, t.agreement(labels))
		t.countKept(labels, kept)
	}
	for i := 0; i < len(layers) && len(layers) > 1 && !t.late(); i++ {
		rest := &network.Network{Nodes: start.Network.Nodes, Layers: slices.Concat(layers[:i], layers[i+1:])}
		labels, err := t.rerun(ctx, rest, m.Seed)
		if err != nil {
			return fmt.Errorf("stability, without layer %d: %w", i+1, err)
		}
		measured.WithoutLayer = append(measured.WithoutLayer, result.LayerAgreement{Layer: i + 1, Name: layers[i].Name, ARI: t.agreement(labels)})
	}
	if t.done < t.total {
		r.Notes = append(r.Notes, fmt.Sprintf("The timeout left time for %d of the %d reruns that measure stability.", t.done, t.total))
	}
	if len(measured.Reruns) > 0 {
		measured.Overall = stat.Mean(measured.Reruns, nil)
		r.Stability, r.Columns = measured, append(r.Columns, t.confidence(kept, measured))
	}
	return nil
}

// A trial is a pipeline, and the labels that it gave on the whole network.
type trial struct {
	runner      *pipeline.Runner
	steps       []manifest.Step
	start       pipeline.State
	reference   network.Labels
	done, total int
}

func (t *trial) late() bool {
	return !t.runner.Deadline.IsZero() && time.Now().After(t.runner.Deadline)
}

// rerun labels a part of the network. A part with no edge leaves all nodes unassigned.
func (t *trial) rerun(ctx context.Context, n *network.Network, seed uint64) (network.Labels, error) {
	t.runner.Progress("stability", "reruns", t.done, t.total)
	t.done++
	if n.Edges() == 0 {
		return slices.Repeat(network.Labels{network.Unassigned}, n.Nodes), nil
	}
	shared, release, err := t.runner.Caller.Share(n.Canonical())
	if err != nil {
		return nil, err
	}
	defer release()
	state := t.start
	state.Network = shared
	if state, err = t.runner.Chain(ctx, t.steps, state, seed); err != nil {
		return nil, err
	}
	return pipeline.WithoutIsolated(shared, state.Labels), nil
}

// agreement is the ARI on the nodes that both the reference and labels assign.
func (t *trial) agreement(labels network.Labels) float64 {
	common := slices.Clone(t.reference)
	for node, label := range labels {
		if label == network.Unassigned {
			common[node] = network.Unassigned
		}
	}
	return score.ARI(labels, common)
}

// countKept adds 1 for each node whose community in labels is the match of its own.
func (t *trial) countKept(labels network.Labels, kept []int32) {
	partners := score.Match(labels, t.reference)
	// A rerun that finds no structure confirms no community, not even the largest.
	if len(partners) < 2 && len(t.reference.Sizes()) > 1 {
		return
	}
	for node, label := range labels {
		if label != network.Unassigned && partners[label] == t.reference[node] {
			kept[node]++
		}
	}
}

// confidence is the column of each assigned node's share of the reruns. It also counts the doubtful.
func (t *trial) confidence(kept []int32, measured *result.Stability) formats.Column {
	reruns := len(measured.Reruns)
	column := formats.Column{Name: "confidence", Labels: kept}
	for count := range reruns + 1 {
		column.Classes = append(column.Classes, strconv.FormatFloat(float64(count)/float64(reruns), 'g', 4, 64))
	}
	for node, label := range t.reference {
		if label == network.Unassigned {
			kept[node] = network.Unassigned
		} else if 2*int(kept[node]) < reruns {
			measured.Doubtful++
		}
	}
	return column
}
