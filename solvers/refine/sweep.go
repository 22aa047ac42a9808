package refine

import (
	"context"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/parallel"
)

// links adds up a node's ties to each community.
type links struct {
	sums    []float64
	touched []int32
	labels  []int32
	_       [64]byte // Each thread has its own, and writes to it all the time.
}

// untied is added to a sum on its first touch, so that 0 marks the untouched ones.
const untied = 1e-300

func (l *links) add(community int32, weight float64) {
	sum := l.sums[community]
	if sum == 0 {
		l.touched = append(l.touched, community)
	}
	l.sums[community] = sum + weight + untied
}

// labelsOf reads the labels of some nodes into space. With no branch between them, the reads from memory overlap.
func labelsOf(space, nodes, labels []int32) []int32 {
	space = slices.Grow(space[:0], len(nodes))[:len(nodes)]
	for i, node := range nodes {
		space[i] = labels[node]
	}
	return space
}

// addAll adds the ties to some nodes, whose weights may be nil.
func (l *links) addAll(nodes []int32, weights []float32, labels []int32) {
	l.labels = labelsOf(l.labels, nodes, labels)
	found, sums, count := l.labels, l.sums, len(l.touched)
	touched := slices.Grow(l.touched, len(nodes))[:count+len(nodes)]
	for i, label := range found {
		sum, weight := sums[label], 1.0
		if weights != nil {
			weight = float64(weights[i])
		}
		touched[count], sums[label] = label, sum+weight+untied
		count += int((math.Float64bits(sum)<<1>>1 - 1) >> 63)
	}
	l.touched = touched[:count]
}

func (l *links) clear() {
	for _, community := range l.touched {
		l.sums[community] = 0
	}
	l.touched = l.touched[:0]
}

// A scratch holds links for each thread, made on first use.
type scratch []links

func newScratch(tasks int) scratch { return make(scratch, parallel.Workers(tasks)) }

func (s scratch) of(worker, communities int) *links {
	if len(s[worker].sums) < communities {
		s[worker].sums = make([]float64, communities)
	}
	return &s[worker]
}

// A mover is labels that can be improved one node at a time.
type mover interface {
	// best is the community that the node would rather be in, or stay. It changes
	// nothing but the links, which it leaves clear.
	best(node int32, l *links) int32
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

func newSweeper(r *rows, seed uint64) *sweeper {
	// Nodes are shuffled in blocks, which keeps a large network's rows in the cache.
	block := 1 + r.nodes()>>15
	order := make([]int32, 0, r.nodes())
	for _, b := range parallel.Stream(seed, "sweep", 0).Perm(parallel.Chunks(r.nodes(), block)) {
		for node := b * block; node < min(r.nodes(), (b+1)*block); node++ {
			if r.offsets[node] < r.offsets[node+1] {
				order = append(order, int32(node))
			}
		}
	}
	return &sweeper{rows: r, order: order, stirred: make([]int32, r.nodes()), scratch: newScratch(largestBatch)}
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
	for lo := 0; lo < len(s.order) && ctx.Err() == nil; lo += size {
		batch := s.order[lo:min(lo+size, len(s.order))]
		choose := func(node int32, l *links) int32 {
			if s.stirred[node] < since {
				return stay
			}
			return m.best(node, l)
		}
		if s.batch++; ahead {
			parallel.Each(parallel.Chunks(len(batch), grain), func(worker, chunk int) {
				l := s.scratch.of(worker, communities)
				for i := chunk * grain; i < min(len(batch), (chunk+1)*grain); i++ {
					choices[i] = choose(batch[i], l)
				}
			})
		}
		for i, node := range batch {
			to := choices[i]
			if !ahead || s.stirred[node] == s.batch && len(s.neighbours(node)) <= steady {
				to = choose(node, own)
			}
			if to != stay && m.move(node, to) {
				moves++
				for _, other := range s.neighbours(node) {
					s.stirred[other] = s.batch
				}
			}
		}
	}
	return moves
}
