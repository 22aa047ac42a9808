package refine

import (
	"context"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A mover is labels that can be improved one node at a time.
type mover interface {
	// state is the labels as they change, and a table by community that best reads much of, or nil.
	state() (labels network.Labels, totals []float64)
	// best is the community that the node would rather be in, or stay, given its neighbours'
	// labels. It changes nothing but those and the links, which it leaves clear.
	best(node int32, around []int32, l *links) int32
	// move reports false if the node may no longer leave.
	move(node, to int32) bool
}

const stay = -1

// A sweeper offers nodes a move, in a random order. Threads choose the moves of a
// batch together, and one then makes them, choosing again for a node whose
// neighbour has moved meanwhile. So the thread count changes nothing.
type sweeper struct {
	*rows
	order []int32
	// stirred has for each node the last batch in which a neighbour moved.
	stirred []int32
	batch   int32
	// since is the first batch of the previous sweep.
	since   int32
	scratch scratch
}

const (
	// A batch holds this share of the nodes at most, so that totals stay fresh.
	batchShare   = 128
	largestBatch = 8192
	batchGrain   = 128
	// A node with more than steady neighbours hardly feels the few that move in its batch.
	steady = 64
)

// newSweeper moves the first so many nodes.
func newSweeper(r *rows, nodes int, seed uint64) *sweeper {
	// Nodes are shuffled in blocks, which keeps a large network's rows in the cache.
	block := 1 + nodes>>15
	order := make([]int32, 0, nodes)
	for _, b := range parallel.Stream(seed, "sweep", 0).Perm(parallel.Chunks(nodes, block)) {
		for node := b * block; node < min(nodes, (b+1)*block); node++ {
			if r.offsets[node] < r.offsets[node+1] {
				order = append(order, int32(node))
			}
		}
	}
	return &sweeper{rows: r, order: order, stirred: parallel.Make[int32](r.nodes()), scratch: newScratch(largestBatch)}
}

// sweep visits all nodes, or only those near a recent move, and counts the moves.
func (s *sweeper) sweep(ctx context.Context, m mover, communities int, all bool) (moves int) {
	since := s.since
	if s.since = s.batch + 1; all {
		since = 0
	}
	size := max(1, min(len(s.order)/batchShare, largestBatch))
	choices, own := make([]int32, size), s.scratch.of(0, communities)
	grain := batchGrain
	if len(s.others) > budget { // A few nodes of a dense network are worth a thread.
		grain = max(2, min(batchGrain, steady*batchGrain*len(s.order)/len(s.others)))
	}
	ahead := size > grain
	labels, totals := m.state()
	var batch []int32
	chooseAhead := func(worker, chunk int) {
		l, lo, hi := s.scratch.of(worker, communities), chunk*grain, min(len(batch), (chunk+1)*grain)
		l.survey(s.rows, batch[lo:hi], labels, totals, func(i int, around []int32) { choices[lo+i] = m.best(batch[lo+i], around, l) })
	}
	for rest := s.order; len(rest) > 0 && ctx.Err() == nil; {
		batch, rest = s.nextBatch(batch[:0], rest, size, since)
		if s.batch++; ahead {
			parallel.Each(parallel.Chunks(len(batch), grain), chooseAhead)
		}
		for i, node := range batch {
			to := choices[i]
			if !ahead || s.stirred[node] == s.batch && len(s.neighbours(node)) <= steady {
				own.around = appendLabels(own.around[:0], s.neighbours(node), labels)
				to = m.best(node, own.around, own)
			}
			if to != stay && m.move(node, to) {
				moves++
				s.stir(node)
			}
		}
	}
	return moves
}

func (s *sweeper) stir(moved int32) {
	for _, other := range s.neighbours(moved) {
		s.stirred[other] = s.batch
	}
}

// nextBatch takes from the front of order up to size nodes that have been stirred since a batch.
func (s *sweeper) nextBatch(batch, order []int32, size int, since int32) (taken, rest []int32) {
	batch, count := slices.Grow(batch, size)[:size], 0
	for ; count < size && len(order) > 0; order = order[1:] {
		batch[count] = order[0]
		count += int(uint32(since-1-s.stirred[order[0]]) >> 31)
	}
	return batch[:count], order
}
