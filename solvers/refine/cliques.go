package refine

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// asCliques searches again where the graph projects a hypergraph, as co-authorship does, and f has only gathered its cliques.
// The pairs of one clique pass for independent evidence, so a graph of random cliques has many small communities that are not there.
// That is so if cliques join communities too, save three times the description length that f does, and as hyperedges give f no evidence.
// Otherwise it gives nil.
func (s *searcher) asCliques(f *fit) (*fit, error) {
	if !f.mayGatherCliques() {
		return nil, nil
	}
	allowed := s.costOfEdges() - max(3*f.evidence, float64(len(s.others))/20)
	if allowed < 0 {
		return nil, nil
	}
	cliques := s.cover()
	if cliques == nil || s.costOf(cliques) > allowed {
		return nil, nil
	}
	n := network.Hypergraph(s.nodes(), cliques, nil).Canonical()
	again := s.searcher(s.ctx, newModel(n, n.Nodes))
	if again.fit(f.labels, separate).evidence > 0 {
		return nil, nil
	}
	found, err := again.choose(n)
	return f.fit(found.labels, separate), err
}

// sparseGraph reports whether the model is one layer of positive pairs, whose rows are then sorted, and joins under a fifth of all.
func (m *model) sparseGraph() bool {
	return len(m.channels) == 1 && m.channels[0].class == 2 && !m.channels[0].negative && 5*len(m.others) < m.active*m.active
}

// mayGatherCliques reports, from a sample, whether most edges are in cliques, over a third of those join communities, and
// the labels would not clearly pay if each clique counted as a tree. An edge is in a clique if that holds a third of
// the nodes that are next to both of its ends: in a dense block, few of those are all joined.
func (f *fit) mayGatherCliques() bool {
	const sample, largest = 256, 200
	c, within, between, asTrees := cliqueFinder{rows: &f.rows}, 0, 0, 0.0
	for from, to := range f.someEdges(sample) {
		if !c.meet(from, to, largest) {
			continue
		}
		size := len(c.grow())
		switch asTrees += 2 / float64(size) / sample; {
		case 3*(size-2) < max(1, len(c.common)):
		case f.labels[from] == f.labels[to]:
			within++
		default:
			between++
		}
	}
	return 2*between > within && 3*(within+between) > 2*sample && asTrees*f.gain < 1.5*f.cost()
}

// someEdges yields the ends of so many entries, which are evenly spaced.
func (r *rows) someEdges(count int64) iter.Seq2[int32, int32] {
	return func(yield func(from, to int32) bool) {
		for i := range count {
			entry := i * int64(len(r.others)) / count
			if next, _ := slices.BinarySearch(r.offsets, entry+1); !yield(int32(next-1), r.others[entry]) {
				return
			}
		}
	}
}

// cover lists cliques that hold every edge between them. It is nil if they overlap too much to be found in linear time.
func (r *rows) cover() (cliques [][]int32) {
	c, covered := cliqueFinder{rows: r}, make([]bool, len(r.others))
	// An edge in one triangle leaves no choice, so those go first.
	for _, mostCommon := range []int{1, r.nodes()} {
		for from := range int32(r.nodes()) {
			for i, to := range r.neighbours(from) {
				if to > from && !covered[r.offsets[from]+int64(i)] && c.meet(from, to, mostCommon) {
					clique := slices.Sorted(slices.Values(c.grow()))
					r.claim(clique, covered)
					cliques = append(cliques, clique)
				}
				if c.work > 1<<20+64*len(r.others) {
					return nil
				}
			}
		}
	}
	// A node that chance has joined to all of a small clique owes those edges to larger ones.
	slices.SortStableFunc(cliques, func(a, b []int32) int { return len(b) - len(a) })
	clear(covered)
	for i, clique := range cliques {
		cliques[i] = r.claim(clique, covered)
	}
	return slices.DeleteFunc(cliques, func(clique []int32) bool { return len(clique) == 0 })
}

// claim marks the edges of a sorted clique as covered, and lists the nodes of those that were not yet.
func (r *rows) claim(clique []int32, covered []bool) []int32 {
	needed := slices.Repeat([]int32{-1}, len(clique))
	for i, node := range clique {
		for j := i + 1; j < len(clique); j++ {
			place, _ := slices.BinarySearch(r.neighbours(node), clique[j])
			if at := r.offsets[node] + int64(place); !covered[at] {
				covered[at], needed[i], needed[j] = true, node, clique[j]
			}
		}
	}
	return slices.DeleteFunc(needed, func(node int32) bool { return node < 0 })
}

// surprise is the nats that state a node, drawn in proportion to its degree.
func (r *rows) surprise(node int32) float64 {
	return math.Log(float64(len(r.others)) / float64(len(r.neighbours(node))))
}

// orders is the nats saved by stating neither the order of so many sets, nor that within each.
func orders(count float64, size int) float64 {
	return count * (math.Log(count) - 1 + logFactorial(size))
}

// costOfEdges is the description length of the graph as a set of pairs.
func (r *rows) costOfEdges() (cost float64) {
	for node := range int32(r.nodes()) {
		if degree := len(r.neighbours(node)); degree > 0 {
			cost += float64(degree) * r.surprise(node)
		}
	}
	return cost - orders(float64(len(r.others))/2, 2)
}

// costOf is its description length as a set of these cliques.
func (r *rows) costOf(cliques [][]int32) (cost float64) {
	counts := map[int]float64{}
	for _, clique := range cliques {
		counts[len(clique)]++
		for _, node := range clique {
			cost += r.surprise(node)
		}
	}
	for _, size := range slices.Sorted(maps.Keys(counts)) {
		cost -= orders(counts[size], size)
	}
	return cost
}

// A cliqueFinder grows cliques greedily in rows that are sorted.
type cliqueFinder struct {
	*rows
	// common is the nodes next to both ends of the last edge.
	common []candidate
	clique []int32
	// work counts the searches of a row.
	work int
}

// A candidate has its number of neighbours among the others.
type candidate struct{ node, joined int32 }

func (c *cliqueFinder) joins(a, b int32) bool {
	c.work++
	_, found := slices.BinarySearch(c.neighbours(a), b)
	return found
}

// meet finds the nodes next to both ends of an edge, and reports whether there are at most so many.
func (c *cliqueFinder) meet(from, to int32, most int) bool {
	if len(c.neighbours(from)) > len(c.neighbours(to)) {
		from, to = to, from
	}
	c.common, c.clique = c.common[:0], append(c.clique[:0], from, to)
	for _, node := range c.neighbours(from) {
		if c.joins(to, node) {
			if c.common = append(c.common, candidate{node: node}); len(c.common) > most {
				return false
			}
		}
	}
	return true
}

// grow is a large clique that holds the edge last met. It lasts until the next.
func (c *cliqueFinder) grow() []int32 {
	for i, one := range c.common {
		for j, other := range c.common[:i] {
			if c.joins(one.node, other.node) {
				c.common[i].joined, c.common[j].joined = c.common[i].joined+1, c.common[j].joined+1
			}
		}
	}
	slices.SortStableFunc(c.common, func(a, b candidate) int { return cmp.Compare(b.joined, a.joined) })
	for _, next := range c.common {
		if !slices.ContainsFunc(c.clique[2:], func(member int32) bool { return !c.joins(next.node, member) }) {
			c.clique = append(c.clique, next.node)
		}
	}
	return c.clique
}
