// Package sbm samples random networks with planted structure, and computes the
// thresholds of the hypergraph stochastic block model.
//
// Every sampler shuffles the node numbers, gives no loop and no repeated edge,
// and depends on its seed alone, not on the thread count. Edges come grouped by
// community: put them in canonical order before a method sees them.
package sbm

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A Sampler draws networks from models.
type Sampler struct {
	Seed uint64
	// Memory is how many bytes are free. A model that needs more is refused. 0 sets no limit.
	Memory uint64
}

const (
	// taskEdges is about how many edges a task draws.
	taskEdges = 1 << 14
	// wave is how many tasks run between copies into the result.
	wave = 64
	// bytesPerNode covers a sampler's order, labels and weights.
	bytesPerNode = 40
	// copies allows for the sample, its canonical form and the one that is handed on.
	copies = 3
)

// Admit refuses a network of so many nodes, and members of edges, if it cannot fit.
func (s Sampler) Admit(nodes int, members float64) error {
	if nodes < 1 || nodes > network.MaxNodes {
		return network.Refuse("%d nodes is outside 1 to %d", nodes, network.MaxNodes)
	}
	if need := bytesPerNode*float64(nodes) + copies*4*members; s.Memory > 0 && !(need <= float64(s.Memory)) {
		return network.Refuse("%d nodes and their edges need %.1f GB and %.1f GB are free; choose a smaller or sparser model",
			nodes, need/1e9, float64(s.Memory)/1e9)
	}
	return nil
}

// shuffled is the nodes in a random order. Models take their blocks as runs of it.
func (s Sampler) shuffled(nodes int) []int32 {
	order, r := make([]int32, nodes), parallel.Stream(s.Seed, "nodes", 0)
	for i := range order {
		j := r.IntN(i + 1)
		order[i], order[j] = order[j], int32(i)
	}
	return order
}

// A task appends the members of some edges.
type task func(r *rand.Rand, members []int32) []int32

// run joins what the tasks draw, in their order. Expected, the mean number of
// members or more, sizes the result so that it is written once.
func (s Sampler) run(ctx context.Context, use string, tasks []task, expected float64) ([]int32, error) {
	members := make([]int32, 0, int(1.01*expected+32*math.Sqrt(expected)))
	var drawn [wave][]int32
	for first := 0; first < len(tasks); first += wave {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		count := min(wave, len(tasks)-first)
		draw := func(_, i int) { drawn[i] = tasks[first+i](parallel.Stream(s.Seed, use, first+i), drawn[i][:0]) }
		if expected > taskEdges {
			parallel.Each(count, draw)
		} else {
			for i := range count {
				draw(0, i)
			}
		}
		for _, part := range drawn[:count] {
			members = append(members, part...)
		}
	}
	return members, nil
}

// A coin is a run of independent trials that jumps from one success to the next
// (Batagelj and Brandes, 2005), so that failures cost nothing.
type coin struct{ scale float64 }

// coinOf succeeds with probability p, in (0, 1].
func coinOf(p float64) coin { return coin{1 / math.Log1p(-p)} }

// after is the index of the first success beyond trial i. Start from -1.
func (c coin) after(r *rand.Rand, i float64) float64 {
	return i + 1 + math.Floor(c.scale*math.Log(1-r.Float64()))
}

// Apportion splits total in proportion to shares, each part within 1 of its due.
// It refuses shares that would leave a part empty.
func Apportion(total int, shares []float64) ([]int, error) {
	var sum, below float64
	for _, share := range shares {
		if !(share > 0) {
			return nil, network.Refuse("a size or share is %v, but must be above 0", share)
		}
		sum += share
	}
	sizes, start := make([]int, len(shares)), 0
	for i, share := range shares {
		below += share
		end := int(math.Round(below / sum * float64(total)))
		if sizes[i], start = end-start, end; sizes[i] < 1 {
			return nil, network.Refuse("%d nodes leave block %d of %d empty; use more nodes or fewer blocks", total, i+1, len(shares))
		}
	}
	return sizes, nil
}
