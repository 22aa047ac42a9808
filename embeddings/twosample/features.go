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

func (b *basis) batch(ctx context.Context, x, y cloud) batched {
	size := max(1, min((x.rows()+y.rows())/batches, x.rows()/fewestBatches, y.rows()/fewestBatches))
	all := batched{make([][]float64, x.rows()/size+y.rows()/size), x.rows() / size}
	parallel.For(len(all.means), 1+8192/size, func(lo, hi int) {
		kernels, scratch := make([]float64, b.count), make([]float32, b.count)
		for i := lo; i < hi; i++ {
			from, at := x, i
			if i >= all.first {
				from, at = y, i-all.first
			}
			if clear(kernels); ctx.Err() == nil {
				b.add(kernels, scratch, b.landmarks, from.slice(at*size, (at+1)*size))
			}
			floats.Scale(1/float64(size), kernels)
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

// discount centres the batches, and removes from them every direction in which
// a change of frame moves the mean features.
//
// Alignment shrinks the observed difference in those directions, and an
// embedding's own choice of frame disturbs it there. Shuffled points feel
// neither. Without the directions, the two have one law to first order, so the
// test neither exceeds its level nor wastes it. It gives the part of the
// discrepancy that was removed.
func (b *basis) discount(all batched, frame *network.Points) float64 {
	mean := meanOf(all.means)
	for _, row := range all.means {
		floats.Sub(row, mean)
	}
	before := all.observed()
	cells, shares := b.pooled.Cells(2 * b.count)
	moves := frameMoves(frame)
	var removed [][]float64
	for _, move := range moves[:min(len(moves), len(b.pivots)/2)] {
		direction := b.tangent(move, cells, shares)
		whole := floats.Norm(direction, 2)
		for _, earlier := range removed {
			linalg.Axpy(direction, -linalg.Dot(direction, earlier), earlier)
		}
		if norm := floats.Norm(direction, 2); norm > 1e-3*whole && norm > 1e-6 {
			floats.Scale(1/norm, direction)
			removed = append(removed, direction)
			for _, row := range all.means {
				linalg.Axpy(row, -linalg.Dot(row, direction), direction)
			}
		}
	}
	return max(0, before-all.observed())
}

// A move is an infinitesimal change of frame: each of two coordinates grows in proportion to another.
type move [2]struct {
	from, to int
	rate     float64
}

// frameMoves lists the moves that keep all edge probabilities, leading columns
// first: turns within a sign, hyperbolic turns between signs, and for left and
// right points any linear map of one with its inverse transpose on the other.
func frameMoves(p *network.Points) []move {
	var moves []move
	if p.Halves {
		width := p.Dim / 2
		for i := range width {
			for j := range i + 1 {
				if moves = append(moves, move{{i, j, 1}, {width + j, width + i, -1}}); i != j {
					moves = append(moves, move{{j, i, 1}, {width + i, width + j, -1}})
				}
			}
		}
		return moves
	}
	for i, sign := range p.Values {
		for j, other := range p.Values[:i] {
			switch sign {
			case other:
				moves = append(moves, move{{i, j, 1}, {j, i, -1}})
			case -other:
				moves = append(moves, move{{i, j, 1}, {j, i, 1}})
			}
		}
	}
	return moves
}

// tangent is the change in the cells' mean features across a small move, by central differences.
func (b *basis) tangent(m move, cells, shares []float64) []float64 {
	var speed float64
	for i, share := range shares {
		speed += share * math.Hypot(cells[i*b.dim+m[0].from], cells[i*b.dim+m[1].from])
	}
	sums := make([]float32, b.count)
	for _, side := range []float64{1, -1} {
		moved := slices.Clone(cells)
		for lo := 0; lo < len(cells); lo += b.dim {
			for _, part := range m {
				moved[lo+part.to] += side * 0.2 / max(speed, 1) * part.rate * cells[lo+part.from]
			}
		}
		b.radial.Add(sums, b.landmarks, linalg.Narrow(moved, 1), linalg.Narrow(shares, side))
	}
	kernels := make([]float64, b.count)
	for i, sum := range sums {
		kernels[i] = float64(sum)
	}
	return b.features(kernels)
}
