package linalg

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

func graphOf(nodes int, weight func(i, j int) float64) *network.Network {
	var ends []int32
	weights := []float64{}
	for i := range nodes {
		for j := i + 1; j < nodes; j++ {
			if w := weight(i, j); w != 0 {
				ends, weights = append(ends, int32(i), int32(j)), append(weights, w)
			}
		}
	}
	return network.Graph(nodes, ends, weights)
}

func when(condition bool, weight float64) float64 {
	if condition {
		return weight
	}
	return 0
}

func TestEigenAgreesWithDenseOnOddShapes(t *testing.T) {
	const n = 240
	rng := rand.New(rand.NewPCG(15, 16))
	for name, weight := range map[string]func(i, j int) float64{
		"planted":   func(i, j int) float64 { return when(rng.Float64() < 0.05+when((j-i)%4 == 0, 0.5), 1) },
		"no edges":  func(int, int) float64 { return 0 },
		"one edge":  func(_, j int) float64 { return when(j == 1, 1) },
		"complete":  func(int, int) float64 { return 1 },
		"star":      func(i, _ int) float64 { return when(i == 0, 1) },
		"matching":  func(i, j int) float64 { return when(i/2 == j/2, 1) },
		"cliques":   func(i, j int) float64 { return when(i/20 == j/20, 1) },
		"path":      func(i, j int) float64 { return when(j == i+1, 1) },
		"grid":      func(i, j int) float64 { return when(j == i+1 && j%15 > 0 || j == i+15, 1) },
		"power law": func(i, j int) float64 { return when(rng.Float64()*float64((i+1)*(j+1)) < 150, 1) },
		"wide":      func(int, int) float64 { return when(rng.Float64() < 0.02, math.Pow(10, 12*rng.Float64()-6)) },
		"huge":      func(int, int) float64 { return when(rng.Float64() < 0.05, 1e180) },
		"tiny":      func(int, int) float64 { return when(rng.Float64() < 0.05, 1e-180) },
	} {
		op := FromNetwork(graphOf(n, weight))
		a := ToDense(op)
		all := oracleValues(t, a)
		norm := floats.Norm(all, math.Inf(1))
		for _, e := range []Eigen{
			{Count: 1, Tolerance: 1e-6}, {Count: 3, End: Smallest, Tolerance: 1e-5}, {Count: 8, End: LargestMagnitude, Tolerance: 1e-5},
			{Count: 14, Tolerance: 1e-5}, {Count: 4, Tolerance: 1e-11}, {Count: 40, End: Smallest, Tolerance: 1e-12},
		} {
			t.Run(fmt.Sprint(name, "/", e.Count), func(t *testing.T) {
				pairs, err := e.Solve(t.Context(), op)
				if err != nil || !pairs.Converged {
					t.Fatalf("error %v, pairs %v", err, pairs.Residuals)
				}
				for i, want := range pick(all, e.End.order(all)[:e.Count]) {
					if math.Abs(e.End.score(pairs.Values[i])-e.End.score(want)) > e.Tolerance*norm {
						t.Fatalf("value %d is %g, want %g", i, pairs.Values[i], want)
					}
				}
				assertEigenpairs(t, a, pairs.Values, pairs.Vectors, 1.3*e.Tolerance*norm, e.Tolerance)
			})
		}
	}
}

func TestEigenGrowsToTheNoiseAndStopsThere(t *testing.T) {
	op := FromNetwork(plantedGraph(rand.New(rand.NewPCG(17, 18)), 1200, 12, 0.5, 0.02))
	e := Eigen{Count: 100, End: LargestMagnitude, Noise: 18, Grow: true}
	rough, err := e.Solve(t.Context(), op)
	if err != nil || len(rough.Values) != 16 || rough.Values[11] < 40 || math.Abs(rough.Values[12]) > 18 {
		t.Fatalf("error %v, values %v", err, rough.Values)
	}
	exact, _ := Eigen{Count: 24, End: LargestMagnitude}.Solve(t.Context(), op)
	assertClose(t, "values above the noise", rough.Values[:12], exact.Values[:12], 1e-5)
	if rough.Steps >= exact.Steps {
		t.Errorf("%d steps with a noise edge, and %d without", rough.Steps, exact.Steps)
	}
	warm, _ := Eigen{Count: 24, End: LargestMagnitude, Tolerance: 1e-4, Start: exact.Vectors}.Solve(t.Context(), op)
	if warm.Steps != 1 {
		t.Errorf("%d steps from the answer", warm.Steps)
	}
}

func TestEigenIsTheSameAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	rng := rand.New(rand.NewPCG(19, 20))
	op := FromNetwork(&network.Network{Nodes: 20_000, Layers: []network.Layer{randomLayer(rng, 20_000, 120_000, 3, false)}})
	e := Eigen{Count: 10, MaxSteps: 9}
	one, _ := e.Solve(t.Context(), op)
	runtime.GOMAXPROCS(3)
	three, _ := e.Solve(t.Context(), op)
	assertClose(t, "vectors", three.Vectors.Data, one.Vectors.Data, 0)
	if one.Converged || one.Steps != 9 {
		t.Errorf("converged %v after %d steps", one.Converged, one.Steps)
	}
}

func TestEigenFailures(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	op := FromNetwork(graphOf(200, func(int, int) float64 { return math.MaxFloat64 }))
	if _, err := (Eigen{Count: 3}).Solve(ctx, op); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	if _, err := (Eigen{Count: 3}).Solve(t.Context(), op); !network.Refused(err) {
		t.Errorf("on overflow: %v", err)
	}
}

func ExampleEigen() {
	triangles := network.Hypergraph(6, [][]int32{{0, 1, 2}, {3, 4, 5}}, []float64{1, 2})
	pairs, err := Eigen{Count: 2}.Solve(context.Background(), FromNetwork(triangles))
	if err != nil {
		panic(err)
	}
	fmt.Printf("%.3f\n", pairs.Values)
	// Output: [4.000 2.000]
}
