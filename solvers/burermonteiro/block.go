package burermonteiro

import (
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// anchor is a pull of each node on itself, which keeps its field from being exactly zero.
	anchor = 1e-12
	// updateGrain is the number of updates in one call of the kernel.
	updateGrain = 1024
)

// A block is the factor as the sweep kernel holds it, in precision T.
type block[T linalg.Float] struct {
	*layout
	linalg.Sweep[T]
}

func newBlock[T linalg.Float](l *layout, order []int32) block[T] {
	b := block[T]{layout: l}
	b.Lengths, b.Offsets = make([]T, l.nodes), make([]int64, l.nodes+1)
	for u, node := range order {
		count := 1 + l.pairs.Offsets[node+1] - l.pairs.Offsets[node] + int64(len(l.largeOf(node)))
		if l.balanced {
			count++
		}
		b.Offsets[u+1] = b.Offsets[u] + count
	}
	b.Couplings = parallel.Make[linalg.Coupling[T]](int(b.Offsets[l.nodes]))
	parallel.For(l.nodes, updateGrain, func(lo, hi int) {
		for u := lo; u < hi; u++ {
			b.couple(b.Couplings[b.Offsets[u]:b.Offsets[u+1]], order[u])
		}
	})
	return b
}

// couple lists what pulls on a node.
func (b *block[T]) couple(list []linalg.Coupling[T], node int32) {
	list[0] = linalg.Coupling[T]{Row: node, Weight: b.ownWeight(node, 0)}
	columns, values := b.pairs.Row(int(node))
	unit := b.unit * b.scale(node)
	for k, j := range columns {
		list[1+k] = linalg.Coupling[T]{Row: j, Weight: T(unit * values[k])}
	}
	list = list[1+len(columns):]
	if b.balanced {
		list[0], list = linalg.Coupling[T]{Row: int32(b.multiplierRow()), Weight: T(-b.scale(node))}, list[1:]
	}
	for k, e := range b.largeOf(node) {
		list[k] = linalg.Coupling[T]{Row: int32(b.largeRow(int(e))), Weight: T(unit * b.large[e].weight)}
	}
}

// ownWeight is the coupling of a node to itself that gives this pull.
func (b *block[T]) ownWeight(node int32, pull float64) T {
	for _, e := range b.largeOf(node) {
		pull -= b.unit * b.large[e].weight // The hyperedge's sum holds the node itself.
	}
	return T(b.scale(node)*pull + anchor)
}

func (b *block[T]) row(i int) []T { return b.Block[i*b.Width:][:b.Width] }

func (b *block[T]) rows(count int) linalg.Dense[T] { return linalg.DenseOf(count, b.Width, b.Block) }

// load takes the unit rows of the nodes, and then the multiplier, from state.
func (b *block[T]) load(state *network.Points) {
	b.Width = state.Dim
	b.Block = parallel.Make[T](b.largeRow(len(b.large)) * b.Width)
	linalg.Copy(b.rows(state.Rows), linalg.DenseOf(state.Rows, state.Dim, state.Coords))
	b.sumLarge()
}

// state is a copy of what load takes.
func (b *block[T]) state() *network.Points {
	state := network.NewPoints(b.multiplierRow()+1, b.Width)
	linalg.Copy(linalg.DenseOf(state.Rows, state.Dim, state.Coords), b.rows(state.Rows))
	return state
}

// sumLarge adds up the rows of each large hyperedge.
func (b *block[T]) sumLarge() {
	parallel.Each(len(b.large), func(_, e int) {
		total := make([]float64, b.Width)
		for _, node := range b.large[e].members {
			for k, x := range b.row(int(node)) {
				total[k] += float64(x)
			}
		}
		for k, x := range total {
			b.row(b.largeRow(e))[k] = T(x)
		}
	})
}
