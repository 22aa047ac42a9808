// Package hierarchicalsbm is the generator hierarchical-sbm.
package hierarchicalsbm

import (
	"context"
	"math"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/sampling"
	"github.com/coterie/coterie/solvers/sbm"
)

type params struct {
	N         framework.Auto[int]     `min:"1" max:"2147483647" help:"nodes; the sizes are scaled to add up to it"`
	Subgraphs framework.Auto[int]     `min:"1" max:"1000000" help:"communities at the top level: 8, or as many as sizes or pattern has"`
	Motifs    framework.Auto[int]     `min:"1" help:"motifs in use: 3 of the 8 built in, or all of library"`
	Sizes     []float64               `help:"sizes of the subgraphs, repeated as needed; unset, 300, 600, 600, 600, 700, 600, 300, 400"`
	Pattern   []int                   `help:"motif of each subgraph, from 1, repeated as needed; unset, every motif in turn"`
	Between   float64                 `default:"0.01" min:"0" max:"1" help:"probability of an edge between subgraphs"`
	Depth     int                     `default:"2" min:"2" max:"8" help:"levels; each beyond 2 splits a subgraph of motif m in three, of motifs m, m and m+1"`
	Library   sbm.Library             `help:"motifs of your own, each {blocks, shares}, or {between, parts, shares} to nest earlier ones"`
	Density   float64                 `default:"1" min:"0" help:"factor on every probability"`
	Degree    framework.Auto[float64] `min:"0" help:"mean degree, which takes the place of density"`
	sampling.Edges
}

// backgroundDensity is the probability between the blocks of a typical built-in motif.
const backgroundDensity = 0.25

// Component declares the generator.
func Component() framework.Component {
	return framework.NewGenerator("hierarchical-sbm",
		"Hierarchical stochastic block model: subgraphs that repeat a few motifs, to any depth.", generate)
}

func generate(ctx context.Context, in framework.GeneratorInput, p params) (model framework.Model, err error) {
	library, nodes, err := p.layout()
	if err != nil {
		return model, err
	}
	sampler := sampling.Sampler(in)
	if err := sampler.Admit(nodes, 0); err != nil {
		return model, err
	}
	root, err := library.Block(nodes)
	if err != nil {
		return model, err
	}
	if degree := root.Degree(); p.Degree.Given && degree > 0 {
		p.Density = p.Degree.Value / degree
	}
	root = root.Scaled(p.Density)
	in.Record("expected_degree", root.Degree())
	if model.Network, model.Truth, err = sampler.Blockmodel(ctx, sbm.Blockmodel{Root: root, Directed: p.Directed}); err != nil {
		return model, err
	}
	return model, p.Weigh(sampler, model)
}

// layout gives a library whose last motif is the whole graph.
func (p params) layout() (library sbm.Library, nodes int, err error) {
	library, motifs := p.Library, len(p.Library)
	if motifs == 0 {
		library, motifs = sbm.StandardLibrary(), 3
	}
	for _, motif := range p.Pattern {
		motifs = max(motifs, motif)
	}
	if motifs = p.Motifs.Or(motifs); motifs > len(library) {
		return nil, 0, framework.Refuse("there is no motif %d among the %d; give your own in library", motifs, len(library))
	}
	library, below := library[:motifs], 0
	for level := p.Depth - 2; level > 0; level-- {
		// Densities rise by one factor from level to level.
		depth := float64(level) / float64(p.Depth-1)
		between := math.Pow(p.Between, 1-depth) * math.Pow(backgroundDensity, depth)
		for m := range motifs {
			library = append(library, sbm.Motif{Between: between, Parts: []int{below + m + 1, below + m + 1, below + (m+1)%motifs + 1}})
		}
		below += motifs
	}
	sizes, pattern, subgraphs := p.top(motifs)
	root, total := sbm.Motif{Between: p.Between}, 0.0
	for i := range subgraphs {
		size, motif := sizes[i%len(sizes)], pattern[i%len(pattern)]
		if motif < 1 || motif > motifs {
			return nil, 0, framework.Refuse("pattern has motif %d, but motifs are numbered from 1 to %d", motif, motifs)
		}
		root.Shares, root.Parts, total = append(root.Shares, size), append(root.Parts, below+motif), total+size
	}
	return append(library, root), p.N.Or(int(math.Round(min(total, 1<<53)))), nil
}

// top fills in what was left unset of the top level, from the paper's simulation.
func (p params) top(motifs int) (sizes []float64, pattern []int, subgraphs int) {
	sizes, pattern, subgraphs = p.Sizes, p.Pattern, max(len(p.Sizes), len(p.Pattern))
	if subgraphs == 0 {
		subgraphs = 8
	}
	if len(sizes) == 0 {
		for _, size := range []float64{300, 600, 600, 600, 700, 600, 300, 400} {
			sizes = append(sizes, size*math.Pow(3, float64(p.Depth-2)))
		}
	}
	if len(pattern) == 0 && motifs == 3 {
		pattern = []int{1, 2, 3, 1, 3, 3, 2, 1}
	} else if len(pattern) == 0 {
		for m := range motifs {
			pattern = append(pattern, m+1)
		}
	}
	return sizes, pattern, p.Subgraphs.Or(subgraphs)
}
