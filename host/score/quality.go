package score

import (
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// Quality holds the scores that need no truth, all taken on the similarity matrix W.
type Quality struct {
	// Modularity is Newman's. Edges of negative weight count against it, as in
	// Gómez, Jensen and Arenas (2009).
	Modularity float64 `json:"modularity"`
	// Conductance is the mean, over the communities that have an edge, of the weight
	// that leaves one over the smaller of its volume and the rest's, on absolute weights.
	Conductance float64 `json:"conductance"`
	// Cut is the weight of W between communities.
	Cut float64 `json:"cut"`
}

// Of scores labels on a canonical network, in one pass over its edges and
// without forming W. An unassigned node stands alone, and has no conductance.
func Of(n *network.Network, labels network.Labels) Quality {
	communities := span(labels)
	groups, alone := communities, slices.Clone(labels)
	for node, label := range labels {
		if label == network.Unassigned {
			alone[node] = int32(groups)
			groups++
		}
	}
	unit := weightUnit(n)
	flows := flowsOf(n, alone, groups, unit)
	var volume [2]float64
	for _, f := range flows {
		volume[positive] += f[positive].volume()
		volume[negative] += f[negative].volume()
	}
	total := volume[positive] + volume[negative]
	var q Quality
	measured := 0
	for group, f := range flows {
		for sign, factor := range [2]float64{positive: 1, negative: -1} {
			if own := f[sign].volume(); own > 0 {
				q.Modularity += factor * (f[sign][inside] - own*(own/volume[sign])) / total
				q.Cut += factor * f[sign][leaving] / 2
			}
		}
		if own := f[positive].volume() + f[negative].volume(); own > 0 && group < communities {
			measured++
			if cut := f[positive][leaving] + f[negative][leaving]; cut > 0 {
				q.Conductance += cut / max(cut, min(own, total-own))
			}
		}
	}
	q.Conductance /= float64(max(1, measured))
	q.Cut = max(-math.MaxFloat64, min(q.Cut*unit, math.MaxFloat64))
	return q
}

// weightUnit is a power of two near the largest weight. Sums in that unit
// cannot overflow, and round as they would without it.
func weightUnit(n *network.Network) float64 {
	_, exponent := math.Frexp(n.LargestWeight())
	return math.Ldexp(1, exponent-1)
}

// A flow sums the rows of W of one group, within it and beyond it.
type flow [2]float64

const leaving, inside = 0, 1

func (f flow) volume() float64 { return f[inside] + f[leaving] }

// A signedFlow keeps the edges of each sign apart.
type signedFlow [2]flow

const positive, negative = 0, 1

// flowsOf gives each task one slice of every layer and sums of its own. The
// number of tasks depends on the data alone, and keeps those sums smaller than the network.
func flowsOf(n *network.Network, labels network.Labels, groups int, unit float64) []signedFlow {
	parts := make([][]signedFlow, max(1, min(64, n.Incidences()/max(1<<16, 16*groups))))
	parallel.Each(len(parts), func(_, task int) {
		parts[task] = make([]signedFlow, groups)
		counts := make([]int32, groups)
		for i := range n.Layers {
			layer := &n.Layers[i]
			if lo, hi := layer.Edges()*task/len(parts), layer.Edges()*(task+1)/len(parts); layer.Size == 2 {
				addPairs(parts[task], labels, layer, lo, hi, unit)
			} else {
				addEdges(parts[task], counts, labels, layer, lo, hi, unit)
			}
		}
	})
	for _, part := range parts[1:] {
		for group := range part {
			for sign, f := range part[group] {
				parts[0][group][sign][inside] += f[inside]
				parts[0][group][sign][leaving] += f[leaving]
			}
		}
	}
	return parts[0]
}

// addPairs adds the pairs from lo up to hi, with no branch on their labels, which a processor could not foresee.
func addPairs(flows []signedFlow, labels network.Labels, layer *network.Layer, lo, hi int, unit float64) {
	for e, ends := lo, layer.Members[2*lo:2*hi]; len(ends) >= 2; e, ends = e+1, ends[2:] {
		a, b, weight := labels[ends[0]], labels[ends[1]], layer.Weight(e)/unit
		sign, place := math.Float64bits(weight)>>63, uint32((a^b)-1)>>31
		flows[a][sign][place] += math.Abs(weight)
		flows[b][sign][place] += math.Abs(weight)
	}
}

// addEdges is addPairs for edges of any size. It leaves counts as it finds them: all zero.
func addEdges(flows []signedFlow, counts []int32, labels network.Labels, layer *network.Layer, lo, hi int, unit float64) {
	for e := lo; e < hi; e++ {
		edge, weight := layer.Edge(e), layer.Weight(e)/unit
		sign, weight := math.Float64bits(weight)>>63, math.Abs(weight)
		for _, node := range edge {
			counts[labels[node]]++
		}
		for _, node := range edge {
			f, fellows := &flows[labels[node]][sign], counts[labels[node]]
			f[inside] += weight * float64(fellows-1)
			f[leaving] += weight * float64(int32(len(edge))-fellows)
		}
		for _, node := range edge {
			counts[labels[node]] = 0
		}
	}
}
