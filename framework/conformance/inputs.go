package conformance

import (
	"math/rand/v2"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
)

// An input is a network, from which a request of any role can be made.
type input struct {
	// what completes "on ..." in a failure.
	what    string
	network *framework.Network
	// k is the number of communities asked for, or 0 to choose it.
	k int
	// dim is the dimension of the points that come with the network.
	dim int
}

func source() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// planted has the even nodes in one community and the odd in another.
func planted(nodes int, within, between float64) *framework.Network {
	var ends []int32
	random := source()
	for i := range int32(nodes) {
		for j := range i {
			if random.Float64() < []float64{within, between}[(i+j)%2] {
				ends = append(ends, j, i)
			}
		}
	}
	return network.Graph(nodes, ends, nil).Canonical()
}

// weighted is a graph with weights drawn between two values.
func weighted(graph *framework.Network, least, most float64) *framework.Network {
	random, weights := source(), make([]float64, graph.Edges())
	for e := range weights {
		weights[e] = least + (most-least)*random.Float64()
	}
	return network.Graph(graph.Nodes, graph.Layers[0].Members, weights)
}

func ordinary() input {
	return input{"a graph of 40 nodes in two communities", planted(40, 0.7, 0.1), 2, 2}
}

// request asks the subject about the input, with all that its role and traits call for.
func (s Subject) request(in input) *framework.Request {
	r := &framework.Request{Params: s.Params, Seed: 7}
	switch s.Role {
	case framework.Generator:
		return r
	case framework.Dissimilarity:
		for seed := range uint64(3) {
			r.Samples = append(r.Samples, framework.Sample{Network: in.network, Points: points(in, seed)})
		}
		return r
	case framework.Relaxation:
		r.Kind, r.Tolerance = network.Bisection, network.DefaultTolerance
	}
	r.Network, r.Goal = in.network, framework.Goal{K: in.k, KFixed: in.k > 0, Sign: 1}
	if s.Role == framework.Clusterer || s.Has(framework.NeedsPoints) {
		r.Points = points(in, 0)
	}
	if s.Has(framework.NeedsLabels) {
		for node := range int32(in.network.Nodes) {
			r.Labels = append(r.Labels, node%2)
		}
	}
	if s.Has(framework.NeedsSimilarity) {
		r.Similarity = sparse(similarity(in.network))
	}
	return r
}

// points lie in two clouds, but for those of isolated nodes, which lie at the origin.
func points(in input, seed uint64) *framework.Points {
	random, p := rand.New(rand.NewPCG(seed, 3)), network.NewPoints(in.network.Nodes, in.dim)
	p.Values = slices.Repeat([]float64{1}, in.dim)
	for node, isolated := range in.network.Isolated() {
		if row := p.Row(node); !isolated {
			for i := range row {
				row[i] = 0.05 * random.NormFloat64()
			}
			row[0], row[1] = row[0]+0.6, row[1]+0.8*float64(node%2)-0.4
		}
	}
	return p
}

// similarity is W as its definition reads.
func similarity(n *framework.Network) [][]float64 {
	w := make([][]float64, n.Nodes)
	for i := range w {
		w[i] = make([]float64, n.Nodes)
	}
	for _, layer := range n.Layers {
		for e := range layer.Edges() {
			edge := layer.Edge(e)
			for a, i := range edge {
				for _, j := range edge[:a] {
					w[i][j] += layer.Weight(e)
					w[j][i] += layer.Weight(e)
				}
			}
		}
	}
	return w
}

func sparse(w [][]float64) *network.Matrix {
	m := &network.Matrix{Offsets: []int64{0}, Columns: []int32{}, Values: []float64{}}
	for _, row := range w {
		for j, value := range row {
			if value != 0 {
				m.Columns, m.Values = append(m.Columns, int32(j)), append(m.Values, value)
			}
		}
		m.Offsets = append(m.Offsets, int64(len(m.Columns)))
	}
	return m
}
