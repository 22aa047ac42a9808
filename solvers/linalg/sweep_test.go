package linalg

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

func sweepKernels(rng *rand.Rand) []float32 {
	const nodes, sums = 12, 2
	s := Sweep[float32]{Width: Lanes * (1 + rng.IntN(12)), Offsets: []int64{0}, FirstSum: nodes, Lengths: make([]float32, nodes)}
	s.Block = gaussian[float32](rng, (nodes+sums)*s.Width)
	if s.Source = s.Block; rng.IntN(2) == 0 {
		s.Source = gaussian[float32](rng, len(s.Block))
	}
	for _, node := range rng.Perm(nodes) {
		s.Couplings = append(s.Couplings, Coupling[float32]{int32(node), 1})
		for range rng.IntN(11) {
			s.Couplings = append(s.Couplings, Coupling[float32]{rng.Int32N(nodes), rng.Float32() - 0.5})
		}
		for sum := range rng.Int32N(sums + 1) {
			s.Couplings = append(s.Couplings, Coupling[float32]{nodes + sum, 0.1})
		}
		s.Offsets = append(s.Offsets, int64(len(s.Couplings)))
	}
	source := s.Source
	if rng.IntN(10) == 0 { // Kernels prefetch from a large source, while more couplings follow.
		s.Source = append(slices.Clone(source), make([]float32, 2*cachedBytes)...)
		s.Couplings = append(s.Couplings, make([]Coupling[float32], farAhead)...)
	}
	moved := s.Run(0, 5, 0.3) + s.Run(5, nodes, 0.1)
	total := Recentre(s.Block, s.Lengths, gaussian[float32](rng, s.Width))
	return slices.Concat(s.Block, s.Source[:len(source)], s.Lengths, convert[float32](total), []float32{float32(moved / 1000)})
}

func TestSweepKernelsAgreeWithTheirTwins(t *testing.T) { assertTwins(t, "sweep", sweepKernels) }

func TestMulRowsAgreesWithVectorProducts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	m := Similarity(network.Hypergraph(5, [][]int32{{0, 1, 2}, {1, 3}, {0, 2, 3}}, []float64{1, -2, 0.5}))
	src, dst := DenseOf(5, 19, gaussian[float64](rng, 5*19)), NewDense[float64](5, 19)
	if done := MulRows(dst, m, src); done != 16 {
		t.Fatalf("%d of 19 columns done", done)
	}
	for k, want := 0, make([]float64, 5); k < 16; k++ {
		FromMatrix(m).Apply(want, src.Column(k))
		assertClose(t, "column", dst.Column(k), want, 1e-13)
	}
}

func TestTriangleAgreesWithTheFormedMatrix(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	const nodes = 800
	for _, odd := range []float64{0, 0.05, 1} {
		var ends []int32
		var weights []float64
		for i := range int32(nodes) {
			for j := i + 1; j < nodes && i%7 != 3; j += 1 + rng.Int32N(2) {
				if ends, weights = append(ends, i, j), append(weights, 1); rng.Float64() < odd {
					weights[len(weights)-1] = 2 + odd*odd*odd*rng.NormFloat64()
				}
			}
		}
		graph := network.Graph(nodes, ends, weights).Canonical()
		op := ForVectors(graph)
		if _, ok := op.(*triangle); !ok {
			t.Fatalf("the operator is a %T", op)
		}
		x, got, want := gaussian[float64](rng, nodes), make([]float64, nodes), make([]float64, nodes)
		op.Apply(got, x)
		FromNetwork(graph).Apply(want, x)
		assertClose(t, "product", got, want, 1e-11)
	}
}

func TestAddRowsSumsEachColumn(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for _, rows := range []int{0, 1, 33, 1000} {
		m, total, want := DenseOf(rows, 3, gaussian[float64](rng, 3*rows)), []float64{1, 1, 1}, make([]float64, 3)
		AddRows(total, m.Data)
		for k := range want {
			want[k] = 1 + floats.Sum(m.Column(k))
		}
		assertClose(t, "sums", total, want, 1e-13)
	}
}
