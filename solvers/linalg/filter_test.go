package linalg

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

// gridOf joins each node of a rectangle to its neighbours. The node at a place is numbers[place].
func gridOf(rows, columns int, numbers []int) *network.Network {
	var ends []int32
	for at := range rows * columns {
		if (at+1)%columns > 0 {
			ends = append(ends, int32(numbers[at]), int32(numbers[at+1]))
		}
		if at+columns < rows*columns {
			ends = append(ends, int32(numbers[at]), int32(numbers[at+columns]))
		}
	}
	return network.Graph(rows*columns, ends, nil).Canonical()
}

func TestEigenSeparatesTheCrowdedEndsOfAGrid(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	solveGrid(t, 110, 130, Eigen{Count: 8}, Eigen{Count: 6, End: Smallest}, Eigen{Count: 8, End: LargestMagnitude}, Eigen{Count: 2, Tolerance: 1e-9})
}

func TestAWideBlockFindsAGridsEigenvalues(t *testing.T) { solveGrid(t, 25, 31, Eigen{Count: 44}) }

// solveGrid checks each solver against the closed form.
func solveGrid(t *testing.T, rows, columns int, solvers ...Eigen) {
	t.Helper()
	var all []float64
	for i := 1; i <= rows; i++ {
		for j := 1; j <= columns; j++ {
			all = append(all, 2*math.Cos(math.Pi*float64(i)/float64(rows+1))+2*math.Cos(math.Pi*float64(j)/float64(columns+1)))
		}
	}
	op := FromNetwork(gridOf(rows, columns, rand.New(rand.NewPCG(1, 2)).Perm(rows*columns)))
	for _, e := range solvers {
		pairs, err := e.Solve(t.Context(), op)
		if err != nil || !pairs.Converged {
			t.Fatalf("%+v: no convergence, with error %v", e, err)
		}
		product := make([]float64, rows*columns)
		for i, want := range pick(all, e.End.order(all)[:e.Count]) {
			vector := pairs.Vectors.Column(i)
			op.Apply(product, vector)
			Axpy(product, -pairs.Values[i], vector)
			if residual := floats.Norm(product, 2); math.Abs(e.End.score(pairs.Values[i])-e.End.score(want)) > 1e-5 || residual > 6e-5 {
				t.Errorf("%+v: value %d is %v with residual %g, want %v", e, i, pairs.Values[i], residual, want)
			}
		}
	}
}

func TestOutliersDoNotHoldBackACrowdedEnd(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	const n = 20000
	values := make([]float64, n)
	for i := range values {
		values[i] = 1 - 2*math.Pow(float64(i)/n, 2.0/3) // as at the edge of a semicircle
	}
	values[n/2], values[n/3], values[n/4] = 30, 9, -12
	op := Shift(FromNetwork(&network.Network{Nodes: n}), 0, values)
	for _, e := range []Eigen{{Count: 8}, {Count: 11, End: LargestMagnitude}, {Count: 4, Tolerance: 1e-9}} {
		pairs, err := e.Solve(t.Context(), op)
		if err != nil || !pairs.Converged {
			t.Fatalf("%+v: no convergence, with error %v", e, err)
		}
		if pairs.Steps > 300 {
			t.Errorf("%+v: %d steps", e, pairs.Steps)
		}
		assertClose(t, "values", pairs.Values, pick(values, e.End.order(values)[:e.Count]), 1e-5)
		product := make([]float64, n)
		for i, value := range pairs.Values {
			vector := pairs.Vectors.Column(i)
			op.Apply(product, vector)
			if Axpy(product, -value, vector); floats.Norm(product, 2) > 1.5*30*cmp.Or(e.Tolerance, 1e-5) {
				t.Errorf("%+v: pair %d has residual %g", e, i, floats.Norm(product, 2))
			}
		}
	}
}

func TestAFilterIsTheChebyshevPolynomial(t *testing.T) {
	// A single edge of weight x has the eigenvector (1, 1) with the value x.
	values := []float64{-0.9, -0.2, 0.4, 1.1, 1.6}
	op := FromNetwork(graphOf(2*len(values), func(i, j int) float64 { return when(i/2 == j/2, values[i/2]) }))
	for _, f := range []*filter{{0, 1.5, 5}, {0.3, 1.25, 9}, {-0.1, -1.4, 13}} {
		var want []float64
		for _, value := range values {
			x := (value - f.centre) / f.radius
			term := math.Cos(float64(f.degree) * math.Acos(x))
			if math.Abs(x) > 1 {
				term = math.Copysign(math.Cosh(float64(f.degree)*math.Acosh(math.Abs(x))), x)
			}
			want = append(want, term, term)
		}
		got := make([]float64, len(want))
		for _, product := range []feed[float64]{feedWhole(op.Apply, &scratch{}), op.(*formed).feedRuns[float64](&scratch{})} {
			f.apply(product, &scratch{}, got, Constant(len(want), 1))
			assertClose(t, "filtered", got, want, 1e-10)
		}
	}
}

func TestOnlyAScatteredMeshIsRenumbered(t *testing.T) {
	const side = 270
	rng := rand.New(rand.NewPCG(3, 4))
	mesh := gridOf(side, side, rng.Perm(side*side))
	numbers := LocalNumbers(mesh)
	if len(slices.Compact(slices.Sorted(slices.Values(numbers)))) != mesh.Nodes {
		t.Fatal("the numbers are no permutation")
	}
	local := mesh.Renumbered(numbers, mesh.Nodes)
	for edge := range slices.Chunk(local.Layers[0].Members, 2) {
		if edge[1]-edge[0] > 4*side {
			t.Fatalf("nodes %v are joined", edge)
		}
	}
	random := (&network.Network{Nodes: mesh.Nodes, Layers: []network.Layer{randomLayer(rng, mesh.Nodes, 5*mesh.Nodes, 2, false)}}).Canonical()
	if local.Edges() != mesh.Edges() || LocalNumbers(local) != nil || LocalNumbers(random) != nil {
		t.Error("edges were lost, or a network with nothing to gain was renumbered")
	}
}
