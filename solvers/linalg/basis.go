package linalg

import (
	"math"
	"math/rand/v2"

	"github.com/coterie/coterie/framework/parallel"
)

// chunkRows is the number of rows of a panel that a sweep keeps in the cache.
const chunkRows = 256

// A basis is tall columns in slabs, each the argument of one product: panels in
// single precision, and vectors in double.
type basis[T Float] struct {
	rows, lanes int
	slabs       [][]T
	seed        uint64
	// slack is the overlap between unit columns that is not worth removing.
	slack         float64
	scratch, sums *scratch
}

func newBasis[T Float](rows int, seed uint64) basis[T] {
	return basis[T]{rows: rows, lanes: lanesOf[T](), seed: seed, scratch: new(scratch), sums: new(scratch)}
}

func (b *basis[T]) reserve(slabs int) {
	for len(b.slabs) < slabs {
		b.slabs = append(b.slabs, parallel.Make[T](b.rows*b.lanes))
	}
}

func (b *basis[T]) column(j int) Dense[T] {
	return DenseOf(b.rows, b.lanes, b.slabs[j/b.lanes]).Slice(0, b.rows, j%b.lanes, j%b.lanes+1)
}

func (b *basis[T]) randomizeColumn(j int) {
	b.seed = parallel.Derive(b.seed, "column", j)
	randomize(b.slabs[j/b.lanes], j%b.lanes, b.lanes, b.seed)
}

// randomize fills one lane of a slab with uniform noise of about unit length.
func randomize[T Float](slab []T, lane, lanes int, seed uint64) {
	rows := len(slab) / lanes
	scale := math.Sqrt(3/float64(rows)) / (1 << 63)
	parallel.For(rows, rowGrain, func(lo, hi int) {
		source := rand.NewPCG(seed, parallel.Derive(seed, "rows", lo))
		for row := lo; row < hi; row++ {
			slab[row*lanes+lane] = T(float64(int64(source.Uint64())) * scale)
		}
	})
}

// sweep sets dst to src times m, unless src is nil, and then gives the inner
// products of against with dst. It passes over memory once, and the three may overlap.
func (b *basis[T]) sweep(dst, src [][]T, m Dense[float64], against [][]T) Dense[float64] {
	lanes, cells := b.lanes, b.lanes*b.lanes
	chunk, length := chunkRows*Lanes*4/sizeOf[T](), b.rows*lanes
	// Tasks are few enough to keep a result for each, and long enough to be worth a thread.
	grain := chunk * max(1+128/(len(dst)*(len(src)+len(against))), parallel.Chunks(length, 32*chunk))
	tiles := tilesOf[T](m, lanes)
	size := len(against) * len(dst) * cells
	parts, release := b.sums.borrow[float64](parallel.Chunks(length, grain) * size)
	defer release()
	parallel.For(length, grain, func(first, last int) {
		mixed, release := b.scratch.borrow[T](len(dst) * chunk)
		defer release()
		part := parts[first/grain*size:][:size]
		clear(part)
		for lo := first; lo < last; lo += chunk {
			hi := min(last, lo+chunk)
			if src != nil {
				combine(dst, src, tiles, mixed, lo, hi)
			}
			for i, left := range against {
				for j, right := range dst {
					addInner(part[(i*len(dst)+j)*cells:][:cells], left[lo:hi], right[lo:hi])
				}
			}
		}
	})
	inner := NewDense[float64](len(against)*lanes, len(dst)*lanes)
	for at := 0; at < len(parts); at += lanes {
		tile, row := at%size/cells, at%cells/lanes
		Axpy(inner.Row(tile/len(dst)*lanes + row)[tile%len(dst)*lanes:][:lanes], 1, parts[at:])
	}
	return inner
}

// tilesOf cuts m into squares of side lanes, row after row. A square of zeros is nil.
func tilesOf[T Float](m Dense[float64], lanes int) [][]T {
	tiles, cells := make([][]T, 0, m.Rows*m.Cols/(lanes*lanes)), make([]T, m.Rows*m.Cols)
	for top := 0; top < m.Rows; top += lanes {
		for left := 0; left < m.Cols; left += lanes {
			var tile []T
			for i := range lanes {
				for j := range lanes {
					if v := m.At(top+i, left+j); v != 0 {
						tile, cells[i*lanes+j] = cells[:lanes*lanes], T(v)
					}
				}
			}
			tiles, cells = append(tiles, tile), cells[lanes*lanes:]
		}
	}
	return tiles
}

// combine sets entries lo to hi of dst to those of src times the tiles, by way of mixed.
func combine[T Float](dst, src, tiles [][]T, mixed []T, lo, hi int) {
	size := hi - lo
	clear(mixed[:len(dst)*size])
	for i, from := range src {
		for j, tile := range tiles[i*len(dst):][:len(dst)] {
			if tile != nil {
				addMixed(mixed[j*size:][:size], from[lo:hi], tile)
			}
		}
	}
	for j, to := range dst {
		copy(to[lo:hi], mixed[j*size:])
	}
}

// orthonormalize replaces the block Z of width slabs from first by Q, orthonormal
// and orthogonal to the slabs V before it, where Z = V along + Q r. Z should lie
// mostly off the slabs before recent. A column that vanishes is replaced by noise.
func (b *basis[T]) orthonormalize(recent, first, width int) (along, r Dense[float64]) {
	block, all := b.slabs[first:first+width], b.slabs[:first+width]
	known, columns := first*b.lanes, width*b.lanes
	along, r = NewDense[float64](known, columns), identity(columns)
	var inner Dense[float64]
	if first == 0 {
		inner = b.sweep(block, nil, inner, all)
	} else {
		near := b.sweep(block, nil, inner, b.slabs[recent:first])
		Copy(along.Slice(recent*b.lanes, known, 0, columns), near)
		inner = b.sweep(block, all[recent:], removal(near, r), all)
	}
	const passes = 12 // Each gains several digits, so this is reached only by numbers that are not finite.
	for range passes {
		overlap, gram := inner.Slice(0, known, 0, columns), inner.Slice(known, known+columns, 0, columns)
		if b.replaceVanished(gram, r, known) {
			inner = b.sweep(block, nil, Dense[float64]{}, all)
			continue
		}
		b.dropSlight(overlap, gram)
		factor, sound := factorRemainder(overlap, gram)
		MulAdd(along, 1, overlap, r)
		Mul(r, factor, r.Clone())
		inverse := identity(columns)
		SolveTransposed(factor, inverse)
		if sound {
			b.sweep(block, all, removal(overlap, inverse.T()), nil)
			break
		}
		inner = b.sweep(block, all, removal(overlap, inverse.T()), all)
	}
	return along, r
}

// dropSlight clears the overlaps with each slab that are all within the slack, so that the slab need not be read again.
func (b *basis[T]) dropSlight(overlap, gram Dense[float64]) {
	for top := 0; top < overlap.Rows; top += b.lanes {
		slight := true
		for i := top; slight && i < top+b.lanes; i++ {
			for j, v := range overlap.Row(i) {
				slight = slight && v*v <= b.slack*b.slack*gram.At(j, j)
			}
		}
		for i := top; slight && i < top+b.lanes; i++ {
			clear(overlap.Row(i))
		}
	}
}

// replaceVanished puts noise in the columns from first whose length, by gram, is
// too small to square, and clears their rows of r.
func (b *basis[T]) replaceVanished(gram, r Dense[float64], first int) (replaced bool) {
	least := 1e-28
	if b.lanes == 1 {
		least = 1e-60
	}
	for j := range gram.Rows {
		if gram.At(j, j) < least {
			b.randomizeColumn(first + j)
			clear(r.Row(j))
			replaced = true
		}
	}
	return replaced
}

// factorRemainder is the Cholesky factor of gram - overlap'overlap, with any pivot
// lost to rounding raised. It is sound when no column lost most of its length,
// so that dividing by it leaves the block orthonormal to working precision.
func factorRemainder(overlap, gram Dense[float64]) (factor Dense[float64], sound bool) {
	factor, sound = gram.Clone(), true
	MulAdd(factor, -1, overlap.T(), overlap)
	for i := range factor.Rows {
		clear(factor.Row(i)[:i])
		row, whole := factor.Row(i)[i:], gram.At(i, i)
		sound = sound && row[0] > 0.05*whole
		if row[0] < 1e-5*whole {
			clear(row)
			row[0] = 1e-5 * whole
		}
		divide(row, math.Sqrt(row[0]))
		for j := 1; j < len(row); j++ {
			Axpy(factor.Row(i + j)[i+j:], -row[j], row[j:])
		}
	}
	return factor, sound
}

// removal is the matrix m for which [V Z] m = (Z - V overlap) scale.
func removal(overlap, scale Dense[float64]) Dense[float64] {
	m := NewDense[float64](overlap.Rows+scale.Rows, scale.Cols)
	MulAdd(m.Slice(0, overlap.Rows, 0, m.Cols), -1, overlap, scale)
	Copy(m.Slice(overlap.Rows, m.Rows, 0, m.Cols), scale)
	return m
}

func identity(n int) Dense[float64] {
	m := NewDense[float64](n, n)
	for i := range n {
		m.Set(i, i, 1)
	}
	return m
}
