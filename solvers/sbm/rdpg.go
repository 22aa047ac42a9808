package sbm

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

// A DotProduct is a generalised random dot product graph (Rubin-Delanchy, Cape,
// Tang and Priebe, 2022). An edge has probability Density times the inner
// product of its ends' positions, cut to lie from 0 to 1.
type DotProduct struct {
	// Positions has a row for each node, in any order.
	Positions *network.Points
	// Negative is how many of the last coordinates count against an edge.
	Negative int
	Density  float64
	Directed bool
}

// DotProduct samples m, and gives the row of Positions that each node took. Its
// time is that of the graph in which all positions point the same way.
func (s Sampler) DotProduct(ctx context.Context, m DotProduct) (*network.Network, []int32, error) {
	nodes, split := m.Positions.Rows, m.Positions.Dim-m.Negative
	if m.Negative < 0 || split < 1 {
		return nil, nil, network.Refuse("%d of %d coordinates are negative; leave at least one positive", m.Negative, m.Positions.Dim)
	}
	rows := s.shuffled(nodes)
	position := func(node int32) []float64 { return m.Positions.Row(int(rows[node])) }
	g := &graph{directed: m.Directed, reach: make([]float64, nodes), affinity: func(i, j int32) float64 {
		x, y := position(i), position(j)
		return floats.Dot(x[:split], y[:split]) - floats.Dot(x[split:], y[split:])
	}}
	for node := range g.reach {
		g.reach[node] = floats.Norm(position(int32(node)), 2)
	}
	// A node at the origin has no edges.
	g.within(g.bands(slices.DeleteFunc(slices.Clone(rows), func(node int32) bool { return g.reach[node] == 0 })), m.Density)
	n, err := s.graph(ctx, nodes, g)
	return n, rows, err
}
