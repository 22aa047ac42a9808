package twosample

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/solvers/linalg"
)

// probes is the number of random vectors that measure the noise in each row. The error in
// the edge of the noise goes as 1 / sqrt(rows probes), and must stay well inside the margin of clearly.
func (s *sample) probes() int { return linalg.Lanes*min(8, 1+800/s.rows()) - 1 }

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
	for i, loop := range s.loops {
		linalg.Axpy(product.Row(i), loop, block.Row(i))
	}
	return product
}

// rowNoise estimates the sum of squares of each row of E by random signs. Misfit
// is the Rayleigh quotient of E at the first column.
func (s *sample) rowNoise(h int, rng *rand.Rand) (squares []float64, misfit float64) {
	probes := s.probes()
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
		squares[i] = floats.Dot(row[:probes], row[:probes]) / float64(probes)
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
	s.loops = make([]float64, s.rows())
	for c := range s.columns {
		s.addLoops(s.loops, c, 1)
	}
	for h := range residual {
		residual[h], misfit = s.rowNoise(h, rng)
	}
	// What loops do not explain of the misfit is a diagonal that the embedding filled in, or else another matrix.
	filled := s.meanLoop(0) - misfit
	if fits := math.Abs(filled) <= 0.6*s.columns[0].size && floats.Sum(residual[0]) < math.Inf(1); !fits {
		s.matrices = nil
		return
	}
	for c, column := range s.columns {
		s.columns[c].hollow = float64(column.sign) * (s.meanLoop(c) - filled)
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
	// The edge of all the noise goes by the size-biased mean of the rows, less the probes' own scatter.
	var bulk float64
	for _, squares := range residual {
		if norm, sum := floats.Norm(squares, 2), floats.Sum(squares); norm > 0 && sum > 0 {
			s.carriers += sum * sum / (norm * norm)
			bulk += 2 * norm / math.Sqrt(sum*(1+2/float64(s.probes()))) / float64(len(residual))
		}
	}
	for c, column := range s.columns {
		noise := s.noiseOf(c, residual)
		s.columns[c].sway = s.swayOf(c, residual)
		if s.columns[c].noise, s.columns[c].doubt = noise, noise; noise < 1 {
			s.columns[c].doubt = max(noise, shareAt(bulk, column.size+column.hollow))
		}
	}
	s.measureRarity()
}

// addLoops adds a multiple of column c's part in the diagonal of P, unless it sits on a few nodes: it then stands for edges and not for a model.
func (s *sample) addLoops(loops []float64, c int, times float64) {
	terms := s.half(0).Column(c)
	floats.Mul(terms, s.facing(0).Column(c))
	if floats.Norm(terms, 2) < 0.4*s.columns[c].size {
		floats.AddScaled(loops, times*float64(s.columns[c].sign), terms)
	}
}

// meanLoop is the Rayleigh quotient of the loops at column c.
func (s *sample) meanLoop(c int) (mean float64) {
	if s.columns[c].size == 0 {
		return 0
	}
	left, right := s.half(0), s.facing(0)
	for i, loop := range s.loops {
		mean += left.At(i, c) * right.At(i, c) / s.columns[c].size * loop
	}
	return mean
}

// noiseOf is ρ of a column, where the edge 2 √s is that of the nodes that it lies on.
func (s *sample) noiseOf(c int, residual [][]float64) float64 {
	size := s.columns[c].size + s.columns[c].hollow
	if min(size, s.columns[c].size) <= 1e-9*s.columns[0].size {
		return math.Inf(1)
	}
	var edge float64
	for h, squares := range residual {
		var sum float64
		for i, square := range squares {
			v := s.Points.Coords[i*s.Points.Dim+h*s.width()+c]
			sum += v * v / s.columns[c].size * square
		}
		edge += 2 * math.Sqrt(max(sum, 0)) / float64(len(residual))
	}
	return shareAt(edge, size)
}

func (s *sample) swayOf(c int, residual [][]float64) (sway float64) {
	for h, squares := range residual {
		parts := s.half(h).Column(c)
		floats.Mul(parts, parts)
		floats.Mul(parts, squares)
		if sum := floats.Norm(parts, 1); sum > 0 {
			sway = max(sway, float64(len(parts))*floats.Dot(parts, parts)/(sum*sum))
		}
	}
	return sway
}

// shareAt solves size / edge = (1 + ρ) / (2 √ρ) for ρ.
func shareAt(edge, size float64) float64 {
	if edge >= size {
		return edge / size
	}
	root := edge / (size + math.Sqrt(size*size-edge*edge))
	return root * root
}
