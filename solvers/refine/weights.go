package refine

import (
	"maps"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// A Weight says what a pair of nodes in an edge of one layer and size tells about
// their sharing a community. It is the log odds ratio against chance, times
// 2 / Size, since an edge holds no more evidence than a tree through its nodes.
// It shrinks to 0 where the evidence is within a standard error of none.
type Weight struct {
	// Layer counts from 1.
	Layer  int     `json:"layer"`
	Size   int     `json:"size"`
	Weight float64 `json:"weight"`
}

// Weights learns a weight for each layer and edge size of a canonical network
// from labels. Sizes above ten are pooled by octave, for each alone has few edges.
// There are no weights for fewer than two communities.
func Weights(n *network.Network, labels network.Labels) ([]Weight, error) {
	if err := suits(labels, n); err != nil {
		return nil, err
	}
	layout := new(Layout).of(n)
	return layout.result(layout.paired().fitGiven(labels)).Weights, nil
}

// chanceOfAgreeing is the probability that two nodes, drawn by their degrees in a channel, share a community.
func (f *fit) chanceOfAgreeing(index int) (chance float64) {
	for cell := index; cell < len(f.shares); cell += len(f.channels) {
		chance += f.chanceOfPair(&f.channels[index], cell)
	}
	return chance
}

// affinity is a channel's shrunken log odds ratio of a pair's sharing a
// community, and the nats that its pairs gain by it.
func (f *fit) affinity(index int) (logOdds, gain float64) {
	c, chance := &f.channels[index], f.chanceOfAgreeing(index)
	pairs, agreeing := float64(c.size-1)*c.total/c.unit, f.agreeing[index]/(float64(c.size)*c.unit)
	inside, gainInside := estimate(agreeing, pairs*chance, commonPull)
	outside, gainOutside := estimate(max(0, pairs-agreeing), pairs*(1-chance), commonPull)
	if gain = f.faith[index] * (gainInside + gainOutside); gain <= 0.5 {
		return 0, gain
	}
	return f.faith[index] * math.Log(inside/outside) * (1 - 0.5/gain), gain
}

// bonds is what an entry of each channel, of weight 1, tells about its two nodes.
func (f *fit) bonds() []float64 {
	bonds := make([]float64, len(f.channels))
	for i, c := range f.channels {
		logOdds, _ := f.affinity(i + min(0, c.facing)) // Rounding must not set the two ends of a pair apart.
		bonds[i] = logOdds * 2 / (float64(c.size) * c.unit)
	}
	return bonds
}

// attracts reports whether any channel's edges lie within communities.
func (f *fit) attracts() bool { return slices.Max(f.bonds()) > 0 }

// gains adds up those of the channels whose positive weights lie within communities, and those of the others.
func (f *fit) gains() (within, between float64) {
	for i, c := range f.channels {
		if logOdds, gain := f.affinity(i); logOdds*c.sign() > 0 {
			within += gain
		} else if logOdds != 0 {
			between += gain
		}
	}
	return within, between
}

// sign is that of the channels with the most evidence.
func (f *fit) sign() int {
	if within, between := f.gains(); within < between {
		return -1
	}
	return 1
}

func (c *channel) sign() float64 {
	if c.negative {
		return -1
	}
	return 1
}

// amongMembers turns the log odds of a member's sharing its centre's community into those of two members' sharing one.
// Each keeps the same share of what agreement there is beyond chance.
func amongMembers(logOdds, chance float64) float64 {
	excess := math.Expm1(logOdds) * chance
	share := excess / (1 + excess)
	return math.Log1p(share * share / (1 - share*share) / chance)
}

func (l *Layout) weights(f *fit) []Weight {
	n, sums, totals := l.given, map[kind]float64{}, map[kind]float64{}
	for i, c := range f.channels {
		at := kind{c.layer, c.class}
		logOdds, _ := f.affinity(i)
		if c.class == star {
			logOdds = amongMembers(logOdds, f.chanceOfAgreeing(i))
		}
		sums[at] += c.total * c.sign() * logOdds
		totals[at] += c.total
	}
	var weights []Weight
	for i := range n.Layers {
		for _, size := range sizesOf(&n.Layers[i]) {
			weight := Weight{Layer: i + 1, Size: size}
			at := kind{i, sizeClass(size)}
			if f.isSum() {
				at = kind{everyLayer, 2}
			} else if f.hasStars() && l.homes[at] > 0 {
				at = kind{l.homes[at], star}
			}
			if sums[at] != 0 {
				weight.Weight = sums[at] / totals[at] * 2 / float64(size)
			}
			weights = append(weights, weight)
		}
	}
	return weights
}

func sizesOf(layer *network.Layer) []int {
	if layer.Size > 0 && layer.Edges() > 0 {
		return []int{layer.Size}
	}
	seen := map[int]bool{}
	for e := range layer.Edges() {
		seen[len(layer.Edge(e))] = true
	}
	return slices.Sorted(maps.Keys(seen))
}
