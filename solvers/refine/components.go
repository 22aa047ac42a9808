package refine

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// components are a network's connected components.
type components struct {
	of    network.Labels
	sizes []int
	// cycles counts each component's independent cycles. It is nil for one component.
	cycles []int64
	// minor marks the nodes of components that are too small to take part in the search. It may be nil.
	minor []bool
}

// findComponents sets aside those smaller than the square root of the largest,
// unless they are needed to make up k communities.
func findComponents(n *network.Network, k int) *components {
	c := &components{of: n.Components()}
	c.sizes = c.of.Sizes()
	linked := len(c.sizes)
	if alone := slices.Index(c.sizes, 1); alone >= 0 {
		linked = alone
	}
	if linked < 2 {
		return c
	}
	c.cycles = make([]int64, len(c.sizes))
	for i, size := range c.sizes {
		c.cycles[i] = int64(1 - size)
	}
	c.cycles[0] = 1 // The largest is never set aside, and most edges are its own.
	for i := range n.Layers {
		layer := &n.Layers[i]
		parallel.For(layer.Edges(), 1<<16, func(lo, hi int) {
			for e := lo; e < hi; e++ {
				if edge := layer.Edge(e); c.of[edge[0]] > 0 {
					atomic.AddInt64(&c.cycles[c.of[edge[0]]], int64(len(edge)-1))
				}
			}
		})
	}
	if c.isMinor(int32(linked-1)) && (k == 0 || k < linked && k <= c.sizes[0]) {
		c.minor = make([]bool, n.Nodes)
		for node, component := range c.of {
			c.minor[node] = c.isMinor(component)
		}
	}
	return c
}

func (c *components) isMinor(component int32) bool {
	return float64(c.sizes[component]) < math.Sqrt(float64(c.sizes[0]))
}

// separate gives each component communities of its own. A small tree is what
// chance leaves beside any sparse graph, and stays unassigned. A small component
// with two cycles is not, and is structure even if there is no other.
func (c *components) separate(result *Result) {
	if c.cycles == nil || result.K < 2 && slices.Max(c.cycles[1:]) < 2 {
		return
	}
	type piece struct{ component, label int32 }
	numbers := map[piece]int32{}
	for node, label := range result.Labels {
		at := piece{c.of[node], label}
		if label == network.Unassigned && c.cycles[at.component] == 0 {
			continue
		}
		number, known := numbers[at]
		if !known {
			number = int32(len(numbers))
			numbers[at] = number
		}
		result.Labels[node] = number
	}
	if result.K = len(numbers); result.Sign == 0 {
		result.Sign = 1
	}
}
