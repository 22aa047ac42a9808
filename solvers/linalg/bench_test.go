package linalg

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// plantedEdges draws canonical edges of one size, of which 70% lie within one of the blocks.
func plantedEdges(nodes, edges, size, blocks int) func() *network.Network {
	return sync.OnceValue(func() *network.Network {
		rng, members := rand.New(rand.NewPCG(1, 1)), parallel.Make[int32](edges*size)
		for at := 0; at < len(members); at += size {
			block, within := rng.IntN(blocks), rng.Float64() < 0.7
			for i := at; i < at+size; {
				if members[i] = rng.Int32N(int32(nodes)); within {
					members[i] += int32(block) - members[i]%int32(blocks)
				}
				if !slices.Contains(members[at:i], members[i]) {
					i++
				}
			}
		}
		layer := network.Layer{Size: size, Members: members}
		layer.Canonicalize(nodes)
		layer.Weights = nil
		return &network.Network{Nodes: nodes, Layers: []network.Layer{layer}}
	})
}

var benchmarkNetworks = []struct {
	name   string
	blocks int
	draw   func() *network.Network
}{
	{"graph-600", 3, plantedEdges(600, 60_000, 2, 3)},
	{"graph-4k", 8, plantedEdges(4096, 450_000, 2, 8)},
	{"graph-1M", 16, plantedEdges(1_000_000, 10_000_000, 2, 16)},
	{"quadruples-20k", 2, plantedEdges(20_000, 1_800_000, 4, 2)},
	{"triples-1M", 2, plantedEdges(1_000_000, 19_600_000, 3, 2)},
}

func benchmarkProduct[T Float](b *testing.B, op Operator) {
	rng := rand.New(rand.NewPCG(2, 2))
	src, dst := convert[T](gaussian[T](rng, op.Size()*lanesOf[T]())), parallel.Make[T](op.Size()*lanesOf[T]())
	apply(op, dst, src)
	for b.Loop() {
		apply(op, dst, src)
	}
}

func BenchmarkNetwork(b *testing.B) {
	for _, c := range benchmarkNetworks {
		b.Run(c.name, func(b *testing.B) {
			n := c.draw()
			op := FromNetwork(n)
			b.Run("form", func(b *testing.B) {
				for b.Loop() {
					FromNetwork(n)
				}
			})
			b.Run("vector", func(b *testing.B) { benchmarkProduct[float64](b, op) })
			b.Run("panel", func(b *testing.B) { benchmarkProduct[float32](b, op) })
			b.Run("eigen", func(b *testing.B) {
				for b.Loop() {
					pairs, _ := Eigen{Count: c.blocks, End: LargestMagnitude}.Solve(b.Context(), op)
					b.ReportMetric(float64(pairs.Steps), "steps")
				}
			})
		})
	}
}

// BenchmarkStream reads memory in order, which is the limit for the sparse products.
func BenchmarkStream(b *testing.B) {
	v := Constant(1<<25, 1)
	b.SetBytes(int64(8 * len(v)))
	for b.Loop() {
		parallel.Sum(len(v), streamGrain, func(lo, hi int) float64 { return Dot(v[lo:hi], v[lo:hi]) })
	}
}

func benchmarkMul[T Float](b *testing.B, n int) {
	rng := rand.New(rand.NewPCG(3, 3))
	x, c := DenseOf(n, n, gaussian[T](rng, n*n)), NewDense[T](n, n)
	for b.Loop() {
		Mul(c, x, x)
	}
	b.ReportMetric(2e-9*float64(n*n*n*b.N)/b.Elapsed().Seconds(), "GFLOP/s")
}

func BenchmarkDense(b *testing.B) {
	for _, n := range []int{50, 200, 1000} {
		x := randomView[float64](rand.New(rand.NewPCG(4, 4)), 2*n, n)
		a := Gram(x, x)
		b.Run(fmt.Sprint("single-", n), func(b *testing.B) { benchmarkMul[float32](b, n) })
		b.Run(fmt.Sprint("double-", n), func(b *testing.B) { benchmarkMul[float64](b, n) })
		b.Run(fmt.Sprint("cholesky-", n), func(b *testing.B) {
			for b.Loop() {
				Cholesky(a.Clone())
			}
		})
		for _, vectors := range []int{8, n} {
			b.Run(fmt.Sprint("eigen-", n, "-", vectors), func(b *testing.B) {
				var e SymEigen
				for b.Loop() {
					if e.Factorize(a) == nil {
						e.Vectors(Smallest.order(e.Values)[:vectors]...)
					}
				}
			})
		}
	}
}
