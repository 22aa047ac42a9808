package burermonteiro

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// An ascent raises <A, VV'> over the feasible factors, where A is the layout's multiple of W.
type ascent interface {
	load(state *network.Points)
	state() *network.Points
	// sweep moves every node once, and gives the sum of the squared moves.
	sweep(momentum float64) float64
	// calm shortens the steps, after a round that went round in circles.
	calm()
}

func newAscent[T linalg.Float](l *layout, turns bool, r *restraint) ascent {
	if turns {
		return &inTurn[T]{block: newBlock[T](l, l.colourOrder())}
	}
	a := &together[T]{block: newBlock[T](l, l.ownOrder()), restraint: r, mobility: make([]T, l.nodes)}
	a.damp(r.damping, r.inertia)
	return a
}

// inTurn moves the nodes one after another, as successive over-relaxation does. It cannot keep a balance.
type inTurn[T linalg.Float] struct {
	block[T]
	sweeps int
}

func (a *inTurn[T]) sweep(momentum float64) (moved float64) {
	a.Source, a.FirstSum = a.Block, a.largeRow(0)
	for lo := 0; lo < a.nodes; lo += updateGrain {
		moved += a.Run(lo, min(a.nodes, lo+updateGrain), momentum)
	}
	if a.sweeps++; a.sweeps%16 == 0 { // Running sums gather rounding errors.
		a.sumLarge()
	}
	return moved
}

// calm has nothing to do, since no update lowers the objective.
func (a *inTurn[T]) calm() {}

// together moves all nodes at once, on all threads, and for bisection then chooses
// the multiplier that makes them sum to zero. The new rows overwrite those of two
// sweeps ago, which makes the momentum a heavy ball's.
type together[T linalg.Float] struct {
	block[T]
	*restraint
	// mobility is how far each row turns for a unit change in its field.
	mobility []T
	// response is the factored matrix that takes a change of the multiplier to one of the rows' sum.
	response linalg.Dense[float64]
	scratch  []T
	sweeps   int
}

// A restraint is the pull of each node on itself, which starts small and rises as needed:
// damping times its reach, which stops oscillation by the time that it is 1, and
// inertia, which stops one light node from holding the multiplier.
type restraint struct{ damping, inertia float64 }

func newRestraint(l *layout) *restraint {
	if !l.balanced { // Max-cut moves together only near its optimum, which an oscillation would spoil.
		return &restraint{damping: 0.5}
	}
	return &restraint{0.3 / math.Sqrt(1+l.degree), 0.01 + 1/float64(l.nodes)}
}

func (a *together[T]) load(state *network.Points) {
	a.block.load(state)
	a.Source, a.scratch, a.FirstSum, a.sweeps = parallel.Make[T](len(a.Block)), parallel.Make[T](len(a.Block)), network.MaxNodes, 0
	a.copyBlock(a.Source)
}

func (a *together[T]) copyBlock(to []T) {
	parallel.For(len(to), 1<<16, func(lo, hi int) { copy(to[lo:hi], a.Block[lo:]) })
}

func (a *together[T]) damp(damping, inertia float64) {
	a.damping, a.inertia = damping, inertia
	for node := range int32(a.nodes) {
		a.Couplings[a.Offsets[node]].Weight = a.ownWeight(node, damping*a.reach[node]+inertia)
	}
}

func (a *together[T]) calm() { a.damp(min(1, 1.5*a.damping), min(4, 2*a.inertia)) }

func (a *together[T]) sweep(momentum float64) float64 {
	a.Block, a.Source = a.Source, a.Block
	copy(a.row(a.multiplierRow()), a.Source[a.multiplierRow()*a.Width:])
	watch := (a.sweeps+1)%a.period() == 0 && a.damping < 1
	if watch {
		a.copyBlock(a.scratch)
	}
	sums := parallel.Sums(a.nodes, updateGrain, 2+a.Width, func(lo, hi int, sums []float64) {
		sums[0] = a.Run(lo, hi, momentum)
		for i := lo; i < hi; i++ {
			a.mobility[i] = T(a.scale(int32(i))) / a.Lengths[i]
		}
		linalg.AddRows(sums[1:2], a.mobility[lo:hi])
		linalg.AddRows(sums[2:], a.Block[lo*a.Width:hi*a.Width])
	})
	moved, mobility, total := sums[0], sums[1], sums[2:]
	if watch && a.oscillates() {
		a.damp(1.5*a.damping, a.inertia)
	}
	if a.balanced && !a.balance(total, mobility) && a.sweeps%4 == 3 && a.inertia < 4 {
		a.damp(a.damping, 1.5*a.inertia)
	}
	a.sumLarge()
	a.sweeps++
	return moved
}

// period is the sweeps between checks that cost half a sweep each. The rows change less as the climb goes on.
func (a *together[T]) period() int { return 4 << min(3, a.sweeps/64) }

// oscillates reports that the rows lie further from those of one sweep ago than from those of two, in scratch.
func (a *together[T]) oscillates() bool {
	return 0 < parallel.Sum(a.nodes, 4*updateGrain, func(lo, hi int) (excess float64) {
		for i := lo; i < hi; i++ {
			var rowExcess T
			last, before := a.Source[i*a.Width:][:a.Width], a.scratch[i*a.Width:][:a.Width]
			for k, x := range a.row(i) {
				rowExcess += (before[k] - last[k]) * ((x - last[k]) + (x - before[k]))
			}
			excess += (a.reach[i] + a.inertia) * float64(rowExcess)
		}
		return excess
	})
}

// balance moves the multiplier to the geometric median of the fields, by Newton's
// method with an old matrix for as long as that works. What is left of the sum comes
// back in the next fields, times the mean mobility, and must have shrunk by then.
// It takes the sums of the rows and of their mobilities.
func (a *together[T]) balance(total []float64, mobility float64) (done bool) {
	n, shift := float64(a.nodes), make([]T, a.Width)
	enough := max(0.1*floats.Norm(total, 2)*n/max(n, mobility), a.noise())
	for round := 0; round < 6 && floats.Norm(total, 2) > enough; round++ {
		stale := round > 0 || a.sweeps%a.period() == 0 || a.response.Rows != a.Width
		if stale && !a.measureResponse(floats.Norm(total, 2)/n) {
			return false
		}
		linalg.SolveCholesky(a.response, total)
		for k, s := range total {
			shift[k] = T(s)
		}
		linalg.Axpy(a.row(a.multiplierRow()), 1, shift)
		total = linalg.Recentre(a.Block, a.mobility, shift)
	}
	return floats.Norm(total, 2) <= max(enough, 30*a.noise())
}

// noise is the length of the rows' sum that rounding alone gives.
func (a *together[T]) noise() float64 {
	if T(1+1e-9) == 1 {
		return 1e-7 * float64(a.nodes)
	}
	return 1e-15 * float64(a.nodes)
}

// measureResponse factors the sum of mobility (I - vv') over the rows. It is lifted
// in step with the imbalance, which keeps a shift below the typical field.
func (a *together[T]) measureResponse(imbalance float64) (ok bool) {
	total := parallel.Sum(a.nodes, 4*updateGrain, func(lo, hi int) (total float64) {
		clear(a.scratch[lo*a.Width : hi*a.Width])
		for i := lo; i < hi; i++ {
			linalg.Axpy(a.scratch[i*a.Width:][:a.Width], -a.mobility[i], a.row(i))
			total += float64(a.mobility[i])
		}
		return total
	})
	response := linalg.Gram(linalg.DenseOf(a.nodes, a.Width, a.scratch), a.rows(a.nodes))
	for k := range a.Width {
		response.Set(k, k, response.At(k, k)+total*(1+1e-4+2*imbalance))
	}
	a.response = response
	return linalg.Cholesky(response)
}
