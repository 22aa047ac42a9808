package linalg

import (
	"sync"

	"github.com/coterie/coterie/framework/parallel"
)

// A product is cut into blocks whose factors stay in the second-level cache.
const (
	blockRows  = 32 * tileRows
	blockCols  = 256
	blockDepth = 256
	// longSum is the inner length from which a small product is split along it.
	longSum = 8 * blockDepth
)

var gemmScratch = sync.Pool{New: func() any { return new(scratch) }}

// Mul sets c to a b. Pass a.T() or b.T() for a transposed factor. The result
// must not overlap a factor.
func Mul[T Float](c, a, b Dense[T]) { gemm(c, 1, a, b, true) }

// MulAdd adds alpha a b to c.
func MulAdd[T Float](c Dense[T], alpha T, a, b Dense[T]) { gemm(c, alpha, a, b, false) }

// Gram is a'b for tall a and b. Partial sums are added in double precision.
func Gram[T Float](a, b Dense[T]) Dense[float64] {
	size := a.Cols * b.Cols
	grain := max(longSum, parallel.Chunks(a.Rows, 256), 8*min(a.Cols, b.Cols))
	parts := make([]T, parallel.Chunks(a.Rows, grain)*size)
	parallel.For(a.Rows, grain, func(lo, hi int) {
		part := DenseOf(a.Cols, b.Cols, parts[lo/grain*size:])
		Mul(part, a.Slice(lo, hi, 0, a.Cols).T(), b.Slice(lo, hi, 0, b.Cols))
	})
	gram := NewDense[float64](a.Cols, b.Cols)
	for at := 0; at < len(parts); at += size {
		for i, v := range parts[at : at+size] {
			gram.Data[i] += float64(v)
		}
	}
	return gram
}

func gemm[T Float](c Dense[T], alpha T, a, b Dense[T], overwrite bool) {
	if a.Rows != c.Rows || b.Cols != c.Cols || a.Cols != b.Rows {
		panic("linalg: the shapes of a product do not agree")
	}
	if c.Rows > 0 && c.Cols > 0 && a.Cols > 0 {
		// The kernels check no bounds.
		_, _, _ = c.At(c.Rows-1, c.Cols-1), a.At(a.Rows-1, a.Cols-1), b.At(b.Rows-1, b.Cols-1)
	}
	if c.ColStep != 1 {
		c, a, b = c.T(), b.T(), a.T()
	}
	// A task has at least a million multiplications.
	rows := blockRows * (1 + 1<<20/(blockRows*max(1, a.Cols*min(c.Cols, blockCols))))
	across := parallel.Chunks(c.Cols, blockCols)
	parallel.Each(parallel.Chunks(c.Rows, rows)*across, func(_, task int) {
		top, left := task/across*rows, task%across*blockCols
		bottom, right := min(c.Rows, top+rows), min(c.Cols, left+blockCols)
		block := c.Slice(top, bottom, left, right)
		for i := 0; overwrite && i < block.Rows; i++ {
			clear(block.Row(i))
		}
		for lo := 0; lo < a.Cols; lo += blockDepth {
			hi := min(a.Cols, lo+blockDepth)
			mulBlock(block, alpha, a.Slice(top, bottom, lo, hi), b.Slice(lo, hi, left, right))
		}
	})
}

// mulBlock adds alpha a b to c, tile by tile. It packs b into strips as wide as
// a tile, and reads a in place.
func mulBlock[T Float](c Dense[T], alpha T, a, b Dense[T]) {
	depth, width := a.Cols, tileWidth[T](c.Cols)
	strips := parallel.Chunks(c.Cols, width)
	pool := gemmScratch.Get().(*scratch)
	defer gemmScratch.Put(pool)
	space, release := pool.borrow[T](tileRows*(width+depth) + strips*depth*width)
	defer release()
	packed, spare := space[:strips*depth*width], space[strips*depth*width:]
	for strip := range strips {
		pack(DenseOf(depth, width, packed[strip*depth*width:]), b.Slice(0, depth, strip*width, min(b.Cols, (strip+1)*width)))
	}
	edge := DenseOf(tileRows, width, spare)
	for top := 0; top < c.Rows; top += tileRows {
		bottom := min(c.Rows, top+tileRows)
		rows := a.Slice(top, bottom, 0, depth)
		if rows.Rows < tileRows {
			padded := DenseOf(tileRows, depth, spare[tileRows*width:])
			pack(padded, rows)
			rows = padded
		}
		for strip := range strips {
			out, columns := c.Slice(top, bottom, strip*width, min(c.Cols, (strip+1)*width)), packed[strip*depth*width:][:depth*width]
			if out.Rows == tileRows && out.Cols == width {
				mulTile(out, alpha, rows, columns)
				continue
			}
			clear(edge.Data)
			mulTile(edge, alpha, rows, columns)
			for i := range out.Rows {
				Axpy(out.Row(i), 1, edge.Row(i))
			}
		}
	}
}

// pack copies src into the top left of dst, and clears the rest.
func pack[T Float](dst, src Dense[T]) {
	if src.Rows < dst.Rows || src.Cols < dst.Cols {
		clear(dst.Data)
	}
	for i := range src.Rows {
		row := dst.Row(i)[:src.Cols]
		if src.ColStep == 1 {
			copy(row, src.Row(i))
			continue
		}
		for j, at := 0, i*src.RowStep; j < len(row); j, at = j+1, at+src.ColStep {
			row[j] = src.Data[at]
		}
	}
}
