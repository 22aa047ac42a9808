package hierarchy

import (
	"cmp"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

const (
	// levelRatio is how much denser the links inside a group must be than those between groups.
	levelRatio = 1.5
	// deviations is the margin for chance on each density, in standard errors.
	deviations = 3
)

// A link is the density of edges between two communities, and its limits.
type link struct {
	a, b               int
	density, low, high float64
}

// coarsest groups the communities if they come from more than one level, and is nil if not.
//
// The eigenvalues of two levels can lie closer than those of one, so a count of
// communities may overshoot the top level. In a hierarchical blockmodel the
// links between top-level communities are the sparsest of all. So this looks for
// the fewest groups in which every link inside a group is clearly denser than
// every link between groups. They are numbered by size.
func (b *blocks) coarsest() network.Labels {
	if b == nil {
		return nil
	}
	links := b.links()
	ceiling := make([]float64, len(links)+1)
	for i, l := range slices.Backward(links) {
		ceiling[i] = max(ceiling[i+1], l.high)
	}
	groups, counts := make(network.Labels, len(b.sizes)), slices.Repeat([]int{1}, len(b.sizes))
	for c := range groups {
		groups[c] = int32(c)
	}
	var best network.Labels
	floor, inside := math.Inf(1), 0
	for i, l := range links[:max(0, len(links)-1)] {
		if kept, gone := groups[l.a], groups[l.b]; kept != gone {
			inside += counts[kept] * counts[gone]
			counts[kept] += counts[gone]
			for c := range groups {
				if groups[c] == gone {
					groups[c] = kept
				}
			}
		}
		if floor = min(floor, l.low); inside == i+1 && floor > levelRatio*ceiling[i+1] {
			best = slices.Clone(groups)
		}
	}
	return b.bySize(best)
}

// nestsIn reports whether the links between communities of one group are together clearly denser than those between groups.
// If not, the groups are no level of their own. The margin allows for their having been chosen for their links.
func (b *blocks) nestsIn(groups network.Labels) bool {
	var weights, pairs [2]float64
	for _, l := range b.links() {
		across := 0
		if groups[l.a] != groups[l.b] {
			across = 1
		}
		weights[across], pairs[across] = weights[across]+l.density*b.sizes[l.a]*b.sizes[l.b], pairs[across]+b.sizes[l.a]*b.sizes[l.b]
	}
	margin := math.Sqrt(2 * float64(len(groups)) * math.Log(float64(len(groups.Sizes()))))
	low := max(0, math.Sqrt(weights[0]/b.unit)-margin/2)
	return low*low*b.unit*pairs[1] > levelRatio*weights[1]*pairs[0]
}

// links lists every pair of communities, densest first. The root of a Poisson
// count has a standard error of 1/2, which gives the limits.
func (b *blocks) links() []link {
	k := len(b.sizes)
	var links []link
	for c := range k {
		for d := range c {
			count, scale := max(0, b.weights[c*k+d]+b.weights[d*k+c])/2/b.unit, b.unit/b.pairs[c*k+d]
			low, high := max(0, math.Sqrt(count)-deviations/2.0), math.Sqrt(count)+deviations/2.0
			links = append(links, link{c, d, count * scale, low * low * scale, high * high * scale})
		}
	}
	slices.SortStableFunc(links, func(x, y link) int { return cmp.Compare(y.density, x.density) })
	return links
}

// bySize numbers groups of communities from the one with the most nodes.
func (b *blocks) bySize(groups network.Labels) network.Labels {
	nodes := make([]float64, len(groups))
	for c, group := range groups {
		nodes[group] += b.sizes[c]
	}
	order := slices.Compact(slices.Sorted(slices.Values(groups)))
	slices.SortStableFunc(order, func(x, y int32) int { return cmp.Compare(nodes[y], nodes[x]) })
	for c, group := range groups {
		groups[c] = int32(slices.Index(order, group))
	}
	return groups
}
