package twosample

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/embeddings/align"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// A fade is an axis that one sample shows and the other has lost by chance. An eigenvalue follows the size of its block, so a small
// block may sink into the noise. That then spreads all the points along the axis, which would pass for a large difference.
type fade struct {
	axis int
	// side is the sample that has lost it.
	side int
	// share is how much of it to leave out, up to 1.
	share float64
}

// fades lists the axes that are much noisier in one sample, as far as chance explains that. The limits come from simulation.
func (f frame) fades(pair [2]*sample) (fades []fade) {
	nodes := min(pair[0].rows(), pair[1].rows())
	for k, a := range f {
		doubts, side := [2]float64{1, 1}, 0
		for side, c := range a.columns {
			if c != absent {
				doubts[side] = min(1, pair[side].shrunk(c, nodes).doubt)
			}
		}
		if doubts[1] > doubts[0] {
			side = 1
		}
		lost := (doubts[side] - doubts[1-side] - 0.1) / 0.25
		if a.filler || lost <= 0 || a.columns[side] == absent {
			continue
		}
		if plausible := (3 - a.deviations(pair, side)) / 0.6; plausible > 0 {
			fades = append(fades, fade{k, side, min(1, lost) * min(1, plausible)})
		}
	}
	return fades
}

// deviations is how far, in standard deviations, the axis's block must have shrunk to hide under the eigenvalue
// that one side has there. It solves θ + s / θ = that eigenvalue, with the s of the other side.
func (a axis) deviations(pair [2]*sample, side int) float64 {
	shown, hidden := pair[1-side], pair[side]
	c, growth := shown.columns[a.columns[1-side]], float64(hidden.rows())/float64(shown.rows())
	theta, cover := c.size/(1+c.noise), 1.05*hidden.columns[a.columns[side]].size
	hiding := (cover + math.Sqrt(max(0, cover*cover-4*c.noise*theta*theta*growth))) / 2
	return math.Log(theta*growth/hiding) / math.Sqrt(c.rarity*(1+growth)/float64(hidden.rows()))
}

// measureRarity reads the sizes of blocks from the leverages in the clear columns, which are 1 / m in a block of m nodes.
// When a column is lost the later ones of its sign move up, so each takes the rarity of an earlier one if that is more.
func (s *sample) measureRarity() {
	means, shares := make([]float64, s.width()), make([]float64, s.width())
	for h := range s.halves() {
		for i, points := 0, s.half(h); i < s.rows(); i++ {
			for c, x := range points.Row(i) {
				if s.columns[c].doubt < clearly {
					shares[c] = x * x / s.columns[c].size
				}
			}
			linalg.Axpy(means, floats.Sum(shares)/float64(s.halves()), shares)
		}
	}
	for c, own := range s.columns {
		for earlier, other := range s.columns[:c+1] {
			if other.sign == own.sign {
				s.columns[c].rarity = max(s.columns[c].rarity, float64(s.rows())*means[earlier]-1)
			}
		}
	}
}

// muffled is the points with the lost axis shortened in its own sample, so that an alignment does not turn to suit its noise.
func (d fade) muffled(points [2]*network.Points) [2]*network.Points {
	p := *points[d.side]
	p.Coords, points[d.side] = slices.Clone(p.Coords), &p
	for at := d.axis; at < len(p.Coords); at += p.Width() {
		p.Coords[at] *= 1 - 0.6*d.share
	}
	return points
}

// remove takes it from both samples, once the second has taken this turn.
func (d fade) remove(points [2]*network.Points, turn align.Map) {
	direction := make([]float64, points[0].Width())
	if direction[d.axis] = 1; d.side == 1 {
		copy(direction, turn[d.axis*points[0].Dim:])
	}
	for _, p := range points {
		for half := range slices.Chunk(p.Coords, len(direction)) {
			linalg.Axpy(half, -d.share*linalg.Dot(half, direction), direction)
		}
	}
}
