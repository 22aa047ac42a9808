package twosample

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// clumps is the noise of edges that come in cliques or close triangles, as in co-occurrence counts and covariances.
//
// Let a row of the noise E have the moments m₂ = (E²)ᵢᵢ and m₃ = (E³)ᵢᵢ, and call κ = m₃ / m₂ the skew. It is 0 for
// independent edges, and s - 2 for cliques of s nodes. In a sum of independent outer products, a row's noise along
// a column of eigenvalue θ has the variance m₂ + θκ, where independent edges give m₂.
type clumps struct {
	// squares and cubes hold m₂ and m₃ of each node, summed over both samples, in units of the eigenvalue unit.
	squares, cubes []float64
	unit           float64
	// skew is κ over all the nodes, and doubt its standard error.
	skew, doubt float64
}

// clumpsOf measures the noise of two samples on the same nodes, and reports whether to allow for clumps: if the skew is beyond
// chance, and always in tables, where a skew too small to see can still multiply the noise.
//
// It takes m₃ from (E + F)(E - F)², for the samples' noises E and F. Structure that both have outside the frame
// then adds nothing, though it has triangles of its own.
func (f frame) clumpsOf(pair [2]*sample) (c *clumps, likely bool) {
	const beyondChance = 2.5
	nodes, unit := pair[0].rows(), pair[0].columns[0].size
	if pair[0].matrices == nil || pair[1].matrices == nil || unit == 0 {
		return nil, false
	}
	c = &clumps{squares: make([]float64, nodes), cubes: make([]float64, nodes), unit: unit}
	c.probe(f.noises(pair, c.unit), pair[0].order, pairSeed(pair))
	c.skew, c.doubt = c.skewOver(linalg.Constant(nodes, 1))
	return c, c.skew > beyondChance*c.doubt || pair[0].Network.Tabular() && pair[1].Network.Tabular()
}

// noises is each sample's matrix outside the columns that either has in the frame, made symmetric.
func (f frame) noises(pair [2]*sample, unit float64) (noises [2]linalg.Operator) {
	var columns [][]float64
	for side, s := range pair {
		loops := make([]float64, s.rows())
		for _, a := range f {
			if c := a.columns[side]; c != absent && !a.filler {
				for h := range s.halves() {
					columns = append(columns, s.half(h).Column(c))
				}
				s.addLoops(loops, c, 1/unit)
			}
		}
		noises[side] = linalg.Shift(linalg.Sum(s.matrices...), 1/unit/float64(s.halves()), loops)
	}
	return [2]linalg.Operator{linalg.Project(noises[0], 0, columns...), linalg.Project(noises[1], 0, columns...)}
}

// probe sets the moments. The nodes are dealt to the probes in this order, so they are exact where each has a probe to itself.
func (c *clumps) probe(noises [2]linalg.Operator, order []int32, seed uint64) {
	nodes, random := len(order), parallel.Stream(seed, "clumps", 0)
	panels := min(parallel.Chunks(nodes, linalg.Lanes), 16, 1+4000/nodes)
	panel := func() []float32 { return make([]float32, nodes*linalg.Lanes) }
	signs, difference, first, second := panel(), panel(), panel(), panel()
	diagonal := make([]float64, nodes)
	for p := range panels {
		clear(signs)
		for place := p; place < nodes; place += panels {
			signs[int(order[place])*linalg.Lanes+place/panels%linalg.Lanes] = float32(2*random.IntN(2) - 1)
		}
		noises[0].ApplyPanel(first, signs)
		noises[1].ApplyPanel(second, signs)
		for at, sign := range signs {
			difference[at] = first[at] - second[at]
			diagonal[at/linalg.Lanes] += float64(sign * (first[at] + second[at]))
		}
		noises[0].ApplyPanel(first, difference)
		noises[1].ApplyPanel(second, difference)
		for at, d := range difference {
			c.squares[at/linalg.Lanes] += float64(d) * float64(d)
			c.cubes[at/linalg.Lanes] += float64(d) * float64(first[at]+second[at])
		}
	}
	// Loops are only estimated, and close no triangle.
	floats.Sub(c.cubes, floats.MulTo(diagonal, diagonal, c.squares))
}

// skewOver is κ over nodes of these weights, with its standard error. Each term counts at two nodes.
func (c *clumps) skewOver(weights []float64) (skew, doubt float64) {
	total := floats.Dot(weights, c.squares)
	if total <= resolution*resolution*floats.Sum(weights) {
		return 0, 0
	}
	skew = floats.Dot(weights, c.cubes) / total
	for i, weight := range weights {
		deviation := weight * (c.cubes[i] - skew*c.squares[i])
		doubt += deviation * deviation
	}
	return skew * c.unit, math.Sqrt(2*doubt) / total * c.unit
}

// share takes the skew of the column's own nodes, or that of all if it is more. The margins come from simulation.
func (c *clumps) share(pair [2]*sample, side, at int) float64 {
	column, weights := pair[side].columns[at], pair[side].half(0).Column(at)
	if column.noise >= 1 || column.sign < 0 {
		return column.noise
	}
	floats.Mul(weights, weights)
	own, _ := c.skewOver(weights)
	skew, size := 1.15*max(own, c.skew, 0)+1.5*c.doubt, column.size+column.hollow
	if size <= skew {
		return 1
	}
	// An eigenvalue θ is seen as θ (1 + ρ) + κ.
	noise := shareAt(size*2*math.Sqrt(column.noise)/(1+column.noise), size-skew)
	return 1 - (1-noise)/(1+skew*(1+noise)/(size-skew))
}

// variance is that of covariances, whose missing diagonal is m₂ / κ.
func (c *clumps) variance(a, b float64, _ bool) float64 {
	square, skew := floats.Sum(c.squares)/float64(2*len(c.squares))*c.unit*c.unit, max(c.skew, 0)+3*c.doubt
	if square == 0 {
		return 0
	}
	return 2 * (square + a*skew) * (1 + b*skew/square)
}
