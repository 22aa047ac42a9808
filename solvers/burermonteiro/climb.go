package burermonteiro

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// friction is the age at which the momentum is 1/2.
	friction = 8
	// turnSweeps is how long nodes may move in turn. That takes half the sweeps or
	// fewer, but on a dense graph it circles the optimum once the momentum nears 1.
	turnSweeps = 600
	// flatSweeps is when the last column of a factor that is wide enough has all but vanished, or fallen below a fifth of the middle one.
	flatSweeps = 36
)

// A climb steers an ascent from round to round: its momentum, width and precision.
type climb struct {
	ascent
	*layout
	restraint *restraint
	random    *rand.Rand
	width     int
	// double and turns say which ascent is in use.
	double, turns bool
	// guessed says that the climb began at a split, and fresh that it began at random with all its columns.
	guessed, fresh bool
	// age sets the momentum, and sweeps the length of a round. Each grows by 1 a sweep.
	age    float64
	sweeps int
	// moved is a running mean of the squared move of one node.
	moved float64
	// fading is the logarithm of the factor by which momentum alone would have shrunk moved in this round.
	fading float64
	last   look
}

// A look is how things stood at the end of a round.
type look struct {
	objective, moved float64
	// spare is the least eigenvalue of V'V, as a share of the trace.
	spare float64
}

// newClimb starts near the signs, unless they are nil. A rank of 0 follows the network.
func newClimb(l *layout, rank int, signs []float64, seed uint64) *climb {
	r := newRestraint(l)
	c := &climb{ascent: newAscent[float32](l, !l.balanced, r), turns: !l.balanced, layout: l, restraint: r, random: parallel.Stream(seed, "factor", 0)}
	if rank = parallel.Chunks(rank, linalg.Lanes) * linalg.Lanes; signs == nil {
		c.startAtRandom(cmp.Or(rank, l.usualRank()))
	} else {
		c.restart(&network.Points{Rows: l.nodes + 1, Dim: 1, Coords: slices.Concat(signs, []float64{0})}, cmp.Or(rank, linalg.Lanes), 0.005)
		c.guessed = true
	}
	return c
}

func (c *climb) startAtRandom(width int) {
	c.restart(network.NewPoints(c.nodes+1, 0), width, 1)
	c.age, c.sweeps, c.guessed, c.fresh = 0, 0, false, true
}

// restart goes on from the state with columns added, each with about this share of a row's square.
//
// Noise lies mostly along directions that the next sweeps damp, and the few that could raise the objective then
// take hundreds to grow. A product of three columns agrees or disagrees along edges as they do, and so starts among those.
func (c *climb) restart(state *network.Points, width int, share float64) {
	wide, noise, product := network.NewPoints(state.Rows, width), math.Sqrt(12*share), math.Sqrt(share*math.Pow(float64(state.Dim), 3))
	seed, factors := c.random.Uint64(), make([][]int, width)
	if state.Dim >= 3 {
		noise /= 10
		for k := range factors {
			factors[k] = c.random.Perm(state.Dim)
		}
	}
	parallel.For(c.nodes, 16*updateGrain, func(lo, hi int) {
		random := parallel.Stream(seed, "rows", lo)
		for i := lo; i < hi; i++ {
			row := wide.Row(i)
			for k := copy(row, state.Row(i)); k < width; k++ {
				if row[k] = noise * (random.Float64() - 0.5); factors[k] != nil {
					row[k] += product * row[factors[k][0]] * row[factors[k][1]] * row[factors[k][2]]
				}
			}
			floats.Scale(1/math.Sqrt(linalg.Dot(row, row)), row)
		}
	})
	copy(wide.Row(c.nodes), state.Row(c.nodes))
	c.load(wide)
	c.width, c.last = width, look{objective: math.Inf(-1), spare: math.Inf(1)}
}

// change goes on with another ascent.
func (c *climb) change(double, turns bool) {
	state := c.state()
	if c.double, c.turns = double, turns; double {
		c.ascent = newAscent[float64](c.layout, turns, c.restraint)
	} else {
		c.ascent = newAscent[float32](c.layout, turns, c.restraint)
	}
	c.restart(state, c.width, 0)
}

// factor is a copy of the nodes' rows.
func (c *climb) factor() *network.Points {
	return &network.Points{Rows: c.nodes, Dim: c.width, Coords: c.state().Coords[:c.nodes*c.width]}
}

// roundLength spaces the looks, so that they cost a small share of the sweeps and delay the end by at most a third.
func (c *climb) roundLength() int { return max(12, c.sweeps/3) }

// step makes one sweep. The momentum rises as in Nesterov's method, which needs no knowledge of the spectrum.
func (c *climb) step() {
	momentum := c.age / (c.age + friction)
	c.moved += (c.sweep(momentum)/float64(c.nodes) - c.moved) / 2
	if c.fading += math.Log(momentum); c.turns { // A sweep in turn does the work of two together.
		c.fading += math.Log(momentum)
	}
	c.age++
	c.sweeps++
}

// adapt ends a round, given the objective, the falling eigenvalues of V'V, and whether
// the objective has stopped rising. It reports whether more sweeps can help.
func (c *climb) adapt(objective float64, spectrum []float64, level bool) bool {
	least := spectrum[c.width-1]
	last, now := c.last, look{objective, c.moved, least / float64(c.nodes)}
	if now.objective < last.objective && now.moved > last.moved/2 && !level {
		c.calm()
		c.age /= 2
	} else if math.Log(now.moved/last.moved) < 0.75*c.fading { // Only the momentum keeps the rows moving.
		c.age *= 0.6
	}
	c.last, c.fading = now, 0

	// An optimum of lower rank leaves the last column to die away, as fast as the rows come to rest.
	crowded := c.width < 24 && now.spare > float64(c.width)/768 || level && now.spare > max(1e-7, 0.7*last.spare, 100*c.moved)
	flat := c.fresh && c.sweeps == flatSweeps && c.width >= 24 && now.spare > 1e-3 && least > spectrum[c.width/2]/5
	switch {
	case c.guessed && c.width < c.usualRank() && spectrum[0] < 0.97*float64(c.nodes):
		c.startAtRandom(c.usualRank())
	case flat && c.width < c.expanderRank() && c.expands():
		c.startAtRandom(c.expanderRank()) // Columns added later would take as long to settle as all of them do from the start.
	case crowded && c.width*(c.width-1)/2 <= c.nodes: // Some optimum has no higher rank (Pataki, 1998).
		c.restart(c.state(), c.width+max(linalg.Lanes, c.width/32*16), 0.3*now.spare)
		c.age, c.sweeps, c.fresh = c.age/2, c.sweeps/2, false
	case !c.double && c.moved < 1e-11:
		c.change(true, c.turns)
	case c.turns && c.sweeps > turnSweeps:
		c.change(c.double, false)
		c.age /= 8
	case c.moved < 1e-26:
		return false
	}
	return true
}
