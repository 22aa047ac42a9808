// Package sbm is the generator sbm.
package sbm

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/sampling"
	"github.com/coterie/coterie/solvers/sbm"
)

type params struct {
	N         framework.Auto[int]     `min:"1" max:"2147483647" help:"nodes: 1000, or the sum of sizes"`
	K         framework.Auto[int]     `min:"1" max:"10000000" help:"communities: 2, or as many as sizes or blocks has; 1 gives an Erdős–Rényi graph"`
	Sizes     []float64               `help:"sizes of the communities, or their shares of n; unset, they are equal"`
	Degree    framework.Auto[float64] `min:"0" help:"mean degree, or out-degree: 20, or what the probabilities give, which it otherwise scales"`
	Mixing    float64                 `default:"0.2" min:"0" max:"1" help:"share of the edges that lie between communities"`
	Within    framework.Auto[float64] `min:"0" max:"1" help:"probability of an edge within a community, in place of mixing"`
	Between   framework.Auto[float64] `min:"0" max:"1" help:"probability of an edge between communities, in place of mixing"`
	Blocks    [][]float64             `help:"matrix of edge probabilities, in place of mixing"`
	Exponent  float64                 `default:"0" min:"0" max:"20" help:"exponent of a power law for the expected degrees; 0 leaves them uncorrected"`
	MaxDegree framework.Auto[float64] `min:"0" help:"where that power law ends: the square root of n times the mean degree"`
	sampling.Edges
}

const defaultNodes, defaultDegree = 1000, 20

// Component declares the generator.
func Component() framework.Component {
	return framework.NewGenerator("sbm", "Stochastic block model, optionally degree-corrected, directed or weighted.", generate)
}

func generate(ctx context.Context, in framework.GeneratorInput, p params) (model framework.Model, err error) {
	sizes, err := p.sizes()
	if err != nil {
		return model, err
	}
	m := sbm.Blockmodel{Directed: p.Directed}
	if m.Root, err = p.root(sizes); err != nil {
		return model, err
	}
	degree := m.Root.Degree()
	if p.Exponent > 0 && degree > 0 {
		largest := p.MaxDegree.Or(math.Sqrt(float64(m.Root.Size) * degree))
		if largest < degree {
			return model, framework.Refuse("max_degree %.4g is below the mean degree %.4g; raise it", largest, degree)
		}
		m.Propensity = sbm.PowerLawWithMean(p.Exponent, degree, min(largest, float64(m.Root.Size)))
	}
	in.Record("expected_degree", degree)
	sampler := sampling.Sampler(in)
	if model.Network, model.Truth, err = sampler.Blockmodel(ctx, m); err != nil {
		return model, err
	}
	return model, p.Weigh(sampler, model)
}

func (p params) sizes() ([]int, error) {
	k, nodes, shares := p.K.Or(cmp.Or(len(p.Sizes), len(p.Blocks), 2)), defaultNodes, p.Sizes
	switch {
	case len(shares) == 0:
		shares = slices.Repeat([]float64{1}, k)
	case len(shares) != k:
		return nil, framework.Refuse("k is %d, but sizes has %d entries; leave k out", k, len(shares))
	case slices.Min(shares) >= 1:
		nodes = int(math.Round(min(floats.Sum(shares), 1<<53)))
	}
	return sbm.Apportion(p.N.Or(nodes), shares)
}

func (p params) root(sizes []int) (root sbm.Block, err error) {
	switch explicit := p.Within.Given || p.Between.Given; {
	case p.Blocks != nil && explicit:
		return root, framework.Refuse("give blocks, or within and between, but not both")
	case p.Blocks != nil:
		root, err = sbm.FromMatrix(sizes, p.Blocks)
	case !explicit:
		return p.planted(sizes), nil
	case !p.Within.Given || !p.Between.Given && len(sizes) > 1:
		return root, framework.Refuse("give within and between together")
	default:
		root.P = p.Between.Value
		for _, size := range sizes {
			root.Size, root.Parts = root.Size+size, append(root.Parts, sbm.Block{Size: size, P: p.Within.Value})
		}
	}
	if degree := root.Degree(); p.Degree.Given && degree > 0 {
		root = root.Scaled(p.Degree.Value / degree)
	}
	return root, err
}

// planted gives every node the same expected degree within its community.
func (p params) planted(sizes []int) (root sbm.Block) {
	degree, mixing := p.Degree.Or(defaultDegree), p.Mixing
	if len(sizes) == 1 {
		mixing = 0
	}
	var pairsBetween float64
	for _, size := range sizes {
		pairsBetween += 2 * float64(root.Size) * float64(size)
		root.Size, root.Parts = root.Size+size, append(root.Parts, sbm.Block{Size: size})
		if size > 1 {
			root.Parts[len(root.Parts)-1].P = (1 - mixing) * degree / float64(size-1)
		}
	}
	root.P = mixing * degree * float64(root.Size) / max(1, pairsBetween)
	return root
}
