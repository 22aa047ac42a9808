package refine

import (
	"maps"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// A kind is the edges of one layer and size class.
type kind struct{ layer, class int }

// withStars is n with each large edge of positive weight as a star: a new node, its centre, which is paired with each member.
// Stars go into further layers, and homes has the layer for each kind. The network is n itself if that has no such edge.
func withStars(n *network.Network) (starred *network.Network, homes map[kind]int) {
	starred, homes = &network.Network{Nodes: n.Nodes, Layers: slices.Clone(n.Layers)}, map[kind]int{}
	for i := range n.Layers {
		layer := &n.Layers[i]
		large := largeEdges(layer)
		if len(large) > 0 {
			starred.Layers[i] = layer.Only(func(e int) bool { return !isStar(layer, e) })
			starred.Layers[i].Canonicalize(n.Nodes)
		}
		for _, classes := range gathered(large, sizeClass(n.Nodes/4)) {
			stars := network.Layer{Size: 2}
			for _, class := range classes {
				homes[kind{i, class}] = len(starred.Layers)
				for _, e := range large[class] {
					addStar(&stars, int32(starred.Nodes), layer, e)
					starred.Nodes++
				}
			}
			capWeights(stars.Weights)
			starred.Layers = append(starred.Layers, stars)
		}
	}
	if len(homes) == 0 {
		return n, nil
	}
	return starred, homes
}

func isStar(layer *network.Layer, e int) bool {
	return len(layer.Edge(e)) > largestExact && layer.Weight(e) > 0
}

// largeEdges lists those that become stars by their size class.
func largeEdges(layer *network.Layer) map[int][]int {
	large := map[int][]int{}
	for e := 0; e < layer.Edges() && (layer.Size == 0 || layer.Size > largestExact); e++ {
		if class := sizeClass(len(layer.Edge(e))); isStar(layer, e) {
			large[class] = append(large[class], e)
		}
	}
	return large
}

// gathered sorts size classes into runs that share a channel. A channel's own degrees explain away what a few stars show,
// so a class with few joins its neighbours. Those beyond the class dense stay apart: they have used up the hubs,
// and beside smaller edges their surplus of weak nodes would pass for a community.
func gathered(edges map[int][]int, dense int) (runs [][]int) {
	const few, widest = 64, 3
	count := 0
	for _, class := range slices.Sorted(maps.Keys(edges)) {
		if last := len(runs) - 1; last < 0 || min(count, len(edges[class])) >= few || class-runs[last][0] >= widest || class > dense {
			runs, count = append(runs, nil), 0
		}
		runs[len(runs)-1], count = append(runs[len(runs)-1], class), count+len(edges[class])
	}
	return runs
}

func addStar(stars *network.Layer, centre int32, from *network.Layer, e int) {
	for _, member := range from.Edge(e) {
		if stars.Members = append(stars.Members, member, centre); from.Weights != nil {
			stars.Weights = append(stars.Weights, from.Weights[e])
		}
	}
}

// capWeights lowers the heaviest tenth of some weights to the next. One heavy star would pay for a community of its own.
func capWeights(weights []float64) {
	if weights == nil {
		return
	}
	ceiling := slices.Sorted(slices.Values(weights))[(len(weights)-1)*9/10]
	for i, weight := range weights {
		weights[i] = min(weight, ceiling)
	}
}
