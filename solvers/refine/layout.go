package refine

import (
	"slices"
	"sync"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// A Layout keeps one network as it is laid out for moving nodes, which takes as long
// as several sweeps. The zero Layout is empty. It is safe for concurrent use.
type Layout struct {
	once  sync.Once
	whole *model
}

// model is newModel, from l if that is not nil and nothing is left out.
func (l *Layout) model(n *network.Network, left []bool) *model {
	if l == nil || left != nil {
		return newModel(n, left)
	}
	l.once.Do(func() { l.whole = newModel(n, nil) })
	return l.whole
}

// newModel lays out a canonical network. Left, if not nil, marks whole components to leave out.
func newModel(n *network.Network, left []bool) *model {
	if n.Directed() {
		n = n.Undirected()
	}
	sources := sourcesOf(n, left)
	m := &model{rows: rows{offsets: make([]int64, n.Nodes+1)}}
	weighted := false
	for _, s := range sources {
		s.slot = m.slots
		m.channels, m.slots = append(m.channels, s.channel), m.slots+s.slots()
		m.uneven = m.uneven || s.from.Weights != nil
		weighted = weighted || s.sampled() || m.uneven
		for members := range s.stored(nil) {
			for _, node := range members {
				m.offsets[node+1] += int64(s.size - 1)
			}
		}
	}
	accumulate(m.offsets)
	if m.others = linalg.Make[int32](int(m.offsets[n.Nodes])); weighted {
		m.weights = linalg.Make[float32](len(m.others))
	}
	m.fill(sources)
	m.measure()
	return m
}

func accumulate(counts []int64) {
	for i := 1; i < len(counts); i++ {
		counts[i] += counts[i-1]
	}
}

// fill writes the rows channel by channel, and then the runs.
func (m *model) fill(sources []source) {
	next, done := linalg.Make[int64](m.nodes()), slices.Clone(m.offsets)
	copy(next, m.offsets)
	var owners []int32
	var found []run
	for c, s := range sources {
		// Writes at random are what takes the time, so each thread reads all edges and writes its own rows.
		weights, threads := s.weights(), parallel.Workers(s.count()>>16)
		parallel.For(m.nodes(), parallel.Chunks(m.nodes(), threads), func(lo, hi int) { m.write(&s, weights, next, int32(lo), int32(hi)) })
		claim := func(node int32) {
			if next[node] > done[node] {
				owners, found = append(owners, node), append(found, run{channel: int32(c), length: int32(next[node] - done[node])})
				done[node] = next[node]
			}
		}
		if s.count() > m.nodes()/8 {
			for node := range int32(m.nodes()) {
				claim(node)
			}
			continue
		}
		for members := range s.stored(nil) {
			for _, node := range members {
				claim(node)
			}
		}
	}
	var order []int32
	m.firstRun, order = groupBy(owners, m.nodes())
	m.runs = make([]run, len(found))
	for i, from := range order {
		m.runs[i] = found[from]
	}
}

// write appends a source's edges to the rows from lo up to hi. It takes a batch
// through one short loop after another, so that their misses of the cache overlap.
func (m *model) write(s *source, weights []float32, next []int64, lo, hi int32) {
	size := int32(s.size)
	var mine []int32
	var places []int64
	for members, batch := range s.stored(weights) {
		mine, places = slices.Grow(mine[:0], len(members))[:len(members)], places[:0]
		count := 0
		for i, node := range members {
			mine[count] = int32(i)
			count += int(uint32((lo-1-node)&(node-hi)) >> 31)
		}
		for _, i := range mine[:count] {
			places = append(places, next[members[i]])
			next[members[i]] += int64(size - 1)
		}
		for k, at := range places {
			i := mine[k]
			if size == 2 {
				m.others[at] = members[i^1]
				continue
			}
			for j, first := int32(0), i-i%size; j < size-1; j++ {
				m.others[at+int64(j)] = members[first+j+int32(uint32(i-first-j-1)>>31)] // Members from i on move up by one.
			}
		}
		for k := 0; m.weights != nil && k < count; k++ {
			for j := range int64(size - 1) {
				m.weights[places[k]+j] = batch[mine[k]/size]
			}
		}
	}
}
