package linalg

import (
	"math"
	"slices"
	"unsafe"

	"github.com/coterie/coterie/framework/parallel"
)

// A Coupling is the weight with which one row pulls on another.
type Coupling[T Float] struct {
	Row    int32
	Weight T
}

// A Sweep is over-relaxed coordinate ascent on unit vectors: the Mixing method of
// Wang, Chang and Kolter (2017), with momentum. An update turns one row v of the
// block towards its field g, a weighted sum of the source's rows, and past it:
//
//	v = unit(g - drag |g| v),   drag = momentum / (1 + momentum)
//
// For momentum in [0, 1) this never lowers <g, v>.
type Sweep[T Float] struct {
	// Block and Source hold rows of Width entries, a multiple of Lanes. If they are
	// one array, each update sees those before it. If not, updates may run concurrently.
	Block, Source []T
	Width         int
	// Update u has the couplings Offsets[u] to Offsets[u+1]. The first also names
	// the row to turn, and its weight must keep the field from being exactly zero.
	Offsets   []int64
	Couplings []Coupling[T]
	// The source's rows from FirstSum on are running sums: an update adds its move
	// to those that it is coupled to, which must come last in its list.
	FirstSum int
	// Lengths receives |g - drag |g| v| of each update.
	Lengths []T
}

// Run makes the updates from lo up to hi in turn, and gives the sum of the squared moves.
func (s *Sweep[T]) Run(lo, hi int, momentum float64) float64 {
	drag := momentum / (1 + momentum)
	kernels := [...]func([]float32, []float32, []float32, []uint64, []int64, int, int, float32) float32{
		1: sweep8AVX2, 2: sweep16AVX2, 3: sweep24AVX2, 4: sweep32AVX2, 6: sweep48AVX2, 8: sweep64AVX2, 12: sweep96AVX2,
	}
	vectors := s.Width / Lanes
	if !useAVX2 || sizeOf[T]() != 4 || lo == hi || vectors >= len(kernels) || kernels[vectors] == nil {
		return float64(s.runPortable(lo, hi, T(drag)))
	}
	far := prefetchDistance(s.Source[:len(s.Source)/4], len(s.Couplings)-int(s.Offsets[hi]))
	couplings := unsafe.Slice((*uint64)(unsafe.Pointer(&s.Couplings[0])), len(s.Couplings))
	return float64(kernels[vectors](view[float32](s.Block), view[float32](s.Source), view[float32](s.Lengths[lo:hi]),
		couplings, s.Offsets[lo:hi+1], s.FirstSum, far, float32(drag)))
}

func (s *Sweep[T]) runPortable(lo, hi int, drag T) (moved T) {
	field := make([]T, s.Width)
	for u := lo; u < hi; u++ {
		own, others := s.Couplings[s.Offsets[u]], s.Couplings[s.Offsets[u]+1:s.Offsets[u+1]]
		s.gather(field, others)
		Axpy(field, own.Weight, s.Source[int(own.Row)*s.Width:])
		v := s.Block[int(own.Row)*s.Width:][:len(field)]
		Axpy(field, -drag*rowLength(field), v)
		s.Lengths[u] = rowLength(field)
		for k, unit := 0, 1/s.Lengths[u]; k < len(field); k++ {
			next := field[k] * unit
			field[k], v[k] = next-v[k], next
			moved += field[k] * field[k]
		}
		for at := len(others) - 1; at >= 0 && int(others[at].Row) >= s.FirstSum; at-- {
			Axpy(s.Source[int(others[at].Row)*s.Width:][:s.Width], 1, field)
		}
	}
	return moved
}

// gather sets field to the weighted sum of rows, Lanes columns at a time so that the sums stay in registers.
func (s *Sweep[T]) gather(field []T, couplings []Coupling[T]) {
	for k := 0; k < len(field); k += Lanes {
		var a, b, c, d, e, f, g, h T
		for _, pull := range couplings {
			x, w := (*[Lanes]T)(s.Source[int(pull.Row)*s.Width+k:]), pull.Weight
			a, b, c, d = a+w*x[0], b+w*x[1], c+w*x[2], d+w*x[3]
			e, f, g, h = e+w*x[4], f+w*x[5], g+w*x[6], h+w*x[7]
		}
		*(*[Lanes]T)(field[k:]) = [Lanes]T{a, b, c, d, e, f, g, h}
	}
}

func rowLength[T Float](row []T) T {
	var square T
	for _, x := range row {
		square += x * x
	}
	return T(math.Sqrt(float64(square)))
}

// Recentre takes shift from the vectors v / mobility, for the first rows v of
// block, and leaves each result as a unit row and a mobility again. It gives the
// sum of the rows. The width, len(shift), is a multiple of Lanes.
func Recentre[T Float](block, mobility, shift []T) []float64 {
	width := len(shift)
	return parallel.Sums(len(mobility), 1024, width, func(lo, hi int, total []float64) {
		recentre(block[lo*width:hi*width], mobility[lo:hi], shift)
		AddRows(total, block[lo*width:hi*width])
	})
}

func recentre[T Float](block, mobility, shift []T) {
	if useAVX2 && sizeOf[T]() == 4 {
		recentreAVX2(view[float32](block), view[float32](mobility), view[float32](shift))
		return
	}
	for i := range mobility {
		row := block[i*len(shift):][:len(shift)]
		Axpy(row, -mobility[i], shift)
		unit := 1 / rowLength(row)
		mobility[i] *= unit
		for k := range row {
			row[k] *= unit
		}
	}
}

// AddRows adds to total each row of its width, on one thread. It first folds them into a few rows in precision T.
func AddRows[T Float](total []float64, rows []T) {
	folded := make([]T, len(total)*(1+len(rows)/len(total)/32))
	for run := range slices.Chunk(rows, len(folded)) {
		Axpy(folded[:len(run)], 1, run)
	}
	for row := range slices.Chunk(folded, len(total)) {
		for k, sum := range row {
			total[k] += float64(sum)
		}
	}
}
