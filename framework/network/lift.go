package network

import "math"

// Lifted is the canonical network n with each layer that is a table of measurements, such as correlations, evened out and then
// shifted so that its least entry is just above 0. Their zero is only a point on the scale, where methods for counts take it to mean no edge.
// Such a layer joins at least three quarters of the pairs of its nodes, and has a negative weight or none below half the mean.
// It returns n itself if there is none.
func (n *Network) Lifted() *Network {
	return n.replacing(func(l *Layer) (Layer, bool) { return l.lifted(n.Nodes) })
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
