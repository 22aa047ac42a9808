package network

import "slices"

// leastFill is the share of its pairs from which a weighted layer is a table.
const leastFill = 0.25

// Tabular reports whether every layer has weights on a quarter or more of the pairs of its nodes.
func (n *Network) Tabular() bool {
	return len(n.Layers) > 0 && !slices.ContainsFunc(n.Layers, func(l Layer) bool { return l.fill(n.Nodes) < leastFill })
}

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
