// Package blockmodel is the partitioner blockmodel.
package blockmodel

import (
	"context"
	"fmt"
	"strings"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/derived"
	"github.com/coterie/coterie/solvers/refine"
)

// Component declares the partitioner.
func Component() framework.Component {
	return framework.NewPartitioner("blockmodel",
		"Fit a block model, choosing k, the sign and a weight for each layer and edge size.", partition)
}

func partition(ctx context.Context, in framework.PartitionInput, _ framework.NoParams) (framework.Labels, error) {
	starts, view := 0, derived.Of(in.Network)
	search := refine.Search{K: in.K, Sign: in.Sign, Seed: in.Seed, Deadline: in.Deadline, Layout: &view.Layout, Observe: func(start string, k int, evidence float64) {
		starts++
		in.Progress("starts", starts, 0)
		in.Log("%s: %d communities, evidence %.1f", start, k, evidence)
	}}
	if !in.KFixed {
		search.K = 0
	}
	result, err := search.Partition(ctx, view.Network)
	if err != nil {
		return nil, err
	}
	if !in.KFixed {
		in.Choose("k", max(1, result.K))
	}
	if result.K < 2 {
		return make(framework.Labels, in.Network.Nodes), nil
	}
	if in.Sign == 0 {
		in.Choose("sign", result.Sign)
	}
	in.Note("%s", describe(result, in.KFixed))
	return view.Labels(result.Labels), nil
}

// describe says in a line what was chosen.
func describe(result *refine.Result, given bool) string {
	verb, where := "Chose", "within"
	if given {
		verb = "Fitted"
	}
	if result.Sign < 0 {
		where = "between"
	}
	return fmt.Sprintf("%s k = %d with sign %d (edges lie %s communities)%s.", verb, result.K, result.Sign, where, describeWeights(result.Weights))
}

// listed is the most weights that fit in the line.
const listed = 5

func describeWeights(weights []refine.Weight) string {
	if len(weights) < 2 {
		return ""
	}
	var words []string
	var positive, negative int
	for _, w := range weights {
		if w.Weight > 0 {
			positive++
		} else if w.Weight < 0 {
			negative++
		}
		words = append(words, fmt.Sprintf("%+.2f for layer %d size %d", w.Weight, w.Layer, w.Size))
	}
	if len(words) > listed {
		return fmt.Sprintf(", and %d weights for layers and edge sizes, %d positive and %d negative", len(words), positive, negative)
	}
	return ", and weights " + strings.Join(words, ", ")
}
