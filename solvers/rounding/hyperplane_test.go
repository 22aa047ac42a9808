package rounding

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/coterie/coterie/framework/network"
)

func TestCutWeightsCountEveryPair(t *testing.T) {
	random, sides := rand.New(rand.NewPCG(1, 1)), make([]uint64, 40)
	for i := range sides {
		sides[i] = random.Uint64()
	}
	var edges [][]int32
	var weights []float64
	for size := 2; size < 30; size++ {
		edge := make([]int32, size)
		for k, node := range random.Perm(len(sides))[:size] {
			edge[k] = int32(node)
		}
		edges, weights = append(edges, edge), append(weights, random.NormFloat64())
	}
	for cut, got := range cutWeights(network.Hypergraph(len(sides), edges, weights), sides) {
		var want float64
		for e, edge := range edges {
			for _, i := range edge {
				for _, j := range edge {
					want += weights[e] * float64(sides[i]&^sides[j]>>cut&1)
				}
			}
		}
		if math.Abs(got-want) > 1e-9 {
			t.Errorf("cut %d weighs %v, want %v", cut, got, want)
		}
	}
}
