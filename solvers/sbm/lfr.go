package sbm

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// LFR is the benchmark of Lancichinetti, Fortunato and Radicchi (2008).
type LFR struct {
	Nodes int
	// Degrees must stay below Nodes. Sizes has whole limits, from 1 to Nodes.
	Degrees, Sizes PowerLaw
	// Mixing, from 0 to 1, is the share of each node's edges that leave its community.
	Mixing float64
}

// repairs is how many swaps a loop or repeated edge gets before it is dropped.
const repairs = 200

// LFR samples m by matching stubs, within each community and then between them.
// A node too large for any community with room has its degree lowered.
func (s Sampler) LFR(ctx context.Context, m LFR) (*network.Network, network.Labels, error) {
	// The table of edges takes as much again as the edges.
	members := float64(m.Nodes) * m.Degrees.mean()
	if err := s.Admit(m.Nodes, 2*members); err != nil {
		return nil, nil, err
	}
	r := parallel.Stream(s.Seed, "lfr", 0)
	sizes, err := m.sizes(r)
	if err != nil {
		return nil, nil, err
	}
	truth, inner, outer := m.stubs(r, sizes)
	var tasks []task
	for _, stubs := range inner {
		tasks = append(tasks, func(r *rand.Rand, ends []int32) []int32 {
			return append(ends, wire(ctx, r, stubs, func(a, b int32) bool { return a != b })...)
		})
	}
	ends, err := s.run(ctx, "communities", tasks, members)
	if err != nil {
		return nil, nil, err
	}
	if len(sizes) > 1 {
		ends = append(ends, wire(ctx, r, outer, func(a, b int32) bool { return truth[a] != truth[b] })...)
	}
	return network.Graph(m.Nodes, ends, nil), truth, ctx.Err()
}

// roundFairly rounds up or down so that the mean is x.
func roundFairly(r *rand.Rand, x float64) int { return int(math.Floor(x + r.Float64())) }

// sizes draws communities until they hold the nodes, then trims or pads them
// within their limits. The largest comes first.
func (m LFR) sizes(r *rand.Rand) ([]int, error) {
	var sizes []int
	least, most, total := int(m.Sizes.Min), int(m.Sizes.Max), 0
	for total < m.Nodes && (len(sizes)+1)*least <= m.Nodes {
		size := max(least, min(most, roundFairly(r, m.Sizes.draw(r))))
		sizes, total = append(sizes, size), total+size
	}
	if len(sizes)*most < m.Nodes {
		return nil, network.Refuse("no communities of %d to %d nodes add up to %d; widen the range of sizes", least, most, m.Nodes)
	}
	for i := 0; total != m.Nodes; i = (i + 1) % len(sizes) {
		if step := cmp.Compare(m.Nodes, total); sizes[i]+step >= least && sizes[i]+step <= most {
			sizes[i], total = sizes[i]+step, total+step
		}
	}
	slices.Sort(sizes)
	slices.Reverse(sizes)
	return sizes, nil
}

// stubs gives each node, from the highest degree down, a random free seat in a
// community that can hold its inner edges. It lists each node once for each of
// its edges: within each community, and between them.
func (m LFR) stubs(r *rand.Rand, sizes []int) (truth network.Labels, inner [][]int32, outer []int32) {
	type demand struct{ node, inner, outer int32 }
	demands := make([]demand, m.Nodes)
	for node := range demands {
		degree := max(1, roundFairly(r, m.Degrees.draw(r)))
		leaving := roundFairly(r, m.Mixing*float64(degree))
		demands[node] = demand{int32(node), int32(degree - leaving), int32(leaving)}
	}
	r.Shuffle(len(demands), func(i, j int) { demands[i], demands[j] = demands[j], demands[i] })
	slices.SortStableFunc(demands, func(a, b demand) int { return cmp.Compare(b.inner, a.inner) })
	truth, inner = make(network.Labels, m.Nodes), make([][]int32, len(sizes))
	var seats []int32
	opened := 0
	for _, d := range demands {
		for ; opened < len(sizes) && (len(seats) == 0 || sizes[opened] > int(d.inner)); opened++ {
			seats = append(seats, slices.Repeat([]int32{int32(opened)}, sizes[opened])...)
		}
		seat, last := r.IntN(len(seats)), len(seats)-1
		community := seats[seat]
		seats[seat], seats = seats[last], seats[:last]
		if room := int32(sizes[community] - 1); d.inner > room {
			d.inner, d.outer = room, int32(roundFairly(r, float64(d.outer)*float64(room)/float64(d.inner)))
		}
		truth[d.node] = community
		for range d.inner {
			inner[community] = append(inner[community], d.node)
		}
		for range d.outer {
			outer = append(outer, d.node)
		}
	}
	return truth, inner, outer
}

// wire pairs the stubs at random, in their own memory. A pair that is repeated
// or not allowed swaps ends with other edges, which keeps the degrees.
func wire(ctx context.Context, r *rand.Rand, stubs []int32, allowed func(a, b int32) bool) []int32 {
	r.Shuffle(len(stubs), func(i, j int) { stubs[i], stubs[j] = stubs[j], stubs[i] })
	key := func(a, b int32) int64 { return int64(min(a, b))<<32 | int64(max(a, b)) }
	present := make(map[int64]bool, len(stubs)/2)
	claim := func(a, b int32) bool {
		if !allowed(a, b) || present[key(a, b)] {
			return false
		}
		present[key(a, b)] = true
		return true
	}
	ends, faulty := stubs[:0], [][2]int32{}
	for i := 0; i+1 < len(stubs); i += 2 {
		if a, b := stubs[i], stubs[i+1]; claim(a, b) {
			ends = append(ends, a, b)
		} else {
			faulty = append(faulty, [2]int32{a, b})
		}
	}
	for _, pair := range faulty {
		if ctx.Err() != nil || len(ends) == 0 {
			break
		}
		a, b := pair[0], pair[1]
		for range repairs {
			// a takes the place of one end of an edge, and that end is left to pair with b.
			if at := r.IntN(len(ends)); claim(a, ends[at^1]) {
				delete(present, key(ends[at], ends[at^1]))
				a, ends[at] = ends[at], a
			}
			if a, b = b, a; claim(a, b) {
				ends = append(ends, a, b)
				break
			}
		}
	}
	return ends
}
