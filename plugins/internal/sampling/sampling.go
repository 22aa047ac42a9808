// Package sampling holds what the generators share.
package sampling

import (
	"encoding/json"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/memory"
	"github.com/coterie/coterie/solvers/sbm"
)

// Sampler draws from the call's seed, within the memory that is free.
func Sampler(in framework.GeneratorInput) sbm.Sampler {
	return sbm.Sampler{Seed: in.Seed, Memory: memory.Free()}
}

// Edges is the parameters that say what kind of edges a graph has.
type Edges struct {
	Directed   bool   `default:"false" help:"draw each direction of a pair on its own"`
	Weights    string `default:"none" choices:"none,exponential,counts" help:"law of the edge weights; counts is 1 plus a Poisson variable"`
	MeanWeight means  `default:"3" help:"mean weight: a number, or a matrix over the communities"`
}

// means is a matrix, in which a single number stands for every entry.
type means [][]float64

func (m *means) UnmarshalJSON(text []byte) error {
	if one := new(float64); json.Unmarshal(text, one) == nil {
		*m = means{{*one}}
		return nil
	}
	return json.Unmarshal(text, (*[][]float64)(m))
}

// Weigh gives the model's edges the weights that were asked for.
func (e Edges) Weigh(s sbm.Sampler, model framework.Model) error {
	if e.Weights == "none" {
		return nil
	}
	law, least := sbm.WeightLaw(sbm.Exponential), 1e-100
	if e.Weights == "counts" {
		law, least = sbm.Counts, 1
	}
	order, mean := 1, func(_, _ int32) float64 { return e.MeanWeight[0][0] }
	if len(e.MeanWeight) > 1 && len(model.Truth) > 0 {
		labels := model.Truth[0].Labels
		order, mean = int(slices.Max(labels))+1, func(i, j int32) float64 { return e.MeanWeight[labels[i]][labels[j]] }
	}
	if err := sbm.CheckMatrix("mean_weight", e.MeanWeight, order, e.Directed); err != nil {
		return err
	}
	if all := slices.Concat(e.MeanWeight...); slices.Min(all) < least || slices.Max(all) > 1e12 {
		return framework.Refuse("mean_weight must be from %v to 1e12 for %s weights", least, e.Weights)
	}
	return s.Weigh(model.Network, law, mean)
}
