package weights

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
)

func run(t *testing.T, n *framework.Network, scheme string) *framework.Network {
	response, err := Component().Run(t.Context(), &framework.Request{Network: n, Params: map[string]any{"scheme": scheme}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return response.Network
}

func TestSchemes(t *testing.T) {
	given := []float64{7, -3, 1, 3, 0}
	n := network.Hypergraph(5, [][]int32{{0, 1}, {0, 1, 2}, {0, 1, 2, 3, 4}, {1, 2}, {3, 4}}, slices.Clone(given))
	for scheme, want := range map[string][]float64{
		"raw": given, "binary": {1, -1, 1, 1, 0}, "log": {3, -2, 1, 2, 0}, "ranks": {1.6, -1, 0.4, 1, 0}, "size": {7, -1.5, 0.25, 3, 0},
	} {
		got := run(t, n, scheme).Layers[0]
		if !floats.EqualApprox(got.Weights, want, 1e-12) {
			t.Errorf("%s: got %v, want %v", scheme, got.Weights, want)
		}
		if &got.Members[0] != &n.Layers[0].Members[0] || !slices.Equal(n.Layers[0].Weights, given) {
			t.Errorf("%s: the members were copied, or the input changed", scheme)
		}
		if plain := network.Graph(3, []int32{0, 1, 1, 2}, nil); run(t, plain, scheme) != plain {
			t.Errorf("%s: an unweighted graph should pass through", scheme)
		}
	}
	if got := run(t, network.Graph(2, []int32{0, 1}, []float64{4}), "binary"); got.Layers[0].Weights != nil {
		t.Errorf("binary positive weights take memory: %v", got.Layers[0].Weights)
	}
}

func TestPowerKeepsSignsAndRatiosOfLogarithms(t *testing.T) {
	got := run(t, network.Graph(4, []int32{0, 1, 1, 2, 2, 3}, []float64{1, -100, 10000}), "power").Layers[0].Weights
	if math.Abs(floats.Norm(got, 1)-3) > 1e-12 || got[1] >= 0 || math.Abs(got[1]*got[1]/got[0]/got[2]-1) > 1e-12 || got[2] > 10*got[0] || got[2] <= got[0] {
		t.Errorf("got %v", got)
	}
}
