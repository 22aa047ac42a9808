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
	mean := meanOf(all.means)
	for _, row := range all.means {
		floats.Sub(row, mean)
	}
	before, d := all.observed(), &discounter{basis: b}
	d.cells, d.shares = b.pooled.Cells(2 * b.count)
	moves := frameMoves(frame)
	for _, move := range moves[:min(len(moves), len(b.pivots)/2)] {
		if direction := d.tangent(move); d.admit(direction) {
			for _, row := range all.means {
				linalg.Axpy(row, -linalg.Dot(row, direction), direction)
			}
		}
	}
	difference := floats.SubTo(mean, meanOf(all.means[:all.first]), meanOf(all.means[all.first:]))
	for column, noise := range noises {
		if direction := d.spread(column); d.admit(direction) {
			along := linalg.Dot(difference, direction)
			excused += along * along * (1 - 1/(1+wander*noise))
		}
	}
	return max(0, before-all.observed()), excused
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

// tangent is the change in the cells' mean features across a small move.
func (d *discounter) tangent(m move) []float64 {
	var speed float64
	for i, share := range d.shares {
		speed += share * math.Hypot(d.cells[i*d.dim+m[0].from], d.cells[i*d.dim+m[1].from])
	}
	return d.difference(firstDifference, func(moved, cell []float64, step float64) {
		for _, part := range m {
			moved[part.to] += step * 0.2 / max(speed, 1) * part.rate * cell[part.from]
		}
	})
}

// spread is the change as a column grows noisier. One that lies to one side of zero instead
// turns towards any that is lost in the noise, which stretches it at a fixed length.
func (d *discounter) spread(column int) []float64 {
	var mean, square float64
	for i, share := range d.shares {
		x := d.cells[i*d.dim+column]
		mean, square = mean+share*x, square+share*x*x
	}
	if 2*mean*mean <= square {
		return d.difference(secondDifference, func(moved, _ []float64, step float64) { moved[column] += step / 2 })
	}
	return d.difference(firstDifference, func(moved, cell []float64, step float64) {
		moved[column] += step * 0.05 * (cell[column] - square/mean)
	})
}

// A stencil is the weights of the steps -1, 0 and 1.
type stencil [3]float64

var firstDifference, secondDifference = stencil{-1, 0, 1}, stencil{1, -2, 1}

// difference applies a stencil to the cells' mean features, as each cell takes the steps.
func (d *discounter) difference(weights stencil, take func(moved, cell []float64, step float64)) []float64 {
	sums := make([]float32, d.count)
	for i, weight := range weights {
		if weight == 0 {
			continue
		}
		moved := slices.Clone(d.cells)
		for lo := 0; lo < len(moved); lo += d.dim {
			take(moved[lo:], d.cells[lo:], float64(i-1))
		}
		d.radial.Add(sums, d.landmarks, linalg.Narrow(moved, 1), linalg.Narrow(d.shares, weight))
	}
	kernels := make([]float64, d.count)
	for i, sum := range sums {
		kernels[i] = float64(sum)
	}
	return d.features(kernels)
}
