package align

import (
	"cmp"
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// allFlipsUpTo is the most columns for which every pattern of signs is tried.
	allFlipsUpTo = 10
	// A start gets trialSteps to show promise, and a promising one up to polishSteps.
	trialSteps, polishSteps = 3, 20
	// overshoot stretches each step. Any value below 2 converges where 1 does.
	overshoot = 1.7
)

func coarseCells(dim int) int { return linalg.CloudTile * min(1+dim/5, 4) }

// fineCells grows with the points, since more of them resolve a smaller turn.
func fineCells(dim, rows int) int {
	return max(2*coarseCells(dim), linalg.CloudTile*min(rows/(10*linalg.CloudTile), 16))
}

// An overlap is the mean kernel between the cells of a fixed sketch and those of
// a moving one. It is the only term of the discrepancy that a map changes.
type overlap struct {
	*shape
	fixed, fixedShares   []float64
	moving, movingShares []float64
	// The same in single precision: the fixed cells as targets, and the moving ones as sources with weights.
	targets          linalg.Cloud
	sources, weights []float32
	// The moments are each side's cells times their shares.
	fixedMoments, movingMoments linalg.Dense[float32]
	// The rest is space.
	turned         linalg.Cloud
	kernels, pulls linalg.Dense[float32]
	sums           []float32
}

// A fit is a map and the overlap that it gives.
type fit struct {
	Map
	value float64
}

func newOverlap(s *shape, fixed, moving *Sketch, cells int) *overlap {
	o := &overlap{shape: s}
	o.fixed, o.fixedShares = fixed.Cells(cells)
	o.moving, o.movingShares = moving.Cells(cells)
	fixedCells := linalg.Narrow(o.fixed, 1)
	o.targets, o.turned = linalg.NewCloud(fixedCells, s.dim), linalg.NewCloud(fixedCells, s.dim)
	o.sources, o.weights = linalg.Narrow(o.moving, 1), linalg.Narrow(o.movingShares, 1)
	o.fixedMoments, o.movingMoments = s.moments(o.fixed, o.fixedShares), s.moments(o.moving, o.movingShares)
	o.pulls, o.sums = linalg.NewDense[float32](s.dim, len(o.fixedShares)), make([]float32, len(o.fixedShares))
	return o
}

func (s *shape) moments(cells, shares []float64) linalg.Dense[float32] {
	moments := linalg.NewDense[float32](len(shares), s.dim)
	for at, v := range cells {
		moments.Data[at] = float32(v * shares[at/s.dim])
	}
	return moments
}

// undo is the fixed cells after the inverse of a map, which leaves the distances that the map would. They last until the next.
func (o *overlap) undo(m Map) linalg.Cloud {
	o.turned.Turn(o.targets, linalg.DenseOf(o.dim, o.dim, linalg.Narrow(m, 1)))
	return o.turned
}

func (o *overlap) rate(m Map) fit {
	clear(o.sums)
	linalg.Gaussian.Add(o.sums, o.undo(m), o.sources, o.weights)
	f := fit{Map: m}
	for t, sum := range o.sums {
		f.value += o.fixedShares[t] * float64(sum)
	}
	return f
}

// step solves Procrustes' problem with each pair of cells weighted by its
// kernel, a soft transport plan. The overlap is convex in the map, so this
// never lowers it.
func (o *overlap) step(m Map) Map {
	o.kernels = linalg.Gaussian.Matrix(o.kernels.Data, o.undo(m), o.sources)
	linalg.Mul(o.pulls, o.movingMoments.T(), o.kernels)
	return o.nearest(linalg.Gram(o.pulls.T(), o.fixedMoments).Data, m)
}

// climb improves a map by at least one step, and at most so many.
func (o *overlap) climb(ctx context.Context, m Map, steps int) fit {
	for i := 0; ; i++ {
		next := o.step(m)
		distance := floats.Distance(next, m, 2)
		if distance < 1e-4 || i == steps-1 || ctx.Err() != nil {
			return o.rate(next)
		}
		for k := range next {
			next[k] = m[k] + overshoot*(next[k]-m[k])
		}
		// A short step leaves the allowed maps by its square, which the next one mends.
		if distance > 0.25 {
			next = o.nearest(next, m)
		}
		m = next
	}
}

func ranked(fits []fit) []fit {
	slices.SortStableFunc(fits, func(a, b fit) int { return cmp.Compare(b.value, a.value) })
	return fits
}

// flips rates patterns of signs, best first: all of them for the leading
// columns, and then one column at a time while that helps.
func (o *overlap) flips() []fit {
	flipped := func(m Map, c int) fit {
		m = slices.Clone(m)
		o.flip(m, c)
		return o.rate(m)
	}
	fits := []fit{o.rate(Identity(o.dim))}
	for code := uint(1); code < 1<<min(o.width, allFlipsUpTo); code++ {
		fits = append(fits, flipped(fits[code-1].Map, bits.TrailingZeros(code)))
	}
	ranked(fits)
	for improved := o.width > allFlipsUpTo; improved; {
		improved = false
		for c := range o.width {
			if f := flipped(fits[0].Map, c); f.value > fits[0].value {
				fits[0], improved = f, true
			}
		}
	}
	return fits
}

// byChance is the mean overlap of aligned samples of these sizes from one distribution.
func (o *overlap) byChance(n, m int) float64 {
	self := func(cells, shares []float64) (sum float64) {
		points, sums := linalg.Narrow(cells, 1), make([]float32, len(shares))
		linalg.Gaussian.Add(sums, linalg.NewCloud(points, o.dim), points, linalg.Narrow(shares, 1))
		for i, share := range shares {
			sum += share * float64(sums[i])
		}
		return sum
	}
	within := (self(o.fixed, o.fixedShares) + self(o.moving, o.movingShares)) / 2
	return within - (1-within)*(1/float64(n)+1/float64(m))/2
}

// search finds the best basin, or one whose overlap is enough: it rates many starts,
// gives the best a few steps each, and climbs to the top from the best of those.
func (o *overlap) search(ctx context.Context, rng *rand.Rand, enough float64) Map {
	var fits []fit
	// try reports whether the climb from any start gives enough. That one comes last.
	try := func(starts []fit, most, steps int) bool {
		return slices.ContainsFunc(starts[:min(len(starts), most)], func(start fit) bool {
			fits = append(fits, o.climb(ctx, start.Map, steps))
			return fits[len(fits)-1].value >= enough
		})
	}
	if try(o.flips(), o.width, trialSteps) || try(o.randomTurns(rng), 2*o.width, trialSteps) {
		return fits[len(fits)-1].Map
	}
	promising := ranked(fits)
	fits = nil
	try(promising, o.width-1, polishSteps/2)
	best := ranked(fits)[0]
	for i := 0; i < 2*o.width*min(o.width-3, 8) && best.value < enough && ctx.Err() == nil; i++ {
		if f := o.climb(ctx, o.exchange(best.Map, rng), trialSteps); f.value > best.value {
			best = o.climb(ctx, f.Map, polishSteps/2)
		}
	}
	return best.Map
}

// randomTurns rates random maps that take one mean towards the other, best first.
func (o *overlap) randomTurns(rng *rand.Rand) []fit {
	from, to := o.mean(o.moving, o.movingShares), o.mean(o.fixed, o.fixedShares)
	// A mean well inside the bandwidth is chance, and pulls no harder than the noise.
	const pull = 10
	identity, cross := Identity(o.dim), make([]float64, o.dim*o.dim)
	fits := make([]fit, min(24*(o.width-2)+4, 200))
	for i := range fits {
		for k := range cross {
			cross[k] = pull*from[k/o.dim]*to[k%o.dim] + rng.NormFloat64()
		}
		fits[i] = o.rate(o.nearest(cross, identity))
	}
	return ranked(fits)
}

func (o *overlap) mean(cells, shares []float64) []float64 {
	mean := make([]float64, o.dim)
	for i, share := range shares {
		floats.AddScaled(mean, share, cells[i*o.dim:][:o.dim])
	}
	return mean
}

// exchange is m followed by the reflection that swaps two random fixed cells.
// In many dimensions, a wrong basin is most often two blocks in each other's place.
func (o *overlap) exchange(m Map, rng *rand.Rand) Map {
	a, b := rng.IntN(len(o.fixedShares)), rng.IntN(len(o.fixedShares))
	reflection := Identity(o.dim)
	for _, group := range o.groups {
		normal := make([]float64, len(group))
		for i, c := range group {
			normal[i] = o.fixed[a*o.dim+c] - o.fixed[b*o.dim+c]
		}
		if square := floats.Dot(normal, normal); square > 0 {
			o.visit(group, func(inBlock, inMap int) {
				reflection[inMap] -= 2 * normal[inBlock/len(group)] * normal[inBlock%len(group)] / square
			})
		}
	}
	return reflection.times(m, o.dim)
}
