package refine

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A cursor is how far a node's row has been counted, or written.
type cursor struct {
	entries int64
	// runs counts the runs, and channel is one more than that of the last.
	runs, channel int32
}

// newModel lays out a canonical network. Its nodes from firstCentre on are the centres of stars.
func newModel(n *network.Network, firstCentre int) *model {
	if n.Directed() {
		n = n.Undirected()
	}
	sources := sourcesOf(n, firstCentre)
	m := &model{firstCentre: firstCentre, offsets: parallel.Make[int64](n.Nodes + 1), firstRun: parallel.Make[int64](n.Nodes + 1)}
	weighted, weights := false, make([][]float32, len(sources))
	for c, s := range sources {
		m.channels, weights[c] = append(m.channels, s.channel), s.weights()
		m.uneven = m.uneven || s.from.Weights != nil
		weighted = weighted || s.sampled() || m.uneven
	}
	// Writes at random are what takes the time, so each thread reads all edges and keeps to its own rows.
	cursors, grain := parallel.Make[cursor](n.Nodes), max(1, parallel.Chunks(n.Nodes, parallel.Workers(n.Edges()>>15)))
	parallel.For(n.Nodes, grain, func(lo, hi int) {
		for c := range sources {
			sources[c].countInto(cursors, int32(c), int32(lo), int32(hi))
		}
	})
	for node, at := range cursors {
		m.offsets[node+1], m.firstRun[node+1] = m.offsets[node]+at.entries, m.firstRun[node]+int64(at.runs)
		cursors[node] = cursor{entries: m.offsets[node]}
	}
	m.allocate(weighted)
	parallel.For(n.Nodes, grain, func(lo, hi int) {
		for c := range sources {
			m.write(&sources[c], weights[c], cursors, int32(c), int32(lo), int32(hi))
		}
		m.closeRuns(lo, hi)
	})
	m.measure()
	return m
}

// part lays out the network among some of the nodes, which rise.
func (m *model) part(n *network.Network, nodes []int32) *model {
	firstCentre, _ := slices.BinarySearch(nodes, int32(m.firstCentre))
	return newModel(n, firstCentre)
}

func (m *model) allocate(weighted bool) {
	m.others, m.runs = parallel.Make[int32](int(m.offsets[m.nodes()])), parallel.Make[run](int(m.firstRun[m.nodes()]))
	if weighted {
		m.weights = parallel.Make[float32](len(m.others))
	}
}

// placesBetween lists, without a branch, the places of the members from lo up to hi.
func placesBetween(places, members []int32, lo, hi int32) []int32 {
	places = slices.Grow(places[:0], len(members))[:len(members)]
	count := 0
	for i, node := range members {
		places[count] = int32(i)
		count += int(uint32((lo-1-node)&(node-hi)) >> 31)
	}
	return places[:count]
}

func (s *source) countInto(cursors []cursor, channel, lo, hi int32) {
	var mine []int32
	for members := range s.stored(nil) {
		mine = placesBetween(mine, members, max(lo, s.first), min(hi, s.end))
		for _, i := range mine {
			at := &cursors[members[i]]
			*at = cursor{at.entries + int64(s.size-1), at.runs + int32(uint32(at.channel-channel-1)>>31), channel + 1}
		}
	}
}

// write appends a source's edges to the rows from lo up to hi. It takes a batch through one short loop after another,
// so that their misses of the cache overlap. A run's length is left as its start within the row, for closeRuns.
func (m *model) write(s *source, weights []float32, cursors []cursor, channel, lo, hi int32) {
	size, others := int32(s.size), m.others
	var mine []int32
	var places []int64
	for members, batch := range s.stored(weights) {
		mine, places = placesBetween(mine, members, max(lo, s.first), min(hi, s.end)), places[:0]
		for _, i := range mine {
			node := members[i]
			at := &cursors[node]
			if channel > 0 && at.channel <= channel {
				m.openRun(node, at, channel)
			}
			places, at.entries = append(places, at.entries), at.entries+int64(size-1)
		}
		for k, at := range places {
			i := mine[k]
			if size == 2 {
				others[at] = members[i^1]
				continue
			}
			for j, first := int32(0), i-i%size; j < size-1; j++ {
				others[at+int64(j)] = members[first+j+int32(uint32(i-first-j-1)>>31)] // Members from i on move up by one.
			}
		}
		for k := 0; m.weights != nil && k < len(mine); k++ {
			for j := range int64(size - 1) {
				m.weights[places[k]+j] = batch[mine[k]/size]
			}
		}
	}
}

// openRun starts a node's run in a channel after the first. A run in the first is its zero value, and needs no opening.
func (m *model) openRun(node int32, at *cursor, channel int32) {
	start := int32(at.entries - m.offsets[node])
	if at.runs == 0 && start > 0 {
		at.runs = 1
	}
	m.runs[m.firstRun[node]+int64(at.runs)] = run{channel: channel, length: start}
	at.runs, at.channel = at.runs+1, channel+1
}

// closeRuns turns the starts of the runs of some nodes into lengths.
func (m *model) closeRuns(lo, hi int) {
	for node := lo; node < hi; node++ {
		end, runs := int32(m.offsets[node+1]-m.offsets[node]), m.runsOf(int32(node))
		for i := len(runs) - 1; i >= 0; i-- {
			runs[i].length, end = end-runs[i].length, runs[i].length
		}
	}
}
