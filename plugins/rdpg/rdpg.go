// Package rdpg is the generator rdpg.
package rdpg

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/stat/distmv"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/plugins/internal/sampling"
	"github.com/coterie/coterie/solvers/sbm"
)

type params struct {
	N         int         `default:"500" min:"1" max:"2147483647" help:"nodes"`
	Positions [][]float64 `help:"latent positions, one for each community; unset, every node draws its own from dirichlet"`
	Shares    []float64   `help:"share of the nodes at each position; unset, they are equal"`
	Spread    float64     `default:"0" min:"0" max:"1" help:"standard deviation of normal noise on each node's coordinates"`
	Dirichlet []float64   `default:"[1, 1, 1]" help:"concentrations of the law of the positions on the simplex"`
	Negative  int         `default:"0" min:"0" help:"how many of the last coordinates count against an edge"`
	Density   float64     `default:"1" min:"0" help:"factor on every inner product; probabilities are then cut to lie from 0 to 1"`
	sampling.Edges
}

// Component declares the generator.
func Component() framework.Component {
	return framework.NewGenerator("rdpg", "Random dot product graph, with negative dimensions if wanted.", generate)
}

func generate(ctx context.Context, in framework.GeneratorInput, p params) (model framework.Model, err error) {
	sampler, dim := sampling.Sampler(in), len(p.Dirichlet)
	if len(p.Positions) > 0 {
		dim = len(p.Positions[0])
	}
	if err := p.check(dim); err != nil {
		return model, err
	}
	if err := sampler.Admit(p.N, float64(p.N)*float64(dim)); err != nil {
		return model, err
	}
	positions := network.NewPoints(p.N, dim)
	communities, err := p.place(in, positions)
	if err != nil {
		return model, err
	}
	n, rows, err := sampler.DotProduct(ctx, sbm.DotProduct{Positions: positions, Negative: p.Negative, Density: p.Density, Directed: p.Directed})
	if model.Network = n; err != nil {
		return model, err
	}
	if communities != nil {
		truth := make(framework.Labels, p.N)
		for node, row := range rows {
			truth[node] = communities[row]
		}
		model.Truth = []framework.Labelling{{Name: "community", Labels: truth}}
	}
	return model, p.Weigh(sampler, model)
}

func (p params) check(dim int) error {
	switch {
	case dim == 0 || slices.ContainsFunc(p.Positions, func(x []float64) bool { return len(x) != dim }):
		return framework.Refuse("positions need one number of coordinates, and at least 1")
	case p.Shares != nil && len(p.Shares) != len(p.Positions):
		return framework.Refuse("%d shares for %d positions; give one for each", len(p.Shares), len(p.Positions))
	case len(p.Positions) == 0 && slices.Min(p.Dirichlet) < 0.01:
		return framework.Refuse("dirichlet is %v, but concentrations must be at least 0.01", p.Dirichlet)
	}
	return nil
}

// place fills in the positions, and gives each row's community if there are any.
func (p params) place(in framework.GeneratorInput, positions *framework.Points) (communities framework.Labels, err error) {
	r := in.Rand()
	if len(p.Positions) == 0 {
		law := distmv.NewDirichlet(p.Dirichlet, r)
		for row := range p.N {
			law.Rand(positions.Row(row))
		}
	} else {
		if p.Shares == nil {
			p.Shares = slices.Repeat([]float64{1}, len(p.Positions))
		}
		sizes, err := sbm.Apportion(p.N, p.Shares)
		if err != nil {
			return nil, err
		}
		for community, size := range sizes {
			for range size {
				copy(positions.Row(len(communities)), p.Positions[community])
				communities = append(communities, int32(community))
			}
		}
	}
	for i := range positions.Coords {
		positions.Coords[i] += p.Spread * r.NormFloat64()
	}
	return communities, nil
}
