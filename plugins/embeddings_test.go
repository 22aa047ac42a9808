package plugins

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/solvers/linalg"
)

type settings = map[string]any

func answerOf(t *testing.T, name string, request framework.Request) *framework.Response {
	t.Helper()
	response, _, err := launch.Local(Builtin()).Call(t.Context(), name, &request, nil)
	if err != nil {
		t.Fatal(err)
	}
	return response
}

func drawn(t *testing.T, model string, seed uint64, params settings) *network.Network {
	t.Helper()
	return answerOf(t, model, framework.Request{Params: params, Seed: seed}).Network.Canonical()
}

func adjacencyOf(n *network.Network) *mat.Dense {
	a, _ := linalg.Adjacency(n)
	return mat.NewDense(n.Nodes, n.Nodes, linalg.ToDense(a).Data)
}

// assertBestOfItsRank checks that the points rebuild the truncated singular value decomposition of a.
func assertBestOfItsRank(t *testing.T, what string, points *network.Points, a *mat.Dense) {
	t.Helper()
	var svd mat.SVD
	var u, v, want, got mat.Dense
	if !svd.Factorize(a, mat.SVDThin) {
		t.Fatal("gonum did not converge")
	}
	svd.UTo(&u)
	svd.VTo(&v)
	n, dim := points.Rows, points.Dim
	x := mat.NewDense(n, dim, points.Coords)
	if points.Halves {
		dim /= 2
		got.Mul(x.Slice(0, n, 0, dim), x.Slice(0, n, dim, 2*dim).T())
	} else {
		signs := mat.NewDiagDense(dim, nil)
		for j, value := range points.Values {
			signs.SetDiag(j, math.Copysign(1, value))
		}
		got.Product(x, signs, x.T())
	}
	values := svd.Values(nil)[:dim]
	want.Product(u.Slice(0, n, 0, dim), mat.NewDiagDense(dim, values), v.Slice(0, n, 0, dim).T())
	if got.Sub(&got, &want); !(got.Norm(2) < 1e-3*values[dim-1]) || math.Abs(math.Abs(points.Values[dim-1])/values[dim-1]-1) > 1e-5 {
		t.Errorf("%s: off by %g, with values %v for %v", what, got.Norm(2), points.Values, values)
	}
}

func TestEmbeddingsAgreeWithDenseDecompositions(t *testing.T) {
	blocks := [][]float64{{0.6, 0.1, 0.1}, {0.1, 0.1, 0.7}, {0.1, 0.7, 0.1}}
	for what, params := range map[string]settings{
		"graph":    {"n": 150, "blocks": blocks},
		"weighted": {"n": 150, "blocks": blocks, "weights": "exponential"},
		"directed": {"n": 150, "blocks": blocks, "directed": true},
	} {
		n := drawn(t, "sbm", 1, params)
		n.Nodes += 2 // Two isolated nodes.
		a, degrees := adjacencyOf(n), linalg.Degrees(linalg.FromNetwork(n))
		plain := answerOf(t, "ase", framework.Request{Network: n, Params: settings{"dim": 3}}).Points
		assertBestOfItsRank(t, what, plain, a)
		chosen := answerOf(t, "ase", framework.Request{Network: n, Seed: 9}).Points
		if !floats.EqualApprox(chosen.Coords, plain.Coords, 1e-3) {
			t.Errorf("%s: another seed and dim auto give other points, of values %v", what, chosen.Values)
		}
		if unit := answerOf(t, "sphere", framework.Request{Points: plain}).Points; floats.Norm(unit.Row(151), 2) != 0 || math.Abs(floats.Norm(unit.Row(0), 2)-1) > 1e-14 {
			t.Errorf("%s: on the sphere, an isolated node is at %v and another at %v", what, unit.Row(151), unit.Row(0))
		}

		for i, degree := range degrees {
			if n.Directed() {
				degree /= 2
			}
			a.Set(i, i, degree/151)
		}
		assertBestOfItsRank(t, what+", augmented", answerOf(t, "ase", framework.Request{Network: n, Params: settings{"dim": 3, "augment": true}}).Points, a)

		a = adjacencyOf(n.Undirected())
		tau := floats.Sum(degrees) / 152 / 2
		a.Apply(func(i, j int, v float64) float64 { return v / math.Sqrt((degrees[i]+tau)*(degrees[j]+tau)) }, a)
		request := framework.Request{Network: n, Goal: framework.Goal{K: 3}, Params: settings{"regularization": 0.5}}
		assertBestOfItsRank(t, what+", Laplacian", answerOf(t, "laplacian", request).Points, a)
	}
}

func TestRulesFindThePlantedDimension(t *testing.T) {
	for _, c := range []struct {
		model, embedding string
		params           settings
		want             int
	}{
		{"hierarchical-sbm", "laplacian", nil, 8},
		{"sbm", "laplacian", settings{"n": 3000, "k": 30, "degree": 40, "mixing": 0.3}, 30},
		{"sbm", "ase", settings{"n": 3000, "k": 30, "degree": 40, "mixing": 0.3}, 30},
		{"hypergraph-sbm", "laplacian", settings{"n": 500, "d": 4, "alpha": []float64{4.7, 9.4, 18.8}}, 2},
	} {
		answer := answerOf(t, c.embedding, framework.Request{Network: drawn(t, c.model, 2, c.params)})
		if answer.Points.Dim != c.want || (answer.Chosen["k"] == c.want) != (c.embedding == "laplacian") {
			t.Errorf("%s of %s %v: chose %v from %v", c.embedding, c.model, c.params, answer.Chosen, answer.Facts)
		}
	}
}

func TestNoiseEdgeLiesJustAboveNoise(t *testing.T) {
	for _, c := range []struct {
		model  string
		params settings
	}{
		{"sbm", settings{"n": 2000, "k": 1, "degree": 5}},
		{"sbm", settings{"n": 400, "k": 1, "degree": 200}},
		{"sbm", settings{"n": 1000, "k": 1, "degree": 20, "directed": true}},
		{"sbm", settings{"n": 1000, "k": 1, "degree": 30, "weights": "exponential"}},
		{"sbm", settings{"n": 3000, "k": 1, "degree": 12, "exponent": 2.5}},
		{"hypergraph-sbm", settings{"n": 1000, "d": 4, "alpha": []float64{8, 8, 8}}},
	} {
		n := drawn(t, c.model, 3, c.params)
		for _, name := range []string{"ase", "laplacian"} {
			answer := answerOf(t, name, framework.Request{Network: n, Params: settings{"dim": 2}})
			ratio := math.Abs(answer.Points.Values[1]) / answer.Facts["noise_edge"].(float64)
			t.Logf("%s %v: %.3f", name, c.params, ratio)
			if ratio > 1 || ratio < 0.75 {
				t.Errorf("%s of %s %v: the second value is %.3f times the edge", name, c.model, c.params, ratio)
			}
		}
	}
}

func TestEmbeddingsOfDegenerateNetworks(t *testing.T) {
	var star []int32
	for leaf := range int32(300) {
		star = append(star, 0, leaf+1)
	}
	arrows := network.Graph(301, star, slices.Repeat([]float64{1e200}, 300))
	arrows.Layers[0].Directed = true
	for _, n := range []*network.Network{
		{Nodes: 1}, {Nodes: 500}, network.Graph(2, []int32{0, 1}, nil), network.Graph(3, []int32{0, 1, 1, 2}, []float64{-1, 1e-12}),
		network.Graph(301, star, nil), network.Graph(301, star, slices.Repeat([]float64{1e-200}, 300)), arrows,
	} {
		for _, name := range []string{"ase", "laplacian"} {
			for _, params := range []settings{nil, {"rule": "elbow"}, {"dim": 5}} {
				points := answerOf(t, name, framework.Request{Network: n, Params: params}).Points
				if empty := !slices.ContainsFunc(points.Coords, func(v float64) bool { return v != 0 }); empty != (n.Edges() == 0) {
					t.Errorf("%s %v on %d nodes: values %v", name, params, n.Nodes, points.Values)
				}
			}
		}
	}
}

func TestSmallComponentsHaveZeroRows(t *testing.T) {
	n := drawn(t, "sbm", 4, settings{"n": 400, "k": 2, "degree": 20, "mixing": 0.1})
	n = network.Graph(402, append(slices.Clone(n.Layers[0].Members), 400, 401), nil)
	for _, name := range []string{"ase", "laplacian"} {
		if row := answerOf(t, name, framework.Request{Network: n, Params: settings{"dim": 2}}).Points.Row(401); row[0] != 0 || row[1] != 0 {
			t.Errorf("%s puts a lone edge at %v", name, row)
		}
	}
}
