package refine

import (
	"math"
	"slices"

	"github.com/coterie/coterie/framework/parallel"
)

// links adds up a node's ties to each community.
type links struct {
	sums []float64
	// touched lists the communities with a tie. It has room for all, and one more.
	touched []int32
	// around is space for the labels of some nodes' neighbours.
	around []int32
	// fetched keeps the compiler from dropping the reads of fetch.
	fetched uint64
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

// addAll adds a tie to each of some labels. The weights are positive, or nil for ones.
func (l *links) addAll(labels []int32, weights []float32) {
	sums, touched, count := l.sums, l.touched[:cap(l.touched)], len(l.touched)
	tie := func(label int32, weight float64) {
		sum := sums[label]
		touched[count], sums[label] = label, sum+weight
		count += int((math.Float64bits(sum) - 1) >> 63)
	}
	if weights == nil {
		for _, label := range labels {
			tie(label, 1)
		}
	} else {
		for i, weight := range weights[:len(labels)] {
			tie(labels[i], float64(weight)+untied)
		}
	}
	l.touched = l.touched[:count]
}

func (l *links) clear() {
	for _, community := range l.touched {
		l.sums[community] = 0
	}
	l.touched = l.touched[:0]
}

// appendLabels reads the labels of some nodes. With no branch between them, the reads from memory overlap.
func appendLabels(found, nodes, labels []int32) []int32 {
	known := len(found)
	found = slices.Grow(found, len(nodes))[:known+len(nodes)]
	for i, fresh := 0, found[known:][:len(nodes)]; i < len(nodes); i++ {
		fresh[i] = labels[nodes[i]]
	}
	return found
}

// runEntries is about how many labels are read at a time: enough to overlap, and few enough for the nearest cache.
const runEntries = 1024

// survey visits each of some nodes with its neighbours' labels, which it may spoil. It reads those of a run of
// nodes at once, and then their cells of the sums and of totals, which may be nil, so that no visit waits for memory.
func (l *links) survey(r *rows, nodes, labels []int32, totals []float64, visit func(i int, around []int32)) {
	for first := 0; first < len(nodes); {
		around, end := l.around[:0], first
		for ; end < len(nodes) && len(around) < runEntries; end++ {
			around = appendLabels(around, r.neighbours(nodes[end]), labels)
		}
		l.around = around
		l.fetch(l.sums)
		l.fetch(totals)
		for ; first < end; first++ {
			count := len(r.neighbours(nodes[first]))
			visit(first, around[:count])
			around = around[count:]
		}
	}
}

// fetch brings the cells of the labels around into the cache, from a table that is too large to be there.
func (l *links) fetch(table []float64) {
	if len(table) > 1<<15 {
		var all uint64
		for _, label := range l.around {
			all |= math.Float64bits(table[label])
		}
		l.fetched = all
	}
}

// A scratch holds links for each thread, made on first use.
type scratch []links

func newScratch(tasks int) scratch { return make(scratch, parallel.Workers(tasks)) }

func (s scratch) of(worker, communities int) *links {
	l := &s[worker]
	if cap(l.sums) < communities {
		l.sums, l.touched = parallel.Make[float64](communities), make([]int32, 0, communities+1)
	}
	if len(l.sums) != communities {
		l.sums = l.sums[:communities]
	}
	return l
}
