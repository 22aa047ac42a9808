package hierarchy

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

const (
	// levelRatio is how much denser the links inside groups must be than those across.
	levelRatio = 1.5
	// levelOdds is the nats against a level, beside those that state its groups.
	levelOdds = 2
	// mostDispersion is about what edges that come in cliques give. More is a sign of further levels.
	mostDispersion = 8
	// Real communities have links of every strength, and so no clean level. More than crowd of them
	// are grouped all the same, unless they have as few neighbours as on a ring or a mesh.
	crowd, meshNeighbours = 32, 8
)

// cost is the nats that state the groups, which were chosen for their links.
func cost(groups network.Labels) float64 {
	count := float64(len(slices.Compact(slices.Sorted(slices.Values(groups)))))
	orders, _ := math.Lgamma(count + 1)
	return float64(len(groups))*math.Log(count) - orders + levelOdds
}

// A nesting is the fit of one density to the links inside groups, and of another to those across. All but its dispersion are in nats.
type nesting struct {
	// flat is the likelihood with one density for both.
	likelihood, flat float64
	// lead is the gain over densities in the ratio levelRatio, or 0 if theirs is lower.
	lead float64
	// misfit is what single links would gain at the other density. It is large in
	// a ring or a mesh, whose neighbours are as close across a border as inside one.
	misfit float64
	// dispersion is Pearson's: how many times more the links vary than counts of independent edges would.
	dispersion float64
}

func (all links) nest(groups network.Labels) (n nesting) {
	inside, across := all.pooled(groups)
	n.likelihood, n.flat = inside.likelihood()+across.likelihood(), inside.plus(across).likelihood()
	high, low := max(inside.edges, 0.5)/inside.mass, max(across.edges, 0.5)/across.mass
	if inside.density() > levelRatio*across.density() {
		n.lead = n.likelihood - inside.edges*math.Log(levelRatio) - across.plus(link{inside.edges, levelRatio * inside.mass}).likelihood()
	}
	bonus, base := math.Log(high/low), 0.0
	for c, row := range all {
		for d, l := range row {
			expected, odds := l.mass*low, l.edges*bonus-l.mass*(high-low)
			if groups[c] == groups[d] {
				expected, odds = l.mass*high, -odds
			}
			base += l.edges * math.Log(l.mass)
			n.misfit += max(0, odds)
			n.dispersion += (l.edges - expected) * (l.edges - expected) / expected
		}
	}
	n.likelihood, n.flat = n.likelihood+base, n.flat+base
	n.dispersion /= max(1, float64(len(all)*(len(all)-1)/2-2))
	return n
}

// judge gives the likelier of the nestings by size and by volume, less what chance could have added. Its lead is
// no more than its gain over the other's flat fit, or communities that only differ in degree would make a level.
func judge(both [2]links, groups network.Labels) nesting {
	n, other := both[0].nest(groups), both[1].nest(groups)
	if other.likelihood > n.likelihood {
		n, other = other, n
	}
	chance := cost(groups) * min(max(1, n.dispersion), mostDispersion)
	n.lead = min(n.lead, n.likelihood-other.flat) - chance
	n.likelihood -= chance
	return n
}

// nestsIn reports whether the links between communities of one group are together clearly denser than those between groups.
func (b *blocks) nestsIn(groups network.Labels) bool {
	return judge(b.links(), groups).lead > 0
}

// nextLevel is the groups that make the likeliest level above the communities, numbered by size, or nil.
func (b *blocks) nextLevel() network.Labels {
	const tried = 8
	var best network.Labels
	both, most := b.links(), math.Inf(-1)
	loose := len(b.sizes) > crowd && both[0].neighbours() > meshNeighbours
	for _, groups := range slices.Concat(both[0].likeliest(tried), both[1].likeliest(tried)) {
		if n := judge(both, groups); (n.lead > n.misfit || loose && n.lead > 0) && n.likelihood-n.misfit > most {
			best, most = groups, n.likelihood-n.misfit
		}
	}
	return b.bySize(best)
}

// coarsest groups the communities if they come from more than one level, and is nil if not. The eigenvalues of two
// levels can lie closer than those of one, so a count of communities may overshoot the top level.
func (b *blocks) coarsest() network.Labels {
	if b == nil {
		return nil
	}
	groups := b.nextLevel()
	if groups == nil {
		return nil
	}
	if higher := b.joined(groups).coarsest(); higher != nil {
		for c, group := range groups {
			groups[c] = higher[group]
		}
	}
	return groups
}

// hides reports whether a level is not worth its communities: a fifth of the nodes would
// lie in groups too small to be split again, and not every link bears it out by itself.
func (b *blocks) hides(groups network.Labels, minSize int) bool {
	const small = 100
	sizes, hidden := b.joined(groups).sizes, 0.0
	for group, members := range groups.Sizes() {
		if members > 1 && sizes[group] < float64(min(minSize, small)) {
			hidden += sizes[group]
		}
	}
	return hidden > floats.Sum(sizes)/5 && !b.links()[0].eachBearsOut(groups)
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
