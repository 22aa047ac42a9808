// Package refine is the partitioner refine.
package refine

import (
	"context"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/derived"
	"github.com/coterie/coterie/solvers/refine"
)

type params struct {
	Sweeps int `default:"100" min:"1" help:"most sweeps over the nodes"`
}

// Component declares the partitioner.
func Component() framework.Component {
	return framework.NewPartitioner("refine", "Move nodes to the community that makes their edges most likely.", partition).
		With(framework.NeedsLabels)
}

func partition(ctx context.Context, in framework.PartitionInput, p params) (framework.Labels, error) {
	if in.Labels == nil {
		return nil, framework.Refuse("there are no labels to refine; put a step that gives labels first, or use --init")
	}
	start, view := time.Now(), derived.Of(in.Network)
	refiner := refine.Refiner{Sweeps: p.Sweeps, Seed: in.Seed, Deadline: in.Deadline, Layout: &view.Layout, Observe: func(sweep int, objective float64) {
		in.Progress("sweeps", sweep, 0)
		in.Trace(framework.Iterate{Iteration: sweep, Seconds: time.Since(start).Seconds(), Objective: objective})
	}}
	result, err := refiner.Refine(ctx, view.Network, view.Renumber(in.Labels))
	if err != nil {
		return nil, err
	}
	if result.K > 1 {
		in.Record("evidence", result.Evidence)
		in.Record("layer_weights", result.Weights)
	}
	return view.Labels(result.Labels), nil
}
