package network

import (
	"math"
	"slices"
)

// leastFill is the share of its pairs from which a weighted layer is a table.
const leastFill = 0.25

// Tailless reports whether a layer among so many nodes is a table whose largest weights are typical, and one for each node or more.
// Strong correlations are such: they are uneven only for having many entries near 0, and a power would raise that noise against the modules.
func (l *Layer) Tailless(nodes int) bool {
	if l.fill(nodes) < leastFill {
		return false
	}
	// Typical is the mean magnitude of an entry drawn in proportion to it.
	span, typical := l.WeightRange(), 0.0
	for _, weight := range l.Weights {
		typical += weight / span.Total * weight
	}
	return 4*typical > span.Largest() && 2*typical/span.Largest()*span.Total/span.Largest() > float64(nodes)
}

// Temper evens out the weights of a layer among so many nodes, unless it is tailless.
func (l *Layer) Temper(nodes int, evenness float64) Temper {
	if l.Tailless(nodes) {
		evenness = 0
	}
	return NewTemper(l.Weights, nodes, evenness)
}

// Lifted is the canonical network n with each layer that is a table of measurements, such as correlations, evened out and then
// shifted so that its least entry is just above 0. Their zero is only a point on the scale, where methods for counts take it to mean no edge.
// Such a layer joins at least three quarters of the pairs of its nodes, and has a negative weight or none below half the mean.
// It returns n itself if there is none.
func (n *Network) Lifted() *Network {
	return n.replacing(func(l *Layer) (Layer, bool) { return l.lifted(n.Nodes) })
}

// Tabular reports whether every layer has weights on a quarter or more of the pairs of its nodes.
func (n *Network) Tabular() bool {
	return len(n.Layers) > 0 && !slices.ContainsFunc(n.Layers, func(l Layer) bool { return l.fill(n.Nodes) < leastFill })
}

// Ranked reports whether k groups, with these densities between them, have a core: one that is denser within
// than towards any other, while each of those is denser towards it than within.
func Ranked(k int, density func(c, d int) float64) bool {
	for core := range k {
		ranked := true
		for c := range k {
			ranked = ranked && density(core, core) >= density(core, c) && density(core, c) >= density(c, c)
		}
		if ranked {
			return true
		}
	}
	return false
}

// fill is the share of all pairs of nodes that a weighted layer of pairs joins, and 0 for any other layer.
// Nodes without an edge in it do not count, unless they are most of so many.
func (l *Layer) fill(nodes int) float64 {
	if l.Size != 2 || l.Weights == nil || float64(l.Edges()) < l.pairsOf(nodes/2)/4 {
		return 0
	}
	return float64(l.Edges()) / max(1, l.pairsOf(len(l.joined(nodes))))
}

func (l *Layer) pairsOf(nodes int) float64 {
	if l.Directed {
		return float64(nodes) * float64(nodes-1)
	}
	return float64(nodes) * float64(nodes-1) / 2
}

// joined lists the nodes that have an edge in the layer.
func (l *Layer) joined(nodes int) (list []int32) {
	for node, isolated := range (&Network{Nodes: nodes, Layers: []Layer{*l}}).Isolated() {
		if !isolated {
			list = append(list, int32(node))
		}
	}
	return list
}

func (l *Layer) lifted(nodes int) (Layer, bool) {
	fill := l.fill(nodes)
	if fill < 0.75 {
		return Layer{}, false
	}
	span := l.WeightRange()
	if span.Least > 0 && (fill < 1 || span.Least < span.Total/float64(l.Edges())/2) {
		return Layer{}, false
	}
	entries := l.evenRows(nodes)
	ends := rangeOf(entries)
	if ends.Least == ends.Most {
		return Layer{}, false
	}
	// The least entries stay edges, or a node that has no others would be lost.
	least := ends.Least - (ends.Most-ends.Least)/100
	joined, next := l.joined(nodes), 0
	pairs := int(l.pairsOf(len(joined)))
	out := Layer{Name: l.Name, Size: 2, Directed: l.Directed, Members: make([]int32, 0, 2*pairs), Weights: make([]float64, 0, pairs)}
	for i, from := range joined {
		others := joined
		if !l.Directed {
			others = joined[i:]
		}
		for _, to := range others {
			entry := 0.0
			if next < len(entries) && l.Members[2*next] == from && l.Members[2*next+1] == to {
				entry, next = entries[next], next+1
			}
			if from != to {
				out.Members, out.Weights = append(out.Members, from, to), append(out.Weights, entry-least)
			}
		}
	}
	return out, true
}

// evenRows is the weights, tempered, after each has been divided by the mean magnitudes in its row and its column.
// So covariances become much like correlations, whose noise is the same everywhere.
func (l *Layer) evenRows(nodes int) []float64 {
	largest, sums, counts := l.WeightRange().Largest(), make([]float64, nodes), make([]float64, nodes)
	for at, node := range l.Members {
		sums[node], counts[node] = sums[node]+math.Abs(l.Weights[at/2])/largest, counts[node]+1
	}
	even := *l
	even.Weights = make([]float64, len(l.Weights))
	for e, weight := range l.Weights {
		from, to := l.Members[2*e], l.Members[2*e+1]
		even.Weights[e] = weight / largest / max(1e-100, sums[from]/counts[from]) / max(1e-100, sums[to]/counts[to])
	}
	temper := even.Temper(nodes, EvenAsCounts)
	for e, weight := range even.Weights {
		even.Weights[e] = math.Copysign(temper.Apply(weight), weight)
	}
	return even.Weights
}
