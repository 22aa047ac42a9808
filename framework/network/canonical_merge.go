package network

import (
	"slices"

	"github.com/coterie/coterie/framework/parallel"
)

// mergeRepeats adds up the equal edges of a sorted layer, and drops those that
// cancel. Threads find the repeats, and the edges between them move in bulk.
func (l *Layer) mergeRepeats(changes *Changes) {
	edges := l.Edges()
	// repeats lists, for each range, the places in it of the edges that equal the one before.
	repeats := make([][]uint16, parallel.Chunks(edges, edgeGrain))
	parallel.For(edges, edgeGrain, func(lo, hi int) {
		var found []uint16
		for e, size, members := max(lo, 1), l.Size, l.Members; e < hi; e++ {
			if size > 0 && members[e*size-1] != members[e*size+size-1] {
				continue
			}
			if before, edge := l.Edge(e-1), l.Edge(e); before[len(before)-1] == edge[len(edge)-1] && slices.Equal(before, edge) {
				found = append(found, uint16(e-lo))
			}
		}
		repeats[lo/edgeGrain] = found
	})
	if !slices.ContainsFunc(repeats, func(found []uint16) bool { return found != nil }) {
		return
	}
	if l.Weights == nil {
		l.Weights = parallel.Make[float64](edges)
		parallel.For(edges, edgeGrain, func(lo, hi int) {
			for e := lo; e < hi; e++ {
				l.Weights[e] = 1
			}
		})
	}
	// Edges first to end are equal, and those from pending to first have yet to move down to kept.
	kept, pending, first, end := 0, 0, 0, 0
	closeRun := func() {
		total, stay := addWeights(l.Weights[first:end]), first+1
		if changes.RepeatedEdges += end - first - 1; total == 0 {
			changes.Zeros, stay = changes.Zeros+1, first
		}
		l.Weights[first] = total
		kept, pending = l.moveDown(kept, pending, stay), end
	}
	for chunk, found := range repeats {
		for _, place := range found {
			e := chunk*edgeGrain + int(place)
			if e != end {
				if end > 0 {
					closeRun()
				}
				first = e - 1
			}
			end = e + 1
		}
	}
	closeRun()
	l.truncate(l.moveDown(kept, pending, edges))
}

// addWeights sorts the weights first, so that rounding does not depend on the order in which they came.
func addWeights(weights []float64) (total float64) {
	if len(weights) > 2 {
		slices.Sort(weights)
	}
	for _, w := range weights {
		total += w
	}
	return total
}

// moveDown moves the edges lo to hi to an earlier place, and returns the place after them.
func (l *Layer) moveDown(to, lo, hi int) int {
	if to == lo {
		return hi
	}
	if l.Weights != nil {
		copy(l.Weights[to:], l.Weights[lo:hi])
	}
	if l.Size > 0 {
		copy(l.Members[to*l.Size:], l.Members[lo*l.Size:hi*l.Size])
		return to + hi - lo
	}
	shift := l.Offsets[lo] - l.Offsets[to]
	copy(l.Members[l.Offsets[to]:], l.Members[l.Offsets[lo]:l.Offsets[hi]])
	for e := lo + 1; e <= hi; e++ {
		l.Offsets[to+e-lo] = l.Offsets[e] - shift
	}
	return to + hi - lo
}

func (l *Layer) truncate(edges int) {
	members := edges * l.Size
	if l.Size == 0 {
		members, l.Offsets = int(l.Offsets[edges]), l.Offsets[:edges+1]
	}
	if l.Members = l.Members[:members]; l.Weights != nil {
		l.Weights = l.Weights[:edges]
	}
}
