package cluster

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	maxSwapRounds = 20
	// bisectSteps is enough steps of 2-means to tell whether a split pays.
	bisectSteps = 3
)

// improve lowers the cost of the centres, which it takes over, by Lloyd's steps and by swaps.
func improve(ctx context.Context, c cloud, centres *network.Points) *fit {
	for round := 0; ; round++ {
		f := lloyd(ctx, c, centres)
		if round == maxSwapRounds || ctx.Err() != nil || !f.swap() {
			return f
		}
	}
}

// A join is two clusters, and what making them one adds to the cost.
type join struct {
	a, b int
	loss float64
}

// A bisection is two centres for one cluster, and what they take off the cost.
type bisection struct {
	cluster int
	centres *network.Points
	sizes   [2]int
	gain    float64
}

// swap frees centres by the cheapest joins and spends them on the best
// bisections, wherever the cost falls. It reports whether it moved any.
func (f *fit) swap() (moved bool) {
	joins := f.joins()
	if len(joins) == 0 {
		return false
	}
	// A swap of less is rounding, or not worth another round.
	worthwhile := settledGain*f.cost + 1e-12*float64(f.size())*squaredDistance(f.centres.Row(0), f.mean)
	if joins[0].loss+worthwhile >= f.cost {
		return false
	}
	taken := make([]bool, len(f.sizes))
	for _, split := range f.bisections(joins[0].loss + worthwhile) {
		if !taken[split.cluster] && f.spend(split, joins, taken, split.gain-worthwhile) {
			moved = true
		}
	}
	return moved
}

// spend makes the bisection if a centre can be freed for less than budget: by a
// join of two other clusters, or of another cluster with one of the halves.
func (f *fit) spend(split bisection, joins []join, taken []bool, budget float64) bool {
	var (
		j, freed, kept = split.cluster, -1, split.cluster
		into           []float64
		intoSize       int
	)
	if at := slices.IndexFunc(joins, func(x join) bool { return !taken[x.a] && !taken[x.b] && x.a != j && x.b != j }); at >= 0 && joins[at].loss < budget {
		freed, kept, budget = joins[at].a, joins[at].b, joins[at].loss
		into, intoSize = f.centres.Row(kept), f.sizes[kept]
	}
	for other, size := range f.sizes {
		for half, halfSize := range split.sizes {
			loss := wardFactor(size, halfSize) * squaredDistance(f.centres.Row(other), split.centres.Row(half))
			if other != j && !taken[other] && loss < budget {
				freed, kept, budget, into, intoSize = other, j, loss, split.centres.Row(half), halfSize
			}
		}
	}
	if freed < 0 {
		return false
	}
	share := float64(f.sizes[freed]) / float64(max(1, f.sizes[freed]+intoSize))
	floats.Scale(1-share, into)
	floats.AddScaled(into, share, f.centres.Row(freed))
	copy(f.centres.Row(freed), split.centres.Row(0))
	copy(f.centres.Row(j), split.centres.Row(1))
	taken[j], taken[freed], taken[kept] = true, true, true
	return true
}

// joins lists each cluster's cheapest join, cheapest first. An empty cluster joins itself.
func (f *fit) joins() []join {
	if len(f.sizes) < 2 {
		return nil
	}
	joins := make([]join, len(f.sizes))
	parallel.For(len(joins), 32, func(lo, hi int) {
		for a := lo; a < hi; a++ {
			if joins[a] = (join{a: a, b: a}); f.sizes[a] == 0 {
				continue
			}
			joins[a].loss = math.Inf(1)
			for b, size := range f.sizes {
				loss := wardFactor(f.sizes[a], size) * squaredDistance(f.centres.Row(a), f.centres.Row(b))
				if b != a && size > 0 && loss < joins[a].loss {
					joins[a] = join{a, b, loss}
				}
			}
		}
	})
	slices.SortStableFunc(joins, func(x, y join) int { return cmp.Compare(x.loss, y.loss) })
	return joins
}

// wardFactor times the squared distance of two clusters' means is the cost of joining them.
func wardFactor(a, b int) float64 { return float64(a) * float64(b) / float64(a+b) }

// bisections splits the clusters that could gain more than least, best first.
func (f *fit) bisections(least float64) []bisection {
	var splits []bisection
	for j, cost := range f.costs(f.labels, f.centres) {
		if cost > least {
			splits = append(splits, bisection{cluster: j})
		}
	}
	if len(splits) == 0 {
		return nil
	}
	parts := f.parts(f.labels, len(f.sizes))
	parallel.Each(len(splits), func(_, s int) {
		j := splits[s].cluster
		splits[s] = parts[j].bisect(f.centres.Row(j))
		splits[s].cluster = j
	})
	splits = slices.DeleteFunc(splits, func(x bisection) bool { return x.gain == 0 })
	slices.SortStableFunc(splits, func(x, y bisection) int { return cmp.Compare(y.gain, x.gain) })
	return splits
}

// bisect runs 2-means from two cuts across the line from the mean to the
// farthest point: one through the mean, which parts two large groups, and one
// half way, which parts a few distant points from the rest.
func (c cloud) bisect(mean []float64) (best bisection) {
	far, reach := 0, 0.0
	for i := range c.size() {
		if square := squaredDistance(c.at(i), mean); square > reach {
			far, reach = i, square
		}
	}
	for _, offset := range []float64{0, reach / 2} {
		normal := floats.SubTo(make([]float64, c.dim()), c.at(far), mean)
		level := floats.Dot(normal, mean) + offset
		for range bisectSteps {
			sides, beyond := c.cut(mean, normal, level)
			if sides == nil {
				break
			}
			a, b := sides.Row(0), sides.Row(1)
			if g := wardFactor(beyond, c.size()-beyond) * squaredDistance(a, b); g > best.gain {
				best = bisection{centres: sides, sizes: [2]int{beyond, c.size() - beyond}, gain: g}
			}
			floats.SubTo(normal, a, b)
			level = (floats.Dot(normal, a) + floats.Dot(normal, b)) / 2
		}
	}
	return best
}

// cut gives the means of the points with x.normal above level and of the rest,
// and the count of the former. The means are nil when a side is empty.
func (c cloud) cut(mean, normal []float64, level float64) (sides *network.Points, beyond int) {
	sides = network.NewPoints(2, c.dim())
	for i := range c.size() {
		if floats.Dot(c.at(i), normal) > level {
			floats.Add(sides.Row(0), c.at(i))
			beyond++
		}
	}
	rest := float64(c.size() - beyond)
	if beyond == 0 || rest == 0 {
		return nil, 0
	}
	floats.ScaleTo(sides.Row(1), float64(c.size())/rest, mean)
	floats.AddScaled(sides.Row(1), -1/rest, sides.Row(0))
	floats.Scale(1/float64(beyond), sides.Row(0))
	return sides, beyond
}
