// Package align turns one embedding into the frame of another.
//
// Two embeddings of one model agree only up to an orthogonal map. The maps here
// never mix columns whose eigenvalues differ in sign, since that would make
// [a b; b a] look like [b a; a b], and they turn left and right halves together.
package align

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// A Method is the family of maps that an Aligner searches.
type Method string

const (
	// Median flips each column whose medians differ in sign, as Lyzinski, Tang,
	// Athreya, Park and Priebe (2017) do. It is fragile when a median is near zero.
	Median Method = "median"
	// Signs takes the best of all flips. It fails when eigenvalues are close.
	Signs Method = "signs"
	// Rotation searches all orthogonal maps, from several starts.
	Rotation Method = "rotation"
)

// An Aligner matches two samples of points whose rows do not correspond. It
// seeks the map with the least maximum mean discrepancy under a Gaussian kernel.
// The search runs on sketches, so its cost is linear in the number of points. That
// of a rotation rises steeply with the dimension, to seconds at 20.
type Aligner struct {
	// Method defaults to Rotation.
	Method Method
	// Bandwidth is the kernel's standard deviation. It must be positive; half of
	// a typical distance between points serves well.
	Bandwidth float64
	// Hasty ends the search at the first map that leaves no more discrepancy than sampling alone would.
	Hasty bool
}

// Align is the map that takes y into the frame of x. Both need at least one
// point, one dimension, and eigenvalues of the same signs in the same order.
// When ctx ends it gives the best map so far.
func (a Aligner) Align(ctx context.Context, x, y *network.Points, rng *rand.Rand) Map {
	shape := shapeOf(x)
	if a.Method == Median {
		return shape.medianSigns(x, y)
	}
	fixed, moving := NewSketch(x, a.Bandwidth), NewSketch(y, a.Bandwidth)
	coarse := newOverlap(shape, fixed, moving, coarseCells(x.Dim))
	if a.Method == Signs || !shape.turns() {
		return coarse.flips()[0].Map
	}
	enough := math.Inf(1)
	if a.Hasty {
		enough = coarse.byChance(x.Rows, y.Rows)
	}
	best := coarse.search(ctx, rng, enough)
	fine := newOverlap(shape, fixed, moving, fineCells(x.Dim, min(x.Rows, y.Rows)))
	return fine.climb(ctx, best, polishSteps).Map
}

// Procrustes is the map that takes each row of y nearest to the same row of x,
// in the sum of squares. The points must agree as they do for Align, and in number.
func Procrustes(x, y *network.Points) Map {
	cross := make([]float64, x.Dim*x.Dim)
	for i := range x.Rows {
		for c, v := range y.Row(i) {
			for e, u := range x.Row(i) {
				cross[c*x.Dim+e] += v * u
			}
		}
	}
	return shapeOf(x).nearest(cross, Identity(x.Dim))
}

func (s *shape) medianSigns(x, y *network.Points) Map {
	m := Identity(s.dim)
	for c := range s.width {
		var agreement float64
		for k := c; k < s.dim; k += s.width {
			agreement += median(x, k) * median(y, k)
		}
		if agreement < 0 {
			s.flip(m, c)
		}
	}
	return m
}

func median(p *network.Points, column int) float64 {
	values := make([]float64, p.Rows)
	for i := range values {
		values[i] = p.Coords[i*p.Dim+column]
	}
	slices.Sort(values)
	return (values[(p.Rows-1)/2] + values[p.Rows/2]) / 2
}
