package network

import (
	"math"

	"github.com/coterie/coterie/framework/parallel"
)

// A WeightRange sums up the weights of a layer. For no edges it is zero.
type WeightRange struct {
	Least, Most float64
	// Total is the sum of the magnitudes.
	Total float64
}

// Largest is the largest magnitude.
func (r WeightRange) Largest() float64 { return max(-r.Least, r.Most) }

// WeightRange takes one pass over the weights, which must not be NaN.
func (l *Layer) WeightRange() WeightRange {
	if l.Weights == nil && l.Edges() > 0 {
		return WeightRange{1, 1, float64(l.Edges())}
	}
	return rangeOf(l.Weights)
}

func rangeOf(weights []float64) WeightRange {
	if len(weights) == 0 {
		return WeightRange{}
	}
	parts := make([]WeightRange, parallel.Chunks(len(weights), edgeGrain))
	parallel.For(len(weights), edgeGrain, func(lo, hi int) {
		least, most, total := weights[lo], weights[lo], 0.0
		for _, w := range weights[lo:hi] {
			// The built-in min and max, which look out for NaN, take several times as long.
			if w < least {
				least = w
			} else if w > most {
				most = w
			}
			total += math.Abs(w)
		}
		parts[lo/edgeGrain] = WeightRange{least, most, total}
	})
	r := parts[0]
	for _, part := range parts[1:] {
		r = WeightRange{min(r.Least, part.Least), max(r.Most, part.Most), r.Total + part.Total}
	}
	return r
}

// SharedWeights is each weight over one less than the size of its edge, so that an edge adds as much to a degree as a pair does.
func (l *Layer) SharedWeights() []float64 {
	weights := parallel.Make[float64](l.Edges())
	parallel.For(len(weights), edgeGrain, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			weights[e] = l.Weight(e) / float64(max(1, len(l.Edge(e))-1))
		}
	})
	return weights
}

// LargestWeight is the largest magnitude of a weight in any layer, or 0 without edges.
func (n *Network) LargestWeight() (largest float64) {
	for i := range n.Layers {
		largest = max(largest, n.Layers[i].WeightRange().Largest())
	}
	return largest
}
