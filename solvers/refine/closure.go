package refine

import (
	"cmp"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// despiteTriangles allows for edges that close triangles: as cliques if the graph is made of those, and otherwise by their closure.
func (s *searcher) despiteTriangles(_ *network.Network, f *fit) (*fit, error) {
	if s.K > 0 || f.k() < 2 || s.stopped() || !s.sparseGraph() {
		return f, nil
	}
	if found, err := s.asCliques(f); found != nil || err != nil {
		return found, err
	}
	return s.despiteClosure(f), nil
}

const (
	// leastDiscount is beyond the error of its sample.
	leastDiscount = 1.16
	// A discount leaves so many times the gain that pays for the labels. With less, merges would end in one giant.
	keptGain = 1.25
)

// despiteClosure merges communities that only triangles hold apart. Where friends of friends meet, or neighbours in
// some space, an edge that closes a triangle tells little that the other two have not. So each edge counts for less. The discount
// doubles the closure's excess, since communities that are too fine have explained about half of those triangles away.
func (s *searcher) despiteClosure(f *fit) *fit {
	affordable := f.gain / f.cost() / keptGain
	if f.k() < 3 || f.sign() < 0 || affordable <= 1 {
		return f
	}
	discount := 2*f.closure() - 1
	if discount < leastDiscount {
		return f
	}
	wary := s.searcher(s.ctx, s.worthMore(1/min(discount, affordable)))
	return s.fit(wary.climb(wary.fit(f.labels, separate)).labels, separate)
}

// closure is how many edges tell as much as one independent edge would. One whose ends have c common neighbours lies
// in a clique of up to c + 2, which tells as much as a tree, so it counts for 2 / (c + 2). Communities make triangles too. So
// that is set against the same figure with a stand-in for one end: a node of the same community and nearly the same degree.
func (f *fit) closure() float64 {
	const sample, largest = 2048, 200
	finder := cliqueFinder{rows: &f.rows}
	worth := func(from, to int32) float64 {
		finder.meet(from, to, largest)
		return 2 / float64(2+len(finder.common))
	}
	order, rank := f.byCommunityAndDegree(), func(a, b int32) int {
		return cmp.Or(cmp.Compare(f.labels[a], f.labels[b]), len(f.neighbours(a))-len(f.neighbours(b)), cmp.Compare(a, b))
	}
	var joined, apart float64
	for from, to := range f.someEdges(sample) {
		place, _ := slices.BinarySearchFunc(order, to, rank)
		place += int(from%2)*2 - 1
		if place >= 0 && place < len(order) && order[place] != from && f.labels[order[place]] == f.labels[to] {
			joined, apart = joined+worth(from, to), apart+worth(from, order[place])
		}
	}
	return apart / max(joined, faintest)
}

// byCommunityAndDegree sorts the assigned nodes, in linear time.
func (f *fit) byCommunityAndDegree() []int32 {
	keys := make([]int32, f.nodes())
	for node := range keys {
		keys[node] = int32(len(f.neighbours(int32(node))))
	}
	_, byDegree := groupBy(keys, f.nodes())
	_, order := groupBy(appendLabels(keys[:0], byDegree, f.labels), f.k())
	relabel(order, byDegree)
	return order
}
