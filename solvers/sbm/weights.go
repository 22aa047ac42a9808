package sbm

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A WeightLaw draws a positive weight with the given mean.
type WeightLaw func(r *rand.Rand, mean float64) float64

// Exponential is the law of continuous weights.
func Exponential(r *rand.Rand, mean float64) float64 { return mean * r.ExpFloat64() }

// Counts is 1 more than a Poisson variable. Its mean is at least 1.
func Counts(r *rand.Rand, mean float64) float64 {
	return 1 + distuv.Poisson{Lambda: mean - 1, Src: r}.Rand()
}

// Weigh gives the edges of a freshly sampled graph independent weights.
func (s Sampler) Weigh(n *network.Network, law WeightLaw, mean func(i, j int32) float64) error {
	layer := &n.Layers[0]
	// A weight takes the room of two members.
	if err := s.Admit(n.Nodes, 2*float64(len(layer.Members))); err != nil {
		return err
	}
	layer.Weights = make([]float64, layer.Edges())
	parallel.For(layer.Edges(), taskEdges, func(lo, hi int) {
		r := parallel.Stream(s.Seed, "weights", lo)
		for e := lo; e < hi; e++ {
			layer.Weights[e] = law(r, mean(layer.Members[2*e], layer.Members[2*e+1]))
		}
	})
	return nil
}
