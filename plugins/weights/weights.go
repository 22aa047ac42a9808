// Package weights is the transform weights.
package weights

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

type params struct {
	Scheme string `default:"raw" choices:"raw,binary,log,ranks,power,size" help:"w itself, 1, log2(1 + w), its rank in its layer, a power that evens out its tail (both scaled to mean 1), or w / (nodes in the edge - 1)"`
}

// Component declares the transform.
func Component() framework.Component {
	return framework.NewTransform("weights", "Reweigh the edges. Each keeps its sign.", reweigh)
}

func reweigh(ctx context.Context, in framework.TransformInput, p params) (*framework.Network, error) {
	return in.Network.Reweighed(func(l *framework.Layer) ([]float64, bool) { return reweighed(l, in.Network.Nodes, p.Scheme) }), ctx.Err()
}

// reweighed relies on every scheme but size leaving a layer of ones as it is.
func reweighed(layer *framework.Layer, nodes int, scheme string) (weights []float64, changed bool) {
	switch {
	case scheme == "size" && layer.Size != 2:
		return layer.SharedWeights(), true
	case scheme == "size", scheme == "raw", len(layer.Weights) == 0:
		return nil, false
	case scheme == "log":
		return mapped(layer, func(_ int, w float64) float64 { return math.Log1p(w) / math.Ln2 }), true
	case scheme == "power":
		return power(layer, nodes), true
	case scheme == "ranks":
		return ranks(layer), true
	case layer.WeightRange().Least > 0:
		return nil, true
	}
	return mapped(layer, func(int, float64) float64 { return 1 }), true
}

// mapped applies a function to the magnitude of each weight but 0.
func mapped(layer *framework.Layer, magnitude func(e int, w float64) float64) []float64 {
	weights := make([]float64, layer.Edges())
	parallel.For(len(weights), 1<<15, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			if w := layer.Weight(e); w != 0 {
				weights[e] = math.Copysign(magnitude(e, math.Abs(w)), w)
			}
		}
	})
	return weights
}

func power(layer *framework.Layer, nodes int) []float64 {
	temper := layer.Temper(nodes, network.EvenAsRanks)
	weights := mapped(layer, func(_ int, w float64) float64 { return temper.Apply(w) })
	floats.Scale(float64(len(weights))/max(floats.Norm(weights, 1), 1e-300), weights)
	return weights
}

// ranks gives tied magnitudes the mean of their ranks.
func ranks(layer *framework.Layer) []float64 {
	// The bits of magnitudes sort as they do.
	keys, edges := network.SortedKeys(layer.Edges(), func(e int) uint64 { return math.Float64bits(layer.Weights[e]) << 1 })
	zeros, _ := slices.BinarySearch(keys, 1)
	weights := parallel.Make[float64](len(keys))
	for lo, hi := zeros, zeros; lo < len(keys); lo = hi {
		for hi < len(keys) && keys[hi] == keys[lo] {
			hi++
		}
		for _, e := range edges[lo:hi] {
			weights[e] = float64(lo+1+hi-2*zeros) / float64(len(keys)-zeros+1)
		}
	}
	return mapped(layer, func(e int, _ float64) float64 { return weights[e] })
}
