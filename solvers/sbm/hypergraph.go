package sbm

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// maxEdgeSize keeps 2^-d, which weighs a profile, within float64.
const maxEdgeSize = 1000

// Rates is one layer of the hypergraph stochastic block model of Alaluusua,
// Avrachenkov, Kumar and Leskelä. On N nodes in two equal communities, a set of
// D nodes with r in its minority is a hyperedge with probability
// min(1, Alpha[r] log N / C(N-1, D-1)).
type Rates struct {
	// D is from 2 to 1000.
	D int `json:"d"`
	// Alpha has D/2 + 1 entries, none negative.
	Alpha []float64 `json:"alpha"`
}

// rate is that of a hyperedge with so many nodes in one community.
func (l Rates) rate(nodes int) float64 { return l.Alpha[min(nodes, l.D-nodes)] }

func validate(layers []Rates) error {
	if len(layers) == 0 {
		return network.Refuse("the model has no layer; give at least one")
	}
	for i, l := range layers {
		switch {
		case l.D < 2 || l.D > maxEdgeSize:
			return network.Refuse("layer %d: d is %d, but must be from 2 to %d", i+1, l.D, maxEdgeSize)
		case len(l.Alpha) != l.D/2+1:
			return network.Refuse("layer %d: alpha has %d rates, but d = %d needs %d, for minorities of 0 to %d nodes",
				i+1, len(l.Alpha), l.D, l.D/2+1, l.D/2)
		case !(slices.Min(l.Alpha) >= 0 && slices.Max(l.Alpha) <= 1e100):
			return network.Refuse("layer %d: alpha is %v, but rates must be from 0 to 1e100", i+1, l.Alpha)
		}
	}
	return nil
}

// Hypergraph samples the layers in time linear in their hyperedges, while their
// probabilities stay away from 1. With an odd count, community 0 has the extra node.
func (s Sampler) Hypergraph(ctx context.Context, nodes int, layers []Rates) (*network.Network, network.Labels, error) {
	if err := validate(layers); err != nil {
		return nil, nil, err
	}
	profiles, members, total := make([][]profile, len(layers)), make([]float64, len(layers)), 0.0
	for i, l := range layers {
		if l.D > nodes {
			return nil, nil, network.Refuse("layer %d: hyperedges of %d nodes do not fit in %d; raise n or lower d", i+1, l.D, nodes)
		}
		profiles[i] = l.profiles(nodes)
		for _, p := range profiles[i] {
			members[i] += float64(l.D) * p.expected()
		}
		total += members[i]
	}
	if err := s.Admit(nodes, total); err != nil {
		return nil, nil, err
	}
	n, order := &network.Network{Nodes: nodes}, s.shuffled(nodes)
	for i, l := range layers {
		var tasks []task
		for _, p := range profiles[i] {
			tasks = append(tasks, p.tasks(order)...)
		}
		drawn, err := s.run(ctx, fmt.Sprint("layer ", i), tasks, members[i])
		if err != nil {
			return nil, nil, err
		}
		n.Layers = append(n.Layers, network.Layer{Size: l.D, Members: drawn})
	}
	truth := make(network.Labels, nodes)
	for _, node := range order[(nodes+1)/2:] {
		truth[node] = 1
	}
	return n, truth, nil
}

// A choice is count nodes among the places from start to end of the shuffled order.
type choice struct{ start, end, count int }

func (c choice) logWays() (sum float64) {
	for i := range c.count {
		sum += math.Log(float64(max(0, c.end-c.start-i)) / float64(i+1))
	}
	return sum
}

// append draws the places, rising.
func (c choice) append(r *rand.Rand, places []int32) []int32 {
	first := len(places)
	for drawn := range c.count {
		place, at := int32(c.start+r.IntN(c.end-c.start-drawn)), first
		for ; at < len(places) && places[at] <= place; at++ {
			place++
		}
		places = append(places, place)
		for i := len(places) - 1; i > at; i-- {
			places[i], places[i-1] = places[i-1], place
		}
	}
	return places
}

// A profile is the sets with so many nodes from each community. Those with one
// leader, their first node of own, are drawn together.
type profile struct {
	own, other choice
	logP       float64
}

func (l Rates) profiles(nodes int) (profiles []profile) {
	half, logScale := (nodes+1)/2, math.Log(math.Log(float64(nodes)))-choice{1, nodes, l.D - 1}.logWays()
	for first := range l.D + 1 {
		p := profile{choice{0, half, first}, choice{half, nodes, l.D - first}, min(0, math.Log(l.rate(first))+logScale)}
		if first == 0 {
			p.own, p.other = p.other, p.own
		}
		if p.expected() > 0 {
			profiles = append(profiles, p)
		}
	}
	return profiles
}

func (p profile) expected() float64 { return math.Exp(p.logP + p.own.logWays() + p.other.logWays()) }

// led is the sets with this leader, less the leader.
func (p profile) led(leader int) profile {
	p.own = choice{leader + 1, p.own.end, p.own.count - 1}
	return p
}

func (p profile) tasks(order []int32) (tasks []task) {
	end := p.own.end - p.own.count + 1
	step := int(max(1, min(taskEdges/p.led(p.own.start).expected(), 1<<16)))
	for lo := p.own.start; lo < end; lo += step {
		tasks = append(tasks, func(r *rand.Rand, members []int32) []int32 {
			members = p.draw(r, lo, min(lo+step, end), members)
			for i, place := range members {
				members[i] = order[place]
			}
			return members
		})
	}
	return tasks
}

// draw appends, for each leader, a binomial number of distinct sets.
func (p profile) draw(r *rand.Rand, lo, hi int, places []int32) []int32 {
	// The number of sets can overflow even float64. Below this probability,
	// binomials of one mean are the same to rounding.
	chance := max(math.Exp(p.logP), 1e-18)
	c, sets := coinOf(chance), p.led(lo).expected()/chance
	seen := setTable{size: p.own.count + p.other.count}
	for leader := lo; leader < hi; leader++ {
		count := 0
		for at, end := c.after(r, -1), math.Round(sets); at < end; at = c.after(r, at) {
			count++
		}
		rest := p.led(leader).own
		for seen.reset(count); count > 0; {
			places = p.other.append(r, rest.append(r, append(places, int32(leader))))
			if seen.add(places) {
				count--
			} else {
				places = places[:len(places)-seen.size]
			}
		}
		sets *= 1 - float64(rest.count)/float64(max(1, rest.end-rest.start))
	}
	return places
}

// A setTable is a hash table of sets that lie in a flat list. A slot holds where one ends, or 0.
type setTable struct {
	size  int
	slots []int
}

func (t *setTable) reset(sets int) {
	t.slots = append(t.slots[:0], make([]int, 2<<bits.Len(uint(sets)))...)
}

// add reports whether the last set of the list is new.
func (t *setTable) add(list []int32) bool {
	set, hash := list[len(list)-t.size:], uint64(0)
	for _, place := range set {
		hash = (bits.RotateLeft64(hash, 29) + uint64(place)) * 0x9e3779b97f4a7c15
	}
	for slot := int(hash >> 32); ; slot++ {
		switch end := &t.slots[slot&(len(t.slots)-1)]; {
		case *end == 0:
			*end = len(list)
			return true
		case slices.Equal(set, list[*end-t.size:*end]):
			return false
		}
	}
}
