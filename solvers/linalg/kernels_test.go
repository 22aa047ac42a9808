package linalg

import (
	"math/rand/v2"
	"testing"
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
