package linalg

import (
	"math"
	"slices"
)

// A Radial is a function of the distance between two points.
type Radial int

const (
	// Gaussian is exp(-|x - y|² / 2), to a relative error of 1e-6 and never below 2^-80.
	Gaussian Radial = iota
	// Distance is |x - y|.
	Distance
)

const (
	// CloudTile is how many targets a kernel takes at once. A Cloud whose size
	// is a multiple of it wastes no work.
	CloudTile = 32
	// farthest bounds a coordinate, so that a squared distance stays finite.
	farthest = 1e15
	// leastExponent keeps Gaussian terms clear of the slow subnormal numbers.
	leastExponent = -80
)

// A Cloud is points in single precision, laid out as the targets of Radial.Add.
type Cloud struct {
	rows, dim int
	// tiles holds, for each CloudTile points, one coordinate of them all after another.
	tiles []float32
}

// NewCloud copies points of dim coordinates, given row after row.
func NewCloud(coords []float32, dim int) Cloud {
	c := Cloud{rows: len(coords) / dim, dim: dim}
	c.tiles = make([]float32, (c.rows+CloudTile-1)/CloudTile*CloudTile*dim)
	for i := range c.rows {
		tile := c.tiles[i/CloudTile*CloudTile*dim:]
		for k, v := range coords[i*dim : (i+1)*dim] {
			tile[k*CloudTile+i%CloudTile] = v
		}
	}
	return c
}

// Turn sets c to the points of from, which has its shape, times the transpose of m.
func (c Cloud) Turn(from Cloud, m Dense[float32]) {
	for lo := 0; lo < len(c.tiles); lo += c.dim * CloudTile {
		Mul(DenseOf(c.dim, CloudTile, c.tiles[lo:]), m, DenseOf(c.dim, CloudTile, from.tiles[lo:]))
	}
}

// Narrow is scale times coords in single precision, bounded so that no distance overflows.
func Narrow(coords []float64, scale float64) []float32 {
	narrow := make([]float32, len(coords))
	for i, v := range coords {
		if v *= scale; math.Abs(v) > farthest {
			v = math.Copysign(farthest, v)
		}
		narrow[i] = float32(v)
	}
	return narrow
}

// Add adds to sums[t], for each target t, the sum over sources s of
// weights[s] r(s, t). Sources are points of the targets' dimension, row after
// row, and at least as many as the weights. It runs on one thread.
func (r Radial) Add(sums []float32, targets Cloud, sources, weights []float32) {
	if len(weights) == 0 {
		return
	}
	sources = sources[:len(weights)*targets.dim]
	for lo := 0; lo < targets.rows; lo += CloudTile {
		var part [CloudTile]float32
		r.tile(&part, targets.tiles[lo*targets.dim:(lo+CloudTile)*targets.dim], sources, weights)
		for t, v := range part[:min(CloudTile, targets.rows-lo)] {
			sums[lo+t] += v
		}
	}
}

// Matrix has r(s, t) in row s and column t. Its entries lie in space, if that has room for whole tiles.
func (r Radial) Matrix(space []float32, targets Cloud, sources []float32) Dense[float32] {
	dim, rows, step := targets.dim, len(sources)/targets.dim, len(targets.tiles)/targets.dim
	space, one := slices.Grow(space[:0], rows*step)[:rows*step], []float32{1}
	for s := range rows {
		for lo := 0; lo < step; lo += CloudTile {
			r.tile((*[CloudTile]float32)(space[s*step+lo:]), targets.tiles[lo*dim:(lo+CloudTile)*dim], sources[s*dim:(s+1)*dim], one)
		}
	}
	return DenseOf(rows, step, space).Slice(0, rows, 0, targets.rows)
}

// portableTile sets sums for one tile of targets.
func (r Radial) portableTile(sums *[CloudTile]float32, tile, sources, weights []float32) {
	dim := len(tile) / CloudTile
	clear(sums[:])
	for s, weight := range weights {
		var squares [CloudTile]float32
		for k, v := range sources[s*dim : (s+1)*dim] {
			for t, u := range (*[CloudTile]float32)(tile[k*CloudTile:]) {
				squares[t] += (u - v) * (u - v)
			}
		}
		for t, square := range squares {
			if r == Gaussian {
				sums[t] += weight * float32(math.Exp(max(-float64(square)/2, leastExponent*math.Ln2)))
			} else {
				sums[t] += weight * float32(math.Sqrt(float64(square)))
			}
		}
	}
}

func (r Radial) tile(sums *[CloudTile]float32, tile, sources, weights []float32) {
	switch {
	case !useAVX2:
		r.portableTile(sums, tile, sources, weights)
	case r == Gaussian:
		gaussianTileAVX2(sums[:], tile, sources, weights)
	default:
		distanceTileAVX2(sums[:], tile, sources, weights)
	}
}
