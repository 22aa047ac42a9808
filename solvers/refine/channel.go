package refine

import (
	"iter"
	"maps"
	"math/bits"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	// largestExact is the largest edge that is modelled whole.
	largestExact = 10
	// cycles is how many random cycles through a larger edge stand for its pairs.
	// They cost as much for each member as the largest whole edge does.
	cycles = 5
)

// A channel is the edges of one layer, size class and sign of weight.
type channel struct {
	layer    int
	negative bool
	// class is the size of the edges, or above largestExact one number for each octave.
	class int
	// size is the number of nodes in each edge as stored, and slot the place of
	// its first rate. There is one for each majority, from size/2 + 1 to size.
	size, slot int
	// total is the stored edges' weight, and volume the sum of the degrees.
	total, volume float64
	// grain is the sum over nodes of the squared share of the volume.
	grain float64
	// heft is the mean weight of an edge that is drawn in proportion to its weight.
	heft float64
	// unit is the weight that carries the evidence of one edge. Thin is how far the
	// variance of a dense channel lies below that of a Poisson process, from 0 to 1.
	unit, thin float64
}

func (c *channel) sampled() bool { return c.class > largestExact }

// majority is the fewest nodes that are more than half of an edge.
func (c *channel) majority() int { return c.size/2 + 1 }

func (c *channel) slots() int { return c.size - c.size/2 }

func sizeClass(size int) int {
	if size <= largestExact {
		return size
	}
	return largestExact + bits.Len(uint((size-1)/largestExact))
}

// A source is a channel and its edges in the network.
type source struct {
	channel
	from *network.Layer
	// edges is nil for all of the layer's.
	edges  []int
	temper temper
}

// sourcesOf sorts into channels the edges whose nodes are not left out. Left
// may be nil, and otherwise holds whole components.
func sourcesOf(n *network.Network, left []bool) []source {
	var sources []source
	for i := range n.Layers {
		layer := &n.Layers[i]
		if layer.Edges() == 0 {
			continue
		}
		temper := newTemper(layer.Weights, n.Nodes)
		groups := groupEdges(layer, left)
		for _, key := range slices.Sorted(maps.Keys(groups)) {
			c := channel{layer: i, class: key / 2, negative: key%2 == 1, size: key / 2}
			if c.sampled() {
				c.size = 2
			}
			sources = append(sources, source{c, layer, groups[key], temper})
		}
	}
	return sources
}

// groupEdges lists a layer's edges under twice their size class, plus 1 for a negative weight.
func groupEdges(layer *network.Layer, left []bool) map[int][]int {
	if layer.Size > 1 && left == nil && (layer.Weights == nil || layer.WeightRange().Least > 0) {
		return map[int][]int{2 * sizeClass(layer.Size): nil}
	}
	var lists [2 * (largestExact + 32)][]int
	for e := range layer.Edges() {
		edge, weight := layer.Edge(e), layer.Weight(e)
		if len(edge) < 2 || weight == 0 || left != nil && left[edge[0]] {
			continue
		}
		key := 2 * sizeClass(len(edge))
		if weight < 0 {
			key++
		}
		lists[key] = append(lists[key], e)
	}
	groups := map[int][]int{}
	for key, list := range lists {
		if list != nil {
			groups[key] = list
		}
	}
	return groups
}

func (s *source) count() int {
	if s.edges == nil {
		return s.from.Edges()
	}
	return len(s.edges)
}

// stored yields the edges as the model keeps them, the same on every call.
func (s *source) stored() iter.Seq2[[]int32, float32] {
	return func(yield func([]int32, float32) bool) {
		random := parallel.Stream(0, "cycles", s.class)
		var ring []int32
		pair := make([]int32, 2)
		for e := range s.count() {
			if s.edges != nil {
				e = s.edges[e]
			}
			edge, weight := s.from.Edge(e), float32(1)
			if s.from.Weights != nil {
				weight = s.temper.apply(s.from.Weights[e])
			}
			if !s.sampled() {
				if !yield(edge, weight) {
					return
				}
				continue
			}
			ring = append(ring[:0], edge...)
			weight *= float32(len(ring)-1) / float32(cycles*len(ring))
			for range cycles {
				random.Shuffle(len(ring), func(i, j int) { ring[i], ring[j] = ring[j], ring[i] })
				for i, node := range ring {
					if pair[0], pair[1] = node, ring[(i+1)%len(ring)]; !yield(pair, weight) {
						return
					}
				}
			}
		}
	}
}
