package pipeline

import (
	"fmt"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/result"
)

const (
	// A weight above spike times the root mean square length of a row bends the
	// eigenvectors towards its own two nodes. Weights are then capped at tame times that length.
	spike, tame = 0.7, 0.3
	// keptShare of each network's edges always keep their weights.
	keptShare = 0.95
)

// CapWeights limits the heaviest edges, alike in every network, and has a note if there are any. Whether a network
// happens to hold a few of them is chance, yet it moves all of its points, and the
// test would take that for a difference. Networks of one model stay so under one cap.
func CapWeights(networks []*network.Network) (capped []*network.Network, note string) {
	limit, floor := math.Inf(1), 0.0
	for _, n := range networks {
		weights, perRow := sampleWeights(n)
		if len(weights) == 0 {
			continue
		}
		floor = max(floor, weights[int(keptShare*float64(len(weights)))])
		length := func(limit float64) float64 {
			var squares float64
			for _, w := range weights {
				squares += min(w/limit, 1) * min(w/limit, 1)
			}
			return limit * math.Sqrt(perRow*squares/float64(len(weights)))
		}
		if own := heaviest(n); own > 0 && own > spike*length(own) {
			for range 30 {
				own = max(floor, min(own, tame*length(own)))
			}
			limit = min(limit, own)
		}
	}
	limit, count := max(limit, floor), 0
	capped = slices.Clone(networks)
	for i, n := range networks {
		if heaviest(n) > limit {
			capped[i] = cappedAt(n, limit, &count)
		}
	}
	if count == 0 {
		return capped, ""
	}
	return capped, fmt.Sprintf("Capped the weights of %s at %.4g, since a few heavy edges would pass for a difference. --weights raw keeps them; power or log may suit better.",
		result.Count(count, "edge"), limit)
}

// sampleWeights gives the sizes of evenly spaced weights that are not 0, rising, and the mean number of them in a row of the matrix.
func sampleWeights(n *network.Network) (weights []float64, perRow float64) {
	step := 1 + n.Edges()/20000
	for i := range n.Layers {
		layer := &n.Layers[i]
		for e := 0; e < layer.Edges(); e += step {
			if size := float64(len(layer.Edge(e))); layer.Weight(e) != 0 {
				weights = append(weights, math.Abs(layer.Weight(e)))
				if perRow += size * (size - 1); layer.Directed {
					perRow--
				}
			}
		}
	}
	slices.Sort(weights)
	return weights, perRow * float64(step) / float64(n.Nodes)
}

// heaviest is the largest size of a stated weight, or 0 for a network without any.
func heaviest(n *network.Network) (most float64) {
	for i := range n.Layers {
		if layer := &n.Layers[i]; layer.Weights != nil {
			most = max(most, layer.WeightRange().Largest())
		}
	}
	return most
}

// cappedAt is n with no weight larger than limit in size. It adds the number changed to count.
func cappedAt(n *network.Network, limit float64, count *int) *network.Network {
	capped := &network.Network{Nodes: n.Nodes, Layers: slices.Clone(n.Layers)}
	for i := range capped.Layers {
		weights := slices.Clone(capped.Layers[i].Weights)
		for e, w := range weights {
			if math.Abs(w) > limit {
				weights[e] = math.Copysign(limit, w)
				*count++
			}
		}
		capped.Layers[i].Weights = weights
	}
	return capped
}
