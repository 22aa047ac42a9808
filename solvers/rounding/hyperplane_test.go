package rounding

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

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

func TestPastTheDeadlineTheFirstHyperplaneStillBisects(t *testing.T) {
	net := network.Graph(4, []int32{0, 2, 1, 3}, nil)
	factor := &network.Points{Rows: 4, Dim: 2, Coords: []float64{1, 0, 1, 0, -0.8, 0.6, -0.8, -0.6}}
	problem := network.Problem{Kind: network.Bisection, K: 2, Sign: 1}
	labels, err := Hyperplane{Trials: 64, Deadline: time.Unix(1, 0)}.Round(t.Context(), net, problem, factor)
	if err != nil || labels[0] != labels[1] || labels[2] != labels[3] || labels[0] == labels[2] {
		t.Errorf("got %v and %v", labels, err)
	}
}
