package hierarchy

import (
	"cmp"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// A link is the edges between two sets of nodes. Chance would make them proportional to its mass.
type link struct{ edges, mass float64 }

func (l link) plus(other link) link { return link{l.edges + other.edges, l.mass + other.mass} }

func (l link) density() float64 { return l.edges / l.mass }

// likelihood is that of Poisson edges at the link's own density, up to a constant.
func (l link) likelihood() float64 {
	if l.edges <= 0 {
		return 0
	}
	return l.edges * math.Log(l.density())
}

// links has a link for each two communities, under the diagonal.
type links [][]link

// links measures them twice: by the product of the communities' sizes, and by that of their volumes.
func (b *blocks) links() (both [2]links) {
	k := len(b.sizes)
	edges := func(c, d int) float64 { return max(0, b.weights[c*k+d]+b.weights[d*k+c]) / 2 / b.unit }
	volumes := make([]float64, k)
	for at := range b.weights {
		volumes[at/k] += edges(at/k, at%k)
	}
	for i, masses := range [][]float64{b.sizes, volumes} {
		both[i] = make(links, k)
		for c := range k {
			for d := range c {
				both[i][c] = append(both[i][c], link{edges(c, d), max(1, masses[c]) * max(1, masses[d])})
			}
		}
	}
	return both
}

func (all links) between(c, d int32) *link { return &all[max(c, d)][min(c, d)] }

// neighbours is the mean number of others that a community has an edge to.
func (all links) neighbours() (mean float64) {
	for _, l := range slices.Concat(all...) {
		if l.edges > 0 {
			mean += 2 / float64(len(all))
		}
	}
	return mean
}

// pooled adds up the links inside groups, and those across.
func (all links) pooled(groups network.Labels) (inside, across link) {
	for c, row := range all {
		for d, l := range row {
			if groups[c] == groups[d] {
				inside = inside.plus(l)
			} else {
				across = across.plus(l)
			}
		}
	}
	return inside, across
}

// eachBearsOut reports whether every link inside a group is levelRatio times as dense as any across, by
// three standard errors on each. That of the root of a Poisson count is 1/2.
func (all links) eachBearsOut(groups network.Labels) bool {
	floor, ceiling := math.Inf(1), 0.0
	for c, row := range all {
		for d, l := range row {
			if groups[c] == groups[d] {
				floor = min(floor, (math.Sqrt(l.edges)-1.5)/math.Sqrt(l.mass))
			} else {
				ceiling = max(ceiling, (math.Sqrt(l.edges)+1.5)/math.Sqrt(l.mass))
			}
		}
	}
	return floor > math.Sqrt(levelRatio)*ceiling
}

// likeliest joins the two groups with the densest link, again and again. Of the groupings
// on the way it gives so many, those that best fit one density inside groups and one across.
func (all links) likeliest(most int) []network.Labels {
	type grouping struct {
		groups network.Labels
		merit  float64
	}
	var list []grouping
	groups, joined := make(network.Labels, len(all)), make(links, len(all))
	for c := range groups {
		groups[c], joined[c] = int32(c), slices.Clone(all[c])
	}
	inside, across := all.pooled(groups)
	var kept, gone int32
	for left, partners := slices.Clone(groups), make([]int32, len(all)); len(left) > 2; {
		kept, gone = joined.densest(left, partners, kept, gone)
		l := *joined.between(kept, gone)
		inside, across = inside.plus(l), across.plus(link{-l.edges, -l.mass})
		left, groups = slices.DeleteFunc(left, func(c int32) bool { return c == gone }), slices.Clone(groups)
		for _, c := range left {
			if c != kept {
				*joined.between(kept, c) = joined.between(kept, c).plus(*joined.between(gone, c))
			}
		}
		for c, group := range groups {
			if group == gone {
				groups[c] = kept
			}
		}
		list = append(list, grouping{groups, inside.likelihood() + across.likelihood() - cost(groups)})
	}
	slices.SortStableFunc(list, func(a, b grouping) int { return cmp.Compare(b.merit, a.merit) })
	best := make([]network.Labels, min(most, len(list)))
	for i := range best {
		best[i] = list[i].groups
	}
	return best
}

// densest finds that link among some communities, which are in order. It keeps in partners each one's densest link
// to an earlier one. Since the last call only the links of kept have changed, and gone has left.
func (all links) densest(among, partners []int32, kept, gone int32) (first, second int32) {
	most := -1.0
	for i, c := range among[1:] {
		rivals := []int32{partners[c]}
		if c == kept || partners[c] == kept || partners[c] == gone {
			rivals = among[:i+1]
		} else if kept < c {
			rivals = append(rivals, kept)
		}
		partners[c] = slices.MaxFunc(rivals, func(d, e int32) int { return cmp.Compare(all[c][d].density(), all[c][e].density()) })
		if density := all[c][partners[c]].density(); density > most {
			first, second, most = partners[c], c, density
		}
	}
	return first, second
}
