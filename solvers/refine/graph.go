package refine

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A graph is a model's attracting channels added into one. Its nodes may stand
// for groups of the model's.
type graph struct {
	rows
	// volumes has each node's degree, and inner the part of it that stays within the node.
	volumes, inner []float64
	volume         float64
	contracted     bool
	// source is the model whose rows these are, or nil.
	source *model
}

// flatten adds up the channels whose bond is positive, in proportion to it.
func (m *model) flatten(bonds []float64) *graph {
	factors := make([]float64, len(bonds))
	for i, bond := range bonds {
		if bond > 0 {
			factors[i] = bond / slices.Max(bonds)
		}
	}
	m = m.only(factors)
	g := &graph{rows: m.rows, source: m, volumes: make([]float64, m.nodes()), inner: make([]float64, m.nodes())}
	scaled := slices.ContainsFunc(factors, func(f float64) bool { return f != 0 && f != 1 })
	if scaled {
		g.weights = parallel.Make[float32](len(m.others))
	}
	g.volume = parallel.Sum(m.nodes(), nodeGrain, func(lo, hi int) (sum float64) {
		for node := int32(lo); node < int32(hi); node++ {
			for at, r := range m.spans(node) {
				factor := factors[r.channel]
				g.volumes[node] += factor * r.degree * float64(m.channels[r.channel].size-1)
				for e := at; scaled && e < at+int64(r.length); e++ {
					g.weights[e] = float32(factor * m.weight(e))
				}
			}
			sum += g.volumes[node]
		}
		return sum
	})
	return g
}

// contract is the graph of the k communities.
func (g *graph) contract(labels network.Labels, k int) *graph {
	first, members := groupBy(labels, k)
	coarse := &graph{volumes: make([]float64, k), inner: make([]float64, k), volume: g.volume, contracted: true}
	coarse.offsets = make([]int64, k+1)
	grain := parallel.Chunks(k, 1+len(g.others)>>16)
	pieces := make([]rows, parallel.Chunks(k, max(1, grain)))
	scratch := newScratch(len(pieces))
	parallel.Each(len(pieces), func(worker, task int) {
		lo, hi, l := task*grain, min(k, (task+1)*grain), scratch.of(worker, k)
		most := 0
		for _, node := range members[first[lo]:first[hi]] {
			most += len(g.neighbours(node))
		}
		most = min(most, (hi-lo)*k)
		piece := rows{others: make([]int32, 0, most), weights: make([]float32, 0, most)}
		for r := lo; r < hi; r++ {
			nodes, volume, inner := members[first[r]:first[r+1]], 0.0, 0.0
			l.survey(&g.rows, nodes, labels, nil, func(i int, around []int32) {
				l.addAll(around, g.weightsOf(nodes[i]))
				volume, inner = volume+g.volumes[nodes[i]], inner+g.inner[nodes[i]]
			})
			coarse.volumes[r], coarse.inner[r] = volume, inner+l.sums[r]
			for _, other := range l.touched {
				if int(other) != r {
					piece.others, piece.weights = append(piece.others, other), append(piece.weights, float32(l.sums[other]))
					coarse.offsets[r+1]++
				}
			}
			l.clear()
		}
		pieces[task] = piece
	})
	accumulate(coarse.offsets)
	coarse.others, coarse.weights = parallel.Make[int32](int(coarse.offsets[k])), parallel.Make[float32](int(coarse.offsets[k]))
	parallel.Each(len(pieces), func(_, task int) {
		copy(coarse.others[coarse.offsets[task*grain]:], pieces[task].others)
		copy(coarse.weights[coarse.offsets[task*grain]:], pieces[task].weights)
	})
	return coarse
}
