// Package layerweights is the transform layer-weights.
package layerweights

import (
	"context"
	"math"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/derived"
	"github.com/coterie/coterie/solvers/refine"
)

// Component declares the transform.
func Component() framework.Component {
	return framework.NewTransform("layer-weights",
		"Learn a signed weight for each layer and edge size, so that all of them point one way in W.", transform)
}

func transform(ctx context.Context, in framework.TransformInput, _ framework.NoParams) (*framework.Network, error) {
	weights, err := learn(ctx, in)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(weights, func(w refine.Weight) bool { return w.Weight != 0 }) {
		in.Note("No layer or edge size tells communities apart, so the weights are left as they are.")
		return in.Network, nil
	}
	in.Record("layer_weights", weights)
	in.Choose("sign", 1)
	return weigh(in.Network, weights), nil
}

func learn(ctx context.Context, in framework.TransformInput) ([]refine.Weight, error) {
	if in.Labels != nil {
		return refine.Weights(in.Network, in.Labels)
	}
	result, err := refine.Search{K: in.K, Sign: in.Sign, Seed: in.Seed, Deadline: in.Deadline}.Partition(ctx, derived.Of(in.Network).Network)
	if err != nil {
		return nil, err
	}
	return result.Weights, nil
}

// weigh multiplies each edge by its learned weight, in units of its layer's mean magnitude.
func weigh(n *framework.Network, weights []refine.Weight) *framework.Network {
	learned := map[[2]int]float64{}
	for _, w := range weights {
		learned[[2]int{w.Layer - 1, w.Size}] = w.Weight
	}
	weighed := &framework.Network{Nodes: n.Nodes, Layers: slices.Clone(n.Layers)}
	for i := range n.Layers {
		layer := &n.Layers[i]
		var mean float64
		for e := range layer.Edges() {
			mean += math.Abs(layer.Weight(e)) / float64(layer.Edges())
		}
		products := make([]float64, layer.Edges())
		size, factor := -1, 0.0
		for e := range products {
			if len(layer.Edge(e)) != size {
				size = len(layer.Edge(e))
				factor = learned[[2]int{i, size}]
			}
			products[e] = layer.Weight(e) / mean * factor
		}
		weighed.Layers[i].Weights = products
	}
	return weighed
}
