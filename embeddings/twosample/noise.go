package twosample

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/solvers/linalg"
)

// probes is the number of random vectors that measure the noise in each row.
const probes = linalg.Lanes - 1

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

// rowNoise estimates the sum of squares of each row of E by random signs. Misfit
// is the matrix's Rayleigh quotient at the first column, less that column's eigenvalue.
func (s *sample) rowNoise(h int, rng *rand.Rand) (squares []float64, misfit float64) {
	block, own, facing := linalg.NewDense[float64](s.rows(), probes+1), s.half(h), s.facing(h)
	for i := range s.rows() {
		signs, row := rng.Uint64(), block.Row(i)
		for k := range probes {
			row[k] = float64(signs>>k&1)*2 - 1
		}
		row[probes] = facing.At(i, 0)
	}
	product, squares := s.unexplained(h, block), make([]float64, s.rows())
	for i := range squares {
		row := product.Row(i)
		squares[i] = floats.Dot(row[:probes], row[:probes]) / probes
		misfit += own.At(i, 0) * row[probes]
	}
	if misfit != 0 {
		misfit /= s.columns[0].size
	}
	return squares, misfit
}

// measureNoise sets each column's ρ. A column counts as noise until it proves
// otherwise, which keeps the spike of one hub or one heavy edge from passing as structure.
func (s *sample) measureNoise(rng *rand.Rand) {
	residual := make([][]float64, s.halves())
	var misfit float64
	for h := range residual {
		// The slack allows for a diagonal that the embedding filled in.
		residual[h], misfit = s.rowNoise(h, rng)
		if fits := math.Abs(misfit) <= 0.6*s.columns[0].size && floats.Sum(residual[h]) < math.Inf(1); !fits {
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
	s.measureHollow(-misfit)
}

// measureHollow finds what each eigenvalue loses by the lack of loops, beyond a
// diagonal that the embedding filled in. The loss does not grow with the network,
// so it weighs more in a smaller one.
func (s *sample) measureHollow(filled float64) {
	left, right := s.half(0), s.facing(0)
	for i := range s.rows() {
		x, y, loop := left.Row(i), right.Row(i), -filled
		for c, column := range s.columns {
			if column.noise < 1 {
				loop += float64(column.sign) * x[c] * y[c]
			}
		}
		for c, column := range s.columns {
			if column.noise < 1 {
				s.columns[c].hollow += float64(column.sign) * x[c] * y[c] / column.size * loop
			}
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
