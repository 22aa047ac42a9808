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
	// pivots and factor are a partial Cholesky factorisation of the landmarks' centred Gram matrix.
	pivots []int
	factor [][]float64
	// pooled sketches both samples together. Nothing here knows which point is whose.
	pooled *align.Sketch
	dim    int
}

func newBasis(k kernel, x, y *network.Points, bandwidth float64) *basis {
	const enough = 20000 // points to place landmarks; both samples are in random order
	share := min(1, enough/float64(x.Rows+y.Rows))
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
	floor := 1e-5 * max(1, floats.Max(left))
	for pivot := floats.MaxIdx(left); left[pivot] > floor; pivot = floats.MaxIdx(left) {
		row := gram[pivot*b.count:][:b.count]
		for _, earlier := range b.factor {
			linalg.Axpy(row, -earlier[pivot], earlier)
		}
		floats.Scale(1/math.Sqrt(left[pivot]), row)
		for i, v := range row {
			left[i] -= v * v
		}
		left[pivot] = 0
		b.pivots, b.factor = append(b.pivots, pivot), append(b.factor, row)
	}
}

// features turns mean kernels at the landmarks, which it overwrites, into coordinates.
func (b *basis) features(kernels []float64) []float64 {
	floats.AddConst(-floats.Sum(kernels)/float64(b.count), kernels)
	features := make([]float64, len(b.pivots))
	for k, pivot := range b.pivots {
		features[k] = kernels[pivot] / b.factor[k][pivot]
		linalg.Axpy(kernels, -features[k], b.factor[k])
	}
	return features
}

// batched is the mean features of equal batches of points: first those of x, then those of y.
type batched struct {
	means [][]float64
	first int
}

// batch joins each sample's batches into one unless apart is set, for a caller that needs only the difference.
func (b *basis) batch(ctx context.Context, x, y cloud, apart bool) batched {
	size := max(1, min((x.rows()+y.rows())/batches, x.rows()/fewestBatches, y.rows()/fewestBatches))
	var parts []cloud
	var all batched
	for _, side := range []cloud{x, y} {
		all.first, side = len(parts), side.slice(0, side.rows()/size*size)
		step := side.rows()
		if apart {
			step = size
		}
		for lo := 0; lo < side.rows(); lo += step {
			parts = append(parts, side.slice(lo, lo+step))
		}
	}
	all.means = make([][]float64, len(parts))
	parallel.For(len(parts), 1+8192/size, func(lo, hi int) {
		kernels, scratch := make([]float64, b.count), make([]float32, b.count)
		for i := lo; i < hi; i++ {
			if clear(kernels); ctx.Err() == nil {
				b.add(kernels, scratch, b.landmarks, parts[i])
			}
			floats.Scale(1/float64(parts[i].rows()), kernels)
			all.means[i] = b.features(kernels)
		}
	})
	return all
}

// discrepancy is the unbiased squared distance between the samples' mean features.
func (all batched) discrepancy() float64 {
	x, y := all.means[:all.first], all.means[all.first:]
	distance := floats.Distance(meanOf(x), meanOf(y), 2)
	return distance*distance - meanError(x) - meanError(y)
}

func meanOf(rows [][]float64) []float64 {
	mean := make([]float64, len(rows[0]))
	for _, row := range rows {
		linalg.Axpy(mean, 1/float64(len(rows)), row)
	}
	return mean
}

// meanError is the expected squared error of the rows' mean.
func meanError(rows [][]float64) float64 {
	mean, squares := meanOf(rows), 0.0
	for _, row := range rows {
		distance := floats.Distance(row, mean, 2)
		squares += distance * distance
	}
	return squares / float64(len(rows)*max(len(rows)-1, 1))
}
