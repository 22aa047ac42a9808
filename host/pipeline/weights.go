package pipeline

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A weight above spike times the root mean square length of a row bends the eigenvectors towards its own two nodes.
const spike = 0.7

// TemperAlike evens out the weights of networks that are to be compared, if they need it, and then has a note.
// Whether a network happens to hold a few heavy or large edges is chance, yet it moves all of its points, and a
// test would take that for a difference. Networks of one model stay so under one temper.
func TemperAlike(networks []*network.Network) (tempered []*network.Network, note string) {
	var notes []string
	if networks, note = temperHeavy(networks); note != "" {
		notes = append(notes, note)
	}
	if slices.ContainsFunc(networks, hasGiantEdge) {
		notes = append(notes, "Each hyperedge's weight was shared among its nodes, since a few large ones would pass for a difference.")
		networks = slices.Clone(networks)
		for i, n := range networks {
			networks[i] = n.Reweighed(func(l *network.Layer) ([]float64, bool) { return l.SharedWeights(), true })
		}
	}
	if notes == nil {
		return networks, ""
	}
	return networks, strings.Join(append(notes, "--weights raw keeps the weights."), " ")
}

// hasGiantEdge reports whether a layer of mixed sizes has an edge of over twice the mean size whose own eigenvalue, about its size, is a spike.
func hasGiantEdge(n *network.Network) bool {
	var largest int64
	for _, layer := range n.Layers {
		for e := 1; e < len(layer.Offsets); e++ {
			largest = max(largest, layer.Offsets[e]-layer.Offsets[e-1])
		}
	}
	if largest*int64(n.Edges()) <= 2*int64(n.Incidences()) {
		return false
	}
	_, perRow := sampleWeights(n)
	return float64(largest-1) > spike*math.Sqrt(perRow)
}

func temperHeavy(networks []*network.Network) (tempered []*network.Network, note string) {
	if !slices.ContainsFunc(networks, (*network.Network).Weighted) {
		return networks, ""
	}
	var pooled []float64
	var nodes float64
	uneven := false
	for _, n := range networks {
		weights, perRow := sampleWeights(n)
		share := float64(n.Nodes) * float64(len(weights)) / float64(max(1, n.Edges()))
		pooled, nodes = append(pooled, weights...), nodes+share
		uneven = uneven || isUneven(n, weights, perRow)
	}
	if !uneven {
		return networks, ""
	}
	t := network.NewTemper(pooled, int(nodes), network.EvenAsRanks)
	for _, n := range networks {
		tempered = append(tempered, temper(n, t))
	}
	return tempered, fmt.Sprintf("Weights were capped at %.4g and raised to the power %.2g, since a few heavy edges would pass for a difference.", t.Ceiling, t.Power)
}

// isUneven takes a sample of the network's weights, and the mean number of them in a row.
func isUneven(n *network.Network, weights []float64, perRow float64) bool {
	largest := n.LargestWeight()
	var squares float64
	for _, w := range weights {
		squares += w / largest * (w / largest)
	}
	squares /= float64(max(1, len(weights)))
	tailed := func(l network.Layer) bool { return !l.Tailless(n.Nodes) }
	return squares < 1 && (spike*spike*perRow*squares < 1 || network.NewTemper(weights, 0, network.EvenAsCounts).Power < 1 && slices.ContainsFunc(n.Layers, tailed))
}

// sampleWeights gives evenly spaced weights, and the mean number of weights in a row of the matrix.
func sampleWeights(n *network.Network) (weights []float64, perRow float64) {
	step := 1 + n.Edges()/20000
	for i := range n.Layers {
		layer := &n.Layers[i]
		for e := 0; e < layer.Edges(); e += step {
			size := float64(len(layer.Edge(e)))
			weights = append(weights, layer.Weight(e))
			if perRow += size * (size - 1); layer.Directed {
				perRow--
			}
		}
	}
	return weights, perRow * float64(step) / float64(n.Nodes)
}

func temper(n *network.Network, t network.Temper) *network.Network {
	top := math.Pow(t.Ceiling, t.Power)
	return n.Reweighed(func(layer *network.Layer) ([]float64, bool) {
		weights := parallel.Make[float64](layer.Edges())
		parallel.For(len(weights), 1<<14, func(lo, hi int) {
			for e := lo; e < hi; e++ {
				weights[e] = math.Copysign(top*t.Apply(layer.Weight(e)), layer.Weight(e))
			}
		})
		return weights, true
	})
}
