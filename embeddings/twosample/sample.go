package twosample

import (
	"cmp"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// A Sample is a network and its points.
type Sample struct {
	Network *network.Network
	Points  *network.Points
}

// A sample is a Sample with what is known of its noise.
//
// Write the network's matrix as P + E, where P is what the points explain. For
// an eigenvector u of P with eigenvalue θ, let s be the sum of u_i² E_ij² and
// ρ = s / θ². The computed eigenvalue is then θ (1 + ρ), and ρ is the share of
// noise in the computed column (Benaych-Georges and Nadakuditi, 2011). At ρ = 1
// the column has sunk into the noise.
type sample struct {
	Sample
	// seed depends on the sample and not on its place in a list, so that neither
	// order nor company changes the result of a pair.
	seed uint64
	// order lists the nodes at random, so that any prefix is a fair subsample.
	order []int32
	// columns describes the points' first half, or all of them.
	columns []column
	// matrices has the matrix for each half. It is nil when the points are not the
	// network's adjacency spectral embedding: nothing is then known of their noise.
	matrices []linalg.Operator
	// loops is the diagonal of P, which a network lacks. E has none.
	loops []float64
	// carriers is the number of rows that would hold the noise if they shared it equally.
	carriers float64
	// wishart is nil unless the network looks like a matrix of correlations. It is measured when first asked for.
	wishart func() *wishart
	draws   [rungs]struct {
		sync.Once
		noise []float64
	}
}

type column struct {
	// sign is that of the eigenvalue, and size its magnitude.
	sign int
	size float64
	// noise is ρ. Past 1 it goes on rising as the eigenvalue falls.
	noise float64
	// doubt is ρ against the edge of the whole network's noise, if that is more. A column on
	// the quieter nodes still mixes with the noise of the others, once its eigenvalue nears theirs.
	doubt float64
	// sway is n times the sum of the squared shares that the nodes have in s. It is large where a few hubs carry the noise.
	sway float64
	// rarity is n / m - 1 for a column that a block of m nodes carries: n times the variance of log m.
	rarity float64
	// hollow is how much larger size would be if the matrix had the diagonal of P.
	hollow float64
}

// bareSample takes the points at their word: every column counts as signal.
func bareSample(given Sample) *sample {
	p := given.Points
	s := &sample{Sample: given, columns: make([]column, p.Width())}
	for c := range s.columns {
		s.columns[c].sign = 1
		if p.Values != nil {
			s.columns[c].size = math.Abs(p.Values[c])
			s.columns[c].sign = cmp.Or(cmp.Compare(p.Values[c], 0), 1)
		}
	}
	return s
}

func newSample(given Sample, seed uint64) *sample {
	s, p := bareSample(given), given.Points
	s.seed = parallel.Derive(seed^math.Float64bits(floats.Norm(p.Coords, 1)), "sample", p.Rows)
	s.wishart = sync.OnceValue(s.measureWishart)
	rng := parallel.Stream(s.seed, "order", 0)
	s.order = make([]int32, p.Rows)
	for i := range s.order {
		j := rng.IntN(i + 1)
		s.order[i] = s.order[j]
		s.order[j] = int32(i)
	}
	switch {
	case p.Values == nil:
		return s
	case p.Halves:
		matrix, transpose := linalg.Adjacency(given.Network)
		s.matrices = []linalg.Operator{matrix, transpose}
	default:
		s.matrices = []linalg.Operator{linalg.Unformed(given.Network)}
	}
	s.measureNoise(rng)
	return s
}

func pairSeed(pair [2]*sample) uint64 {
	return parallel.Derive(pair[0].seed, "pair", int(pair[1].seed>>33))
}

func (s *sample) rows() int  { return s.Points.Rows }
func (s *sample) width() int { return len(s.columns) }

// halves is 2 for left and right points, and otherwise 1.
func (s *sample) halves() int { return s.Points.Dim / s.width() }

// half is the left or right points. The other half multiplies it in P.
func (s *sample) half(h int) linalg.Dense[float64] {
	return linalg.DenseOf(s.rows(), s.Points.Dim, s.Points.Coords).Slice(0, s.rows(), h*s.width(), (h+1)*s.width())
}

func (s *sample) facing(h int) linalg.Dense[float64] { return s.half(s.halves() - 1 - h) }
