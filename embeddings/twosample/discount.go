package twosample

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// wander times a column's share of noise is the variance that its spread has from network
// to network, in units of what shuffled points show. It comes from simulation.
const wander = 40

// A discounter finds the directions in which things other than the model move the mean features.
type discounter struct {
	*basis
	cells, shares []float64
	// seen holds the orthonormal directions so far.
	seen [][]float64
}

// discount centres the batches, and removes from them every direction in which
// a change of frame moves the mean features.
//
// Alignment shrinks the observed difference in those directions, and an
// embedding's own choice of frame disturbs it there. Shuffled points feel
// neither. Without the directions, the two have one law to first order, so the
// test neither exceeds its level nor wastes it. Explained is the part of the
// discrepancy that was removed.
//
// The chance sizes of the blocks also change how far all the points of a noisy column
// spread, which shuffling misses too. Excused is the part of the rest that this accounts for.
func (b *basis) discount(all batched, frame *network.Points, noises []float64) (explained, excused float64) {
	mean := meanOf(all.Dense)
	for i := range all.Rows {
		linalg.Axpy(all.Row(i), -1, mean)
	}
	before, d := all.observed(), &discounter{basis: b}
	d.cells, d.shares = b.pooled.Cells(2 * b.count)
	moves := frameMoves(frame)
	moves = moves[:min(len(moves), len(b.pivots)/2)]
	directions := b.features(len(moves)+len(noises), 64, func(i int, kernels []float64, scratch []float32) {
		if i < len(moves) {
			d.difference(kernels, scratch, d.tangent(moves[i]))
		} else {
			d.difference(kernels, scratch, d.spread(i-len(moves)))
		}
	})
	for i := range moves {
		d.admit(directions.Row(i))
	}
	turns, along := linalg.DenseOf(len(d.seen), all.Cols, slices.Concat(d.seen...)), linalg.NewDense[float64](all.Rows, len(d.seen))
	linalg.Mul(along, all.Dense, turns.T())
	linalg.MulAdd(all.Dense, -1, along, turns)
	difference := all.difference()
	for column, noise := range noises {
		if direction := directions.Row(len(moves) + column); d.admit(direction) {
			along := linalg.Dot(difference, direction)
			excused += along * along * (1 - 1/(1+wander*noise))
		}
	}
	return max(0, before-linalg.Dot(difference, difference)), excused
}

// admit makes a direction a unit one across those seen so far, unless little is left of it.
func (d *discounter) admit(direction []float64) bool {
	whole := floats.Norm(direction, 2)
	for _, earlier := range d.seen {
		linalg.Axpy(direction, -linalg.Dot(direction, earlier), earlier)
	}
	norm := floats.Norm(direction, 2)
	if norm <= max(1e-3*whole, 1e-6) {
		return false
	}
	floats.Scale(1/norm, direction)
	d.seen = append(d.seen, direction)
	return true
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

// A change has each cell take the steps -1, 0 and 1, and weighs their mean features by a stencil.
type change struct {
	stencil [3]float64
	take    func(moved, cell []float64, step float64)
}

var firstDifference, secondDifference = [3]float64{-1, 0, 1}, [3]float64{1, -2, 1}

// tangent is the change across a small move.
func (d *discounter) tangent(m move) change {
	var speed float64
	for i, share := range d.shares {
		a, b := d.cells[i*d.dim+m[0].from], d.cells[i*d.dim+m[1].from]
		speed += share * math.Sqrt(a*a+b*b)
	}
	size := 0.2 / max(speed, 1)
	return change{firstDifference, func(moved, cell []float64, step float64) {
		for _, part := range &m {
			moved[part.to] += step * size * part.rate * cell[part.from]
		}
	}}
}

// spread is the change as a column grows noisier. One that lies to one side of zero instead
// turns towards any that is lost in the noise, which stretches it at a fixed length.
func (d *discounter) spread(column int) change {
	var mean, square float64
	for i, share := range d.shares {
		x := d.cells[i*d.dim+column]
		mean, square = mean+share*x, square+share*x*x
	}
	if 2*mean*mean <= square {
		return change{secondDifference, func(moved, _ []float64, step float64) { moved[column] += step / 2 }}
	}
	return change{firstDifference, func(moved, cell []float64, step float64) {
		moved[column] += step * 0.05 * (cell[column] - square/mean)
	}}
}

// difference sets kernels to a change in the cells' mean kernels at the landmarks. Sums is as long.
func (d *discounter) difference(kernels []float64, sums []float32, c change) {
	clear(sums)
	moved := make([]float64, len(d.cells))
	for i, weight := range c.stencil {
		if weight == 0 {
			continue
		}
		copy(moved, d.cells)
		for lo := 0; lo < len(moved); lo += d.dim {
			c.take(moved[lo:], d.cells[lo:], float64(i-1))
		}
		d.radial.Add(sums, d.landmarks, linalg.Narrow(moved, 1), linalg.Narrow(d.shares, weight))
	}
	for i, sum := range sums {
		kernels[i] = float64(sum)
	}
}
