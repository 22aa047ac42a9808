package rounding_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/burermonteiro"
	"github.com/coterie/coterie/solvers/rounding"
)

func ExampleSign() {
	// The top eigenvector of X follows the second column here, not the first.
	factor := &network.Points{Rows: 4, Dim: 2, Coords: []float64{0.6, 0.8, -0.6, 0.8, 0.6, -0.8, -0.6, -0.8}}
	fmt.Println(rounding.Sign(factor))
	// Output: [0 0 1 1] <nil>
}

// value is the objective of the signs in the bits of mask, and how much larger one side is than the other.
func value(net *network.Network, problem network.Problem, mask int) (objective float64, excess int) {
	for e := range net.Edges() {
		edge := net.Layers[0].Edge(e)
		cut := float64((mask>>edge[0] ^ mask>>edge[1]) & 1)
		if problem.Kind == network.Bisection {
			cut = float64(problem.Sign) * (1 - 2*cut)
		}
		objective += cut * net.Layers[0].Weight(e)
	}
	for i := range net.Nodes {
		excess += mask>>i&1*2 - 1
	}
	return objective, max(excess, -excess)
}

func TestHyperplaneUsuallyFindsTheBestSmallCut(t *testing.T) {
	const trials = 60
	found := 0
	for seed := range uint64(trials) {
		random := rand.New(rand.NewPCG(seed, 0))
		n := 9 + random.IntN(4)
		ends, weights := make([]int32, 6*n), make([]float64, 3*n)
		for e := range weights {
			ends[2*e], ends[2*e+1], weights[e] = random.Int32N(int32(n)), random.Int32N(int32(n)), random.Float64()
		}
		net := network.Graph(n, ends, weights).Canonical()
		problem := []network.Problem{{Kind: network.MaxCut, Sign: -1, K: 2}, {Kind: network.Bisection, Sign: 1, K: 2}, {Kind: network.Bisection, Sign: -1, K: 2}}[seed%3]
		solution, err := burermonteiro.Solver{}.Solve(t.Context(), net, problem)
		if err != nil {
			t.Fatal(err)
		}
		labels, err := rounding.Hyperplane{Trials: 60, Seed: seed}.Round(t.Context(), net, problem, solution.Factor)
		if err != nil {
			t.Fatal(err)
		}
		mask, best := 0, math.Inf(-1)
		for i, label := range labels {
			mask |= int(label) << i
		}
		for rival := range 1 << n {
			if objective, excess := value(net, problem, rival); problem.Kind == network.MaxCut || excess <= 1 {
				best = max(best, objective)
			}
		}
		objective, excess := value(net, problem, mask)
		if problem.Kind == network.Bisection && excess > 1 {
			t.Errorf("seed %d: sides of %v", seed, labels.Sizes())
		}
		if objective >= best-1e-12 {
			found++
		}
	}
	if found < trials*9/10 {
		t.Errorf("the best cut was found in %d of %d graphs", found, trials)
	}
}

func TestOneColumnOfSignsIsKept(t *testing.T) {
	factor, want := &network.Points{Rows: 4, Dim: 1, Coords: []float64{-1, 1, 1, -1}}, network.Labels{0, 1, 1, 0}
	problem := network.Problem{Kind: network.Bisection, Sign: 1, K: 2}
	if labels, err := (rounding.Hyperplane{Trials: 1}).Round(t.Context(), &network.Network{Nodes: 4}, problem, factor); !slices.Equal(labels, want) {
		t.Errorf("hyperplane gives %v, %v", labels, err)
	}
	if labels, err := rounding.Sign(factor); !slices.Equal(labels, want) {
		t.Errorf("sign gives %v, %v", labels, err)
	}
}
