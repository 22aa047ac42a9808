package twosample

import (
	"math"

	"github.com/coterie/coterie/solvers/linalg"
)

// The noise of a smaller network is drawn once for each power of two, from
// 2^lowestRung, by which its variance may exceed the sample's own.
const lowestRung, rungs = -2, 24

// shrunk is column c as a network of the same model would have it with so many nodes, at most the sample's own.
func (s *sample) shrunk(c, nodes int) column {
	column := s.columns[c]
	column.noise = column.noise * float64(s.rows()) / float64(nodes)
	column.doubt = column.doubt * float64(s.rows()) / float64(nodes)
	return column
}

// draw is the change in the points, up to each column's scale, when every node is
// placed by its edges to a random part of the network alone, of about so many nodes.
//
// Alyakin, Agterberg, Helm and Priebe (2020) draw this noise from the Gaussian
// limit of an unweighted graph. Taken from the edges themselves, it also has the
// right law for weights, directions and the skew of sparse networks.
func (s *sample) draw(nodes int) []float64 {
	excess := float64(s.rows())/float64(nodes) - 1
	rung := min(max(int(math.Round(math.Log2(excess))), lowestRung), lowestRung+rungs-1)
	d := &s.draws[rung-lowestRung]
	d.Do(func() {
		kept := max(1, int(float64(s.rows())/(1+math.Ldexp(1, rung))))
		d.noise = make([]float64, len(s.Points.Coords))
		whole := linalg.DenseOf(s.rows(), s.Points.Dim, d.noise)
		for h := range s.halves() {
			block := s.facing(h).Clone()
			for place, node := range s.order {
				weight := -1.0
				if place < kept {
					weight += float64(s.rows()) / float64(kept)
				}
				for c, column := range s.columns {
					block.Row(int(node))[c] *= weight * float64(column.sign)
				}
			}
			linalg.Copy(whole.Slice(0, s.rows(), h*s.width(), (h+1)*s.width()), s.unexplained(h, block))
		}
	})
	return d.noise
}

// blend gives the factors of column c and of its draw whose sum is as noisy as
// the column of a network with so many nodes. In units of θ / n, a column has
// 1 - ρ² of signal and ρ + ρ² of noise, or 2 √ρ of noise alone past ρ = 1.
//
// Seen is ρ of the smaller network's own column. Sparse or heavy-tailed edges make
// ρ grow a little faster than the nodes fall, so seen holds where it is near the forecast.
// At nearly equal sizes it says only how much two estimates of ρ differ.
func (s *sample) blend(c, nodes int, seen float64, draw []float64) (own, drawn float64) {
	column, ratio := s.columns[c], float64(s.rows())/float64(nodes)
	from, to := column.noise, s.shrunk(c, nodes).noise
	switch {
	case math.IsInf(from, 1):
		return 0, 0
	case from >= 1:
		// A solver may leave such a column short of the edge, where it belongs.
		return math.Sqrt(from * (1 + column.hollow/column.size) * math.Sqrt(ratio)), 0
	case draw == nil:
		return 1, 0
	}
	leeway := 0.1 * min(1, ratio-1)
	to = min(max(seen, from, (1-leeway)*to), (1+2*leeway)*to)
	missing := 2 * math.Sqrt(to)
	if to < 1 {
		own = math.Sqrt((1 - to*to) / (1 - from*from))
		missing = to + to*to - own*own*(from+from*from)
	}
	var squares float64
	for at := c; at < len(draw); at += s.width() {
		squares += draw[at] * draw[at]
	}
	if squares == 0 || missing <= 0 {
		return 1, 0
	}
	// The missing loops cost an eigenvalue as much at any size, so they weigh more in a smaller network.
	theta := column.size / (1 + from)
	own *= math.Sqrt(max(0, 1-column.hollow/theta*(ratio-1)))
	return own, math.Sqrt(missing * theta * float64(s.halves()) / squares)
}

// leastUsable is the fewest points of a network that are worth a test.
const leastUsable = 16

// usable is how many points of one side of a pair to compare.
//
// The correction for size errs by about the share of noise that it adds, and very
// many points would detect that error. Simulation puts the harmless number at 1
// over its square, but no lower than 1,500. Where a node has only a few edges, their
// count shapes its noise, and the harmless number falls as the square of that. Points beyond 16 times the other side's add next to nothing.
func (f frame) usable(pair [2]*sample, side int) int {
	big := 1
	if pair[0].rows() > pair[1].rows() {
		big = 0
	}
	smaller, larger := pair[1-big], pair[big]
	// A column's part in the points' squared length is its eigenvalue.
	var added, length float64
	for _, a := range f {
		if c := a.columns[big]; c != absent && !a.filler {
			column := larger.columns[c]
			added += column.size * (min(larger.shrunk(c, smaller.rows()).noise, 1) - min(column.noise, 1))
			length += column.size
		}
	}
	harmless := float64(smaller.rows())
	if added > 0 {
		harmless = min(harmless, max(1500, length*length/(added*added)))
	}
	if missing := 1 - float64(smaller.rows())/float64(larger.rows()); missing > 0 {
		degree := float64(smaller.Network.Incidences()) / float64(smaller.rows()*smaller.halves())
		harmless = min(harmless, max(leastUsable, 2.5*degree*degree/missing))
	}
	return int(math.Round(harmless / float64(smaller.rows()) * float64(min(pair[side].rows(), 16*max(smaller.rows(), 100)))))
}
