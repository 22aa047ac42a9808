package linalg

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/coterie/coterie/framework/network"
)

func gaussian[T Float](rng *rand.Rand, n int) []T {
	v := make([]T, n)
	for i := range v {
		v[i] = T(rng.NormFloat64())
	}
	return v
}

// randomLayer has edges of one size, or of sizes 0 to 9 for size 0.
func randomLayer(rng *rand.Rand, nodes, edges, size int, weighted bool) network.Layer {
	layer := network.Layer{Size: size}
	if size == 0 {
		layer.Offsets = []int64{0}
	}
	for range edges {
		var edge []int32
		for want := max(size, min(nodes, rng.IntN(10))*(1-min(size, 1))); len(edge) < want; {
			if node := rng.Int32N(int32(nodes)); !slices.Contains(edge, node) {
				edge = append(edge, node)
			}
		}
		if layer.Members = append(layer.Members, edge...); size == 0 {
			layer.Offsets = append(layer.Offsets, int64(len(layer.Members)))
		}
	}
	if weighted {
		layer.Weights = gaussian[float64](rng, edges)
	}
	return layer
}

// plantedGraph is a sorted simple graph whose node i lies in block i % blocks.
func plantedGraph(rng *rand.Rand, nodes, blocks int, within, between float64) *network.Network {
	var ends []int32
	for i := range nodes {
		for j := i + 1; j < nodes; j++ {
			if u := rng.Float64(); u < between || (j-i)%blocks == 0 && u < within {
				ends = append(ends, int32(i), int32(j))
			}
		}
	}
	return network.Graph(nodes, ends, nil)
}

// byDefinition adds up W, or A if directions count, pair by pair.
func byDefinition(n *network.Network, directions bool) *mat.Dense {
	w := mat.NewDense(n.Nodes, n.Nodes, nil)
	for _, layer := range n.Layers {
		for e := range layer.Edges() {
			for a, i := range layer.Edge(e) {
				for b, j := range layer.Edge(e) {
					if a < b || a > b && (!directions || !layer.Directed) {
						w.Set(int(i), int(j), w.At(int(i), int(j))+layer.Weight(e))
					}
				}
			}
		}
	}
	return w
}

func assertClose[T, U Float](t *testing.T, what string, got []T, want []U, tolerance float64) {
	t.Helper()
	wide := convert[float64](want)
	if len(got) != len(want) {
		t.Fatalf("%s: %d values, want %d", what, len(got), len(want))
	}
	for i, limit := 0, tolerance*(1+floats.Norm(wide, math.Inf(1))); i < len(got); i++ {
		if !(math.Abs(float64(got[i])-wide[i]) <= limit) {
			t.Fatalf("%s: value %d is %v, want %v", what, i, got[i], want[i])
		}
	}
}

func assertOperator(t *testing.T, what string, op Operator, want mat.Matrix) {
	t.Helper()
	rng, n := rand.New(rand.NewPCG(1, 2)), op.Size()
	x, y := gaussian[float64](rng, n), gaussian[float64](rng, n)
	var vector, panel mat.Dense
	vector.Mul(want, mat.NewDense(n, 1, x))
	op.Apply(y, x)
	assertClose(t, what, y, vector.RawMatrix().Data, 1e-12)
	xs, ys := gaussian[float32](rng, n*Lanes), gaussian[float32](rng, n*Lanes)
	panel.Mul(want, mat.NewDense(n, Lanes, convert[float64](xs)))
	op.ApplyPanel(ys, xs)
	assertClose(t, what+" on a panel", ys, panel.RawMatrix().Data, 1e-5)
}

func TestNetworksAgreeWithTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 80 {
		n := &network.Network{Nodes: 7 + rng.IntN(200)}
		for range rng.IntN(4) {
			layer := randomLayer(rng, n.Nodes, rng.IntN(1<<rng.IntN(16)), []int{0, 1, 2, 2, 3, 4, 7}[rng.IntN(7)], rng.IntN(2) == 0)
			layer.Directed = layer.Size == 2 && rng.IntN(2) == 0
			n.Layers = append(n.Layers, layer)
		}
		if trial%8 == 0 {
			n = plantedGraph(rng, 1+trial*8, 2, 0.9, 0.5)
		}
		want, w := byDefinition(n, false), Similarity(n)
		for i := range n.Nodes {
			if columns, _ := w.Row(i); !slices.IsSorted(columns) || slices.Contains(columns, int32(i)) ||
				len(slices.Compact(slices.Clone(columns))) < len(columns) {
				t.Fatalf("row %d has columns %v", i, columns)
			}
		}
		if bound := SimilarityEntries(n); int64(len(w.Values)) > bound || len(w.Values) != len(w.Columns) {
			t.Fatalf("%d values and %d columns, bounded by %d", len(w.Values), len(w.Columns), bound)
		}
		assertOperator(t, "formed", FromMatrix(w), want)
		assertOperator(t, "unformed", Unformed(n), want)
		a, transpose := Adjacency(n)
		assertOperator(t, "adjacency", a, byDefinition(n, true))
		assertOperator(t, "transpose", transpose, byDefinition(n, true).T())
	}
}

func TestLargeSparseNetworksAgreeAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rng := rand.New(rand.NewPCG(5, 6))
	for _, nodes := range []int{3000, 600_000} {
		n := &network.Network{Nodes: nodes, Layers: []network.Layer{
			randomLayer(rng, nodes, 40_000, 3, true), randomLayer(rng, nodes, 20_000, 0, true),
		}}
		x := gaussian[float64](rng, nodes)
		var products [2][2][]float64
		for i, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			for j, op := range []Operator{FromMatrix(Similarity(n)), FromNetwork(n)} {
				products[i][j] = make([]float64, nodes)
				op.Apply(products[i][j], x)
			}
		}
		assertClose(t, "formed against unformed", products[0][0], products[0][1], 1e-12)
		assertClose(t, "formed", products[1][0], products[0][0], 0)
		assertClose(t, "unformed", products[1][1], products[0][1], 0)
	}
}

func TestAdaptersAndWrappers(t *testing.T) {
	const n = 37
	rng := rand.New(rand.NewPCG(7, 8))
	graph := &network.Network{Nodes: n, Layers: []network.Layer{randomLayer(rng, n, 200, 2, true)}}
	op, w := FromNetwork(graph), byDefinition(graph, false)
	d, u := gaussian[float64](rng, n), gaussian[float64](rng, n)
	var csr sparse.CSR
	csr.Clone(w)
	assertOperator(t, "CSR", FromCSR(&csr), w)
	assertOperator(t, "symmetric", FromSymmetric(mat.NewSymDense(n, w.RawMatrix().Data)), w)
	assertClose(t, "dense", ToDense(op).Data, w.RawMatrix().Data, 1e-14)
	assertClose(t, "degree", Degrees(op)[5:6], []float64{floats.Sum(w.RawRowView(5))}, 1e-14)

	var want mat.Dense
	want.Product(mat.NewDiagDense(n, d), w, mat.NewDiagDense(n, d))
	assertOperator(t, "scale", Scale(op, d), &want)
	want.Scale(-2, w)
	want.Add(&want, mat.NewDiagDense(n, d))
	assertOperator(t, "shift", Shift(op, -2, d), &want)
	want.Mul(w, w)
	assertOperator(t, "product", Product(op, op), &want)
	want.RankOne(w, 3, mat.NewVecDense(n, u), mat.NewVecDense(n, u))
	assertOperator(t, "rank one", RankOne(op, 3, u), &want)

	span := mat.NewDense(2, n, slices.Concat(d, u))
	var inverse, onto, off mat.Dense
	if err := inverse.Solve(span, mat.NewDiagDense(2, []float64{1, 1})); err != nil {
		t.Fatal(err)
	}
	onto.Mul(&inverse, span)
	off.Sub(mat.NewDiagDense(n, Constant(n, 1)), &onto)
	want.Product(&off, w, &off)
	onto.Scale(-4, &onto)
	want.Add(&want, &onto)
	assertOperator(t, "project", Project(op, -4, d, u, d), &want)
}

func TestStripesAgreeWithTheEdges(t *testing.T) {
	rng, nodes := rand.New(rand.NewPCG(5, 6)), 2<<stripeBits+77
	n := &network.Network{Nodes: nodes, Layers: []network.Layer{
		randomLayer(rng, nodes, nodes, 2, true), randomLayer(rng, nodes, nodes/4, 3, false),
		randomLayer(rng, nodes, 1000, 0, true), randomLayer(rng, nodes, 1000, 5, false),
	}}
	panel, vector := gaussian[float32](rng, nodes*Lanes), gaussian[float64](rng, nodes)
	products := func(op Operator) ([]float32, []float64) {
		single, double := slices.Clone(panel), slices.Clone(vector)
		op.ApplyPanel(single, panel)
		op.Apply(double, vector)
		return single, double
	}
	fromEdges := stripeOrNil(n)
	if fromEdges == nil {
		t.Fatal("a long random network was not striped")
	}
	wantSingle, wantDouble := products(Unformed(n))
	for name, op := range map[string]Operator{"edges": fromEdges, "matrix": FromMatrix(similarity(n))} {
		single, double := products(op)
		assertClose(t, name+" on a panel", single, wantSingle, 1e-5)
		assertClose(t, name, double, wantDouble, 1e-12)
	}
	places := stripeNetwork(n).places
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	if !slices.Equal(stripeNetwork(n).places, places) {
		t.Error("the order of the sums depends on the thread count")
	}
}
