package refine

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
	"sync"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	// largestExact is the largest edge that is modelled whole.
	largestExact = 10
	// cycles is how many random cycles through a larger edge stand for its pairs.
	// They cost as much for each member as the largest whole edge does.
	cycles = 5
	// everyLayer is the layer of a channel that sums all others, in units of their evidence.
	everyLayer = -1
	// star is the class of the pairs of a centre and a member.
	star = 1
)

// A channel is the edges of one layer, size class and sign of weight.
type channel struct {
	layer    int
	negative bool
	// class is the size of the edges, or above largestExact one number for each octave, or star.
	class int
	// Stars make two channels, of the members' rows and then of the centres'. Facing leads from each to the other, and is otherwise 0.
	facing int
	// size is the number of nodes in each edge as stored, and slot the place of
	// its first rate. There is one for each majority, from size/2 + 1 to size.
	size, slot int
	// total is the stored edges' weight, and volume the sum of the degrees.
	total, volume float64
	// grain is the sum over nodes of the squared share of the volume.
	grain float64
	// heft is the mean weight of an edge that is drawn in proportion to its weight.
	heft float64
	// unit is the weight that carries the evidence of one edge. Thin is the variance over that of a
	// Poisson process: below 1 for a dense channel, and above for one that others repeat.
	unit, thin float64
}

func (c *channel) sampled() bool { return c.class > largestExact }

// companions is how many other nodes an edge has: for a large one, the least in its class, up to a limit.
// Each is how many of them one entry of a row stands for.
func (c *channel) companions() (others, each float64) {
	if !c.sampled() {
		return c.entries(), 1
	}
	others = float64(int(largestExact) << min(3, c.class-largestExact-1))
	return others, others / c.entries()
}

// entries is how many an edge puts in the row of each of its nodes.
func (c *channel) entries() float64 {
	if c.sampled() {
		return 2 * cycles
	}
	return float64(c.size - 1)
}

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
	temper network.Temper
	// Only the nodes from first up to end have entries.
	first, end int32
}

// sourcesOf sorts the edges into channels.
func sourcesOf(n *network.Network, firstCentre int) []source {
	var sources []source
	for i := range n.Layers {
		layer := &n.Layers[i]
		if layer.Edges() == 0 {
			continue
		}
		temper := layer.Temper(n.Nodes, network.EvenAsCounts)
		if layer.Size == 2 && int(layer.Members[1]) >= firstCentre {
			sources = append(sources,
				source{channel{layer: i, class: star, size: 2, facing: 1}, layer, nil, temper, 0, int32(firstCentre)},
				source{channel{layer: i, class: star, size: 2, facing: -1}, layer, nil, temper, int32(firstCentre), int32(n.Nodes)})
			continue
		}
		groups := groupEdges(layer)
		for _, key := range slices.Sorted(maps.Keys(groups)) {
			c := channel{layer: i, class: key / 2, negative: key%2 == 1, size: key / 2}
			if c.sampled() {
				c.size = 2
			}
			sources = append(sources, source{c, layer, groups[key], temper, 0, int32(n.Nodes)})
		}
	}
	return sources
}

// groupEdges lists a layer's edges under twice their size class, plus 1 for a negative weight.
func groupEdges(layer *network.Layer) map[int][]int {
	if layer.Size > 1 && (layer.Weights == nil || layer.WeightRange().Least > 0) {
		return map[int][]int{2 * sizeClass(layer.Size): nil}
	}
	var lists [2 * (largestExact + 32)][]int
	for e := range layer.Edges() {
		edge, weight := layer.Edge(e), layer.Weight(e)
		if len(edge) < 2 || weight == 0 {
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

// faintest keeps every weight, and its square, within single precision.
const faintest = 1e-12

// weights are those of the edges in turn, tempered. They are nil if the layer's are.
func (s *source) weights() []float32 {
	if s.from.Weights == nil {
		return nil
	}
	weights := parallel.Make[float32](s.count())
	parallel.For(len(weights), 1<<14, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			weights[i] = float32(max(faintest, s.temper.Apply(s.from.Weights[s.edge(i)])))
		}
	})
	return weights
}

// edge is the place in the layer of the source's i-th edge.
func (s *source) edge(i int) int {
	if s.edges == nil {
		return i
	}
	return s.edges[i]
}

// batchEdges is about how many edges stored yields at a time.
const batchEdges = 512

var ones = sync.OnceValue(func() []float32 { return slices.Repeat([]float32{1}, batchEdges) })

// stored yields the members and weights of the edges as the model keeps them, the
// same on every call. Nil weights stand for ones. A batch lasts until the next.
func (s *source) stored(weights []float32) iter.Seq2[[]int32, []float32] {
	return func(yield func([]int32, []float32) bool) {
		if s.edges == nil && !s.sampled() {
			for lo := 0; lo < s.count(); lo += batchEdges {
				hi, batch := min(s.count(), lo+batchEdges), ones()
				if weights != nil {
					batch = weights[lo:hi]
				}
				if !yield(s.from.Members[lo*s.size:hi*s.size], batch) {
					return
				}
			}
			return
		}
		random := parallel.Stream(0, "cycles", s.class)
		var members, ring []int32
		var batch []float32
		for i, count := 0, s.count(); i < count; i++ {
			edge, weight := s.from.Edge(s.edge(i)), float32(1)
			if weights != nil {
				weight = weights[i]
			}
			if s.sampled() {
				ring = append(ring[:0], edge...)
				weight *= float32(len(ring)-1) / float32(cycles*len(ring))
				for range cycles {
					random.Shuffle(len(ring), func(i, j int) { ring[i], ring[j] = ring[j], ring[i] })
					for i, node := range ring {
						members, batch = append(members, node, ring[(i+1)%len(ring)]), append(batch, weight)
					}
				}
			} else if batch = append(batch, weight); len(edge) == 2 {
				members = append(members, edge[0], edge[1])
			} else {
				members = append(members, edge...)
			}
			if len(batch) >= batchEdges || i == count-1 {
				if !yield(members, batch) {
					return
				}
				members, batch = members[:0], batch[:0]
			}
		}
	}
}
