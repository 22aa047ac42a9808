package twosample

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/embeddings/align"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// The pooled points are cut into about batches batches of one size, at least
// fewestBatches of them from each sample.
const batches, fewestBatches = 256, 24

// A basis spans the kernel functions at a few landmarks (Nyström's method), so
// that a discrepancy is a squared distance between mean features.
type basis struct {
	kernel
	landmarks linalg.Cloud
	count     int
	// factor is the Cholesky factor of the landmarks' centred Gram matrix at the pivots, which leave little of the rest.
	pivots []int
	factor linalg.Dense[float64]
	// pooled sketches both samples together. Nothing here knows which point is whose.
	pooled *align.Sketch
	dim    int
}

// newBasis places its landmarks among at most so many points of two samples, which are in random order.
func newBasis(k kernel, x, y *network.Points, bandwidth float64, most int) *basis {
	share := min(1, float64(most)/float64(x.Rows+y.Rows))
	head := func(p *network.Points) []float64 { return p.Coords[:int(math.Ceil(share*float64(p.Rows)))*p.Dim] }
	pooled := &network.Points{Dim: x.Dim, Coords: slices.Concat(head(x), head(y))}
	pooled.Rows = len(pooled.Coords) / x.Dim
	b := &basis{kernel: k, pooled: align.NewSketch(pooled, bandwidth), dim: x.Dim}
	means, _ := b.pooled.Cells(linalg.CloudTile * min(max(x.Dim, 2), 8))
	landmarks := cloud{linalg.Narrow(means, 1), x.Dim}
	b.landmarks, b.count = landmarks.targets(), landmarks.rows()
	b.factorise(k.gram(landmarks))
	return b
}

// factorise stops where single precision leaves nothing to resolve.
func (b *basis) factorise(gram []float64) {
	left := make([]float64, b.count)
	for i := range left {
		left[i] = gram[i*b.count+i]
	}
	floor, row := 1e-5*max(1, floats.Max(left)), func(i int) []float64 { return gram[i*b.count:][:b.count] }
	for pivot := floats.MaxIdx(left); left[pivot] > floor; pivot = floats.MaxIdx(left) {
		for _, earlier := range b.pivots {
			linalg.Axpy(row(pivot), -row(earlier)[pivot], row(earlier))
		}
		floats.Scale(1/math.Sqrt(left[pivot]), row(pivot))
		for i, v := range row(pivot) {
			left[i] -= v * v
		}
		left[pivot], b.pivots = 0, append(b.pivots, pivot)
	}
	b.factor = linalg.NewDense[float64](len(b.pivots), len(b.pivots))
	for k, pivot := range b.pivots {
		for j, later := range b.pivots[k:] {
			b.factor.Set(k, k+j, row(pivot)[later])
		}
	}
}

// features has a row of coordinates for each of so many sets of mean kernels at the landmarks. Fill adds set i
// to kernels, which start at zero, and may use scratch. It takes at least grain sets on a thread.
func (b *basis) features(sets, grain int, fill func(i int, kernels []float64, scratch []float32)) linalg.Dense[float64] {
	columns := linalg.NewDense[float64](len(b.pivots), sets)
	parallel.For(sets, grain, func(lo, hi int) {
		kernels, scratch := make([]float64, b.count), make([]float32, b.count)
		for i := lo; i < hi; i++ {
			clear(kernels)
			fill(i, kernels, scratch)
			mean := floats.Sum(kernels) / float64(b.count)
			for k, pivot := range b.pivots {
				columns.Set(k, i, kernels[pivot]-mean)
			}
		}
	})
	linalg.SolveTransposed(b.factor, columns)
	return columns.T().Clone()
}

// batched has a row of mean features for each of some equal batches of points: first those of x, then those of y.
type batched struct {
	linalg.Dense[float64]
	first int
}

// batch joins each sample's batches into one unless apart is set, for a caller that needs only the difference.
func (b *basis) batch(ctx context.Context, x, y cloud, apart bool) batched {
	size := max(1, min((x.rows()+y.rows())/batches, x.rows()/fewestBatches, y.rows()/fewestBatches))
	var parts []cloud
	var first int
	for _, side := range []cloud{x, y} {
		first, side = len(parts), side.slice(0, side.rows()/size*size)
		step := side.rows()
		if apart {
			step = size
		}
		for lo := 0; lo < side.rows(); lo += step {
			parts = append(parts, side.slice(lo, lo+step))
		}
	}
	return batched{b.features(len(parts), 1+8192/size, func(i int, kernels []float64, scratch []float32) {
		if ctx.Err() == nil {
			b.add(kernels, scratch, b.landmarks, parts[i])
		}
		floats.Scale(1/float64(parts[i].rows()), kernels)
	}), first}
}

// sides is the rows of x and those of y.
func (all batched) sides() (x, y linalg.Dense[float64]) {
	return all.Slice(0, all.first, 0, all.Cols), all.Slice(all.first, all.Rows, 0, all.Cols)
}

// difference is that between the samples' mean features.
func (all batched) difference() []float64 {
	x, y := all.sides()
	difference := meanOf(x)
	floats.Sub(difference, meanOf(y))
	return difference
}

// observed is its squared length.
func (all batched) observed() float64 {
	difference := all.difference()
	return linalg.Dot(difference, difference)
}

// discrepancy is that less its bias.
func (all batched) discrepancy() float64 {
	x, y := all.sides()
	return all.observed() - meanError(x) - meanError(y)
}

func meanOf(m linalg.Dense[float64]) []float64 {
	mean := make([]float64, m.Cols)
	for i := range m.Rows {
		linalg.Axpy(mean, 1/float64(m.Rows), m.Row(i))
	}
	return mean
}

// meanError is the expected squared error of the rows' mean.
func meanError(m linalg.Dense[float64]) float64 {
	mean, squares := meanOf(m), 0.0
	for i := range m.Rows {
		distance := floats.Distance(m.Row(i), mean, 2)
		squares += distance * distance
	}
	return squares / float64(m.Rows*max(m.Rows-1, 1))
}
