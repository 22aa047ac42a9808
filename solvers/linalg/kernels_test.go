package linalg

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/coterie/coterie/framework/network"
)

// assertTwins runs compute, from one seed, on the portable code and on each kind of kernel.
func assertTwins[T Float](t *testing.T, what string, compute func(rng *rand.Rand) []T) {
	t.Helper()
	avx2, avx512 := useAVX2, useAVX512
	defer func() { useAVX2, useAVX512 = avx2, avx512 }()
	if !avx2 {
		t.Skip("no kernels in this build or on this processor")
	}
	tolerance := 1e-13
	if sizeOf[T]() == 4 {
		tolerance = 1e-5
	}
	for seed := range uint64(40) {
		useAVX2, useAVX512 = false, false
		want := compute(rand.New(rand.NewPCG(seed, 0)))
		for _, wide := range []bool{false, avx512} {
			useAVX2, useAVX512 = true, wide
			assertClose(t, what, compute(rand.New(rand.NewPCG(seed, 0))), want, tolerance)
		}
	}
}

func vectorKernels[T Float](rng *rand.Rand) []T {
	n := rng.IntN(70)
	size := n * lanesOf[T]()
	dst := gaussian[T](rng, size+9)
	Axpy(dst[:n], 3, gaussian[T](rng, n))
	scaleRows(dst, -2, gaussian[T](rng, size), gaussian[float64](rng, n/2), dst)
	return append(dst, T(Dot(gaussian[float64](rng, n), gaussian[float64](rng, n))))
}

func TestVectorKernelsAgreeWithTheirTwins(t *testing.T) {
	assertTwins(t, "single", vectorKernels[float32])
	assertTwins(t, "double", vectorKernels[float64])
}

// sparseKernels now and then draws a network large enough for prefetching.
func sparseKernels[T Float](rng *rand.Rand) []T {
	nodes, edges := 10+rng.IntN(50), rng.IntN(300)
	if rng.IntN(8) == 0 {
		nodes, edges = cachedBytes/lanesOf[T]()/sizeOf[T]()+1, streamGrain+100
	}
	n, x := &network.Network{Nodes: nodes}, gaussian[T](rng, nodes*lanesOf[T]())
	weighted := rng.IntN(2) == 0
	for _, size := range []int{2, 3, 4, 0, 1, 5} {
		n.Layers = append(n.Layers, randomLayer(rng, nodes, edges, size, weighted))
	}
	formed, unformed := make([]T, len(x)), make([]T, len(x))
	apply(FromMatrix(pairMatrix(nodes, &n.Layers[0], forwards|backwards)), formed, x)
	apply(Unformed(n), unformed, x)
	return slices.Concat(formed, unformed)
}

func TestSparseKernelsAgreeWithTheirTwins(t *testing.T) {
	assertTwins(t, "panel", sparseKernels[float32])
	assertTwins(t, "vector", sparseKernels[float64])
}

func productKernels[T Float](rng *rand.Rand) []T {
	rows, depth, cols := rng.IntN(20), rng.IntN(20), rng.IntN(1<<rng.IntN(8))
	c := DenseOf(rows, cols, gaussian[T](rng, rows*cols))
	MulAdd(c, 3, randomView[T](rng, rows, depth), randomView[T](rng, depth, cols))
	slab, inner := gaussian[T](rng, rows*Lanes), gaussian[float64](rng, Lanes*Lanes)
	addMixed(slab, gaussian[T](rng, len(slab)), gaussian[T](rng, Lanes*Lanes))
	addInner(inner, slab, gaussian[T](rng, len(slab)))
	return slices.Concat(c.Data, slab, convert[T](inner))
}

func TestDenseKernelsAgreeWithTheirTwins(t *testing.T) {
	assertTwins(t, "single", productKernels[float32])
	assertTwins(t, "double", productKernels[float64])
	assertTwins(t, "eigendecomposition", func(rng *rand.Rand) []float64 {
		n := 2 + rng.IntN(20)
		random := func(n int) []float64 { return gaussian[float64](rng, n) }
		strip, a, y := random(n*stripWidth), random(n*n), random(n)
		rotateStrip(strip, random(2*(n-1)))
		reflectStrip(strip, random(n))
		updateAndMultiply(DenseOf(n, n, a), random(n), random(n), random(n), y)
		return slices.Concat(strip, a, y)
	})
}

func TestExchangeAgreesWithItsTwin(t *testing.T) {
	assertTwins(t, "exchange", func(rng *rand.Rand) []float64 {
		cells, columns := make([][2]float64, 30), make([]int32, rng.IntN(40))
		for i := range cells {
			cells[i] = [2]float64(gaussian[float64](rng, 2))
		}
		for i := range columns {
			columns[i] = rng.Int32N(30)
		}
		all := []float64{exchange(cells, rng.NormFloat64(), columns)}
		for _, cell := range cells {
			all = append(all, cell[:]...)
		}
		return all
	})
}

func stripedKernel[T Float](rng *rand.Rand) []T {
	const rows = 9
	size := rows * lanesOf[T]()
	dst, places := gaussian[T](rng, size), make([]uint32, rng.IntN(40), 40+farAhead)
	for i := range places {
		places[i] = rng.Uint32N(rows)<<stripeBits | rng.Uint32N(rows)
	}
	addPlaces(dst, gaussian[T](rng, size), places, nil)
	addPlaces(dst, gaussian[T](rng, size), places, gaussian[float64](rng, len(places)))
	return dst
}

func TestStripedKernelsAgreeWithTheirTwins(t *testing.T) {
	assertTwins(t, "panel", stripedKernel[float32])
	assertTwins(t, "vector", stripedKernel[float64])
}
