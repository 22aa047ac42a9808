package twosample

import (
	"cmp"
	"math"
	"math/rand/v2"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// probes is the number of random vectors that measure the noise in each row.
const probes = linalg.Lanes - 1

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
	// carriers is the number of rows that would hold the noise if they shared it equally.
	carriers float64
	draws  [rungs]struct {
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
}

// bareSample takes the points at their word: every column counts as signal.
func bareSample(given Sample) *sample {
	p := given.Points
	s := &sample{Sample: given, columns: make([]column, p.Dim)}
	if p.Halves {
		s.columns = s.columns[:p.Dim/2]
	}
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
		s.matrices = []linalg.Operator{linalg.FromNetwork(given.Network)}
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

// unexplained is E times block, or E' times block for the right half.
func (s *sample) unexplained(h int, block linalg.Dense[float64]) linalg.Dense[float64] {
	n := s.rows()
	product := linalg.NewDense[float64](n, block.Cols)
	in, out := linalg.NewDense[float32](n, linalg.Lanes), linalg.NewDense[float32](n, linalg.Lanes)
	for lo := 0; lo < block.Cols; lo += linalg.Lanes {
		hi := min(lo+linalg.Lanes, block.Cols)
		linalg.Copy(in.Slice(0, n, 0, hi-lo), block.Slice(0, n, lo, hi))
		s.matrices[h].ApplyPanel(out.Data, in.Data)
		linalg.Copy(product.Slice(0, n, lo, hi), out.Slice(0, n, 0, hi-lo))
	}
	inner := linalg.Gram(s.facing(h), block)
	for c, column := range s.columns {
		floats.Scale(float64(column.sign), inner.Row(c))
	}
	linalg.MulAdd(product, -1, s.half(h), inner)
	return product
}

// rowNoise estimates the sum of squares of each row of E by random signs. It
// gives nil when the first column is no eigenvector of the matrix.
func (s *sample) rowNoise(h int, rng *rand.Rand) []float64 {
	block, own, facing := linalg.NewDense[float64](s.rows(), probes+1), s.half(h), s.facing(h)
	for i := range s.rows() {
		signs, row := rng.Uint64(), block.Row(i)
		for k := range probes {
			row[k] = float64(signs>>k&1)*2 - 1
		}
		row[probes] = facing.At(i, 0)
	}
	product, squares := s.unexplained(h, block), make([]float64, s.rows())
	var misfit float64
	for i := range squares {
		row := product.Row(i)
		squares[i] = floats.Dot(row[:probes], row[:probes]) / probes
		misfit += own.At(i, 0) * row[probes]
	}
	// The slack allows for a diagonal that the embedding filled in.
	if size := s.columns[0].size; math.Abs(misfit) <= 0.6*size*size && !math.IsInf(floats.Sum(squares), 0) {
		return squares
	}
	return nil
}

// measureNoise sets each column's ρ. A column counts as noise until it proves
// otherwise, which keeps the spike of one hub or one heavy edge from passing as structure.
func (s *sample) measureNoise(rng *rand.Rand) {
	residual := make([][]float64, s.halves())
	for h := range residual {
		if residual[h] = s.rowNoise(h, rng); residual[h] == nil {
			s.matrices = nil
			return
		}
	}
	shift := func(c int, by float64) {
		for h, squares := range residual {
			for i := range squares {
				v := s.Points.Coords[i*s.Points.Dim+h*s.width()+c]
				squares[i] += by * s.columns[c].size * v * v
			}
		}
	}
	for c := range s.columns {
		shift(c, 1)
	}
	for c := range s.columns {
		if s.columns[c].noise = s.noiseOf(c, residual); s.columns[c].noise < clearly {
			shift(c, -1)
		}
	}
	for c := range s.columns {
		s.columns[c].noise = s.noiseOf(c, residual)
	}
	for _, squares := range residual {
		if norm := floats.Norm(squares, 2); norm > 0 {
			s.carriers += math.Pow(floats.Sum(squares)/norm, 2)
		}
	}
}

// noiseOf solves λ / (2 √s) = (1 + ρ) / (2 √ρ) for ρ.
func (s *sample) noiseOf(c int, residual [][]float64) float64 {
	size := s.columns[c].size
	if size <= 1e-9*s.columns[0].size {
		return math.Inf(1)
	}
	var edge float64
	for h, squares := range residual {
		var sum float64
		for i, square := range squares {
			v := s.Points.Coords[i*s.Points.Dim+h*s.width()+c]
			sum += v * v / size * square
		}
		edge += 2 * math.Sqrt(max(sum, 0)) / float64(len(residual))
	}
	if edge >= size {
		return edge / size
	}
	root := edge / (size + math.Sqrt(size*size-edge*edge))
	return root * root
}
