// Package lfr is the generator lfr.
package lfr

import (
	"context"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/sampling"
	"github.com/coterie/coterie/solvers/sbm"
)

type params struct {
	N              int     `default:"1000" min:"2" max:"2147483647" help:"nodes"`
	Mixing         float64 `default:"0.3" min:"0" max:"1" help:"share of each node's edges that leave its community"`
	Degree         float64 `default:"20" min:"1" help:"mean degree"`
	MaxDegree      int     `default:"50" min:"1" help:"largest degree"`
	DegreeExponent float64 `default:"2" min:"0" max:"20" help:"exponent of the power law of the degrees"`
	MinSize        int     `default:"20" min:"2" help:"smallest community"`
	MaxSize        int     `default:"100" min:"2" help:"largest community"`
	SizeExponent   float64 `default:"1" min:"0" max:"20" help:"exponent of the power law of the sizes"`
}

// Component declares the generator.
func Component() framework.Component {
	return framework.NewGenerator("lfr", "LFR benchmark: power laws for both degrees and community sizes.", generate)
}

func generate(ctx context.Context, in framework.GeneratorInput, p params) (framework.Model, error) {
	if p.Degree > float64(p.MaxDegree) || p.MaxDegree >= p.N {
		return framework.Model{}, framework.Refuse("max_degree is %d, but must be at least degree (%v) and below n (%d)", p.MaxDegree, p.Degree, p.N)
	}
	if p.MinSize > min(p.MaxSize, p.N) {
		return framework.Model{}, framework.Refuse("min_size is %d, but cannot exceed max_size (%d) or n (%d)", p.MinSize, p.MaxSize, p.N)
	}
	n, truth, err := sampling.Sampler(in).LFR(ctx, sbm.LFR{
		Nodes:   p.N,
		Degrees: sbm.PowerLawWithMean(p.DegreeExponent, p.Degree, float64(p.MaxDegree)),
		Sizes:   sbm.PowerLaw{Exponent: p.SizeExponent, Min: float64(p.MinSize), Max: float64(min(p.MaxSize, p.N))},
		Mixing:  p.Mixing,
	})
	if err != nil {
		return framework.Model{}, err
	}
	ends, between := n.Layers[0].Members, 0
	for e := 0; e < len(ends); e += 2 {
		if truth[ends[e]] != truth[ends[e+1]] {
			between++
		}
	}
	degree := float64(len(ends)) / float64(p.N)
	in.Record("mean_degree", degree)
	in.Record("mixing", float64(between)/float64(max(1, n.Edges())))
	if degree < 0.9*p.Degree {
		in.Note("The mean degree is %.1f and not %v: the communities cannot hold these degrees at this mixing.", degree, p.Degree)
	}
	return framework.Model{Network: n, Truth: []framework.Labelling{{Name: "community", Labels: truth}}}, nil
}
