package refine

import (
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A family says how many rates the model has.
type family bool

const (
	// shared gives all communities the same rates, and so one scale.
	shared family = false
	// separate gives each community its own, so that sizes and densities may differ freely.
	separate family = true
)

// A fit is labels with the rates that suit them best. Its tables have a row for each community.
type fit struct {
	*model
	family family
	// labels has no gap in its numbers, and leaves out just the nodes with no edge.
	labels network.Labels
	sizes  []int
	tally
	// rates has a column for each slot. Outside has each channel's rate for edges with no majority.
	rates, outside []float64
	// gain is the log-likelihood ratio against chance, with the prior on the rates,
	// and evidence is what is left of it once the labels and rates have been stated.
	gain, evidence float64
	// objective is the log posterior that sweeps raise, and merit the evidence by which
	// starts compete. Without evidence both take all sizes to be equally likely: else
	// the best that could be done would be one community and some single nodes.
	objective, merit float64
	// centres counts those of stars in each channel, and faith is how far each channel's rates are believed, up to 1.
	centres, faith []float64
	// coarse is the graph of the communities, once a merger has asked for it.
	coarse *graph
}

func (f *fit) k() int { return len(f.sizes) }

// cost is the nats that state the labels and rates.
func (f *fit) cost() float64 { return f.gain - f.evidence }

// fit takes labels that cover every node with an edge, and does not keep them.
func (m *model) fit(labels network.Labels, family family) *fit {
	f := &fit{model: m}
	if f.labels, f.sizes = m.compact(labels); m.hasStars() {
		f.placeCentres()
	}
	f.tally = m.count(f.labels, f.k())
	return f.under(family)
}

// under fits the same labels with a family of rates.
func (f *fit) under(family family) *fit {
	m := f.model
	f = &fit{model: m, family: family, labels: f.labels, sizes: f.sizes, tally: f.tally, centres: f.centres, coarse: f.coarse}
	f.rates, f.outside, f.faith = make([]float64, f.k()*m.slots), make([]float64, len(m.channels)), slices.Repeat([]float64{1}, len(m.channels))
	for c := range m.channels {
		gain, precision := f.fitChannel(c)
		if m.channels[c].class == star {
			cost := f.costOfCentres(c)
			gain, f.faith[c] = credit(gain*f.trust(c), cost)
			f.objective, f.gain = f.objective+gain, f.gain+gain+f.faith[c]*cost
		} else {
			f.objective += gain
			gain *= f.trust(c)
			f.gain += gain
		}
		// A channel is as likely as not to have nothing to do with the communities.
		if saved := gain - precision; len(m.channels) == 1 {
			f.evidence += saved
		} else {
			f.evidence += max(saved, 0) + math.Log1p(math.Exp(-math.Abs(saved))) - math.Ln2
		}
	}
	cost := countCost(m.active, f.k())
	for _, size := range f.sizes {
		cost -= logFactorial(size)
	}
	saved := f.evidence
	if f.evidence -= cost; f.k() < 2 {
		f.evidence = 0
	} else if f.evidence <= 0 {
		equal, _ := math.Lgamma(float64(m.active)/float64(f.k()) + 1)
		cost = countCost(m.active, f.k()) - float64(f.k())*equal
	}
	f.objective, f.merit = f.objective-cost, saved-cost
	return f
}

// trust is the share of a channel's gain that stands: heavy edges gathered into small communities are still only so many edges.
// But weights that are high all over a dense community vary less than their size suggests.
func (f *fit) trust(index int) float64 {
	c := &f.channels[index]
	if f.heft[index] <= c.heft*f.agreeing[index] {
		return 1
	}
	trust, squares := c.heft*f.agreeing[index]/f.heft[index], f.heft[index]
	if c.thin >= 1 || c.class == star {
		return trust
	}
	for r := range f.k() {
		cell, weight := r*len(f.channels)+index, 2*f.observed[r*f.slots+c.slot]
		if chances := f.shares[cell]*f.shares[cell] - f.grains[cell]; f.sizes[r] > 2 && chances > 0 {
			// Each is the share of the weight on one ordered pair. The fitted rate takes two of those with it.
			each := (f.grains[cell]*f.grains[cell] - f.fourths[cell]) / (chances * chances)
			squares -= weight * weight * each * max(0, 1-2*each)
		}
	}
	return max(trust, c.unit*f.agreeing[index]/max(squares, c.unit*f.agreeing[index]))
}

// compact closes the gaps in the numbers of labels, and unassigns the centres and the nodes with no edge.
func (m *model) compact(labels network.Labels) (network.Labels, []int) {
	compacted := network.Labels(parallel.Make[int32](m.nodes()))
	parallel.For(m.nodes(), 16*nodeGrain, func(lo, hi int) {
		for node := lo; node < hi; node++ {
			if compacted[node] = network.Unassigned; node < m.firstCentre && m.offsets[node] < m.offsets[node+1] {
				compacted[node] = labels[node]
			}
		}
	})
	return compacted, renumber(compacted)
}

// renumber closes the gaps in the numbers of labels, in place, and gives the sizes.
func renumber(labels network.Labels) []int {
	all := labels.Sizes()
	sizes, numbers := all[:0], make([]int32, len(all))
	for label, size := range all {
		if numbers[label] = int32(len(sizes)); size > 0 {
			sizes = append(sizes, size)
		}
	}
	if len(sizes) < len(all) {
		relabel(labels, numbers)
	}
	return sizes
}

// relabel replaces each label, in place, by its entry in numbers.
func relabel(labels network.Labels, numbers []int32) {
	for node, label := range labels {
		if label != network.Unassigned {
			labels[node] = numbers[label]
		}
	}
}

func logFactorial(n int) float64 {
	value, _ := math.Lgamma(float64(n + 1))
	return value
}

// countCost, less the log factorial of each size, is the nats that state a
// partition: k, the sizes, and who is in which community, in any order of these.
func countCost(nodes, k int) float64 {
	if k < 2 {
		return logFactorial(nodes)
	}
	sizes := logFactorial(nodes-1) - logFactorial(k-1) - logFactorial(nodes-k)
	return math.Log(float64(k)*float64(k-1)) + sizes + logFactorial(nodes) - logFactorial(k)
}

// fitChannel sets a channel's rates. It gives their gain, and the nats for their precision.
func (f *fit) fitChannel(index int) (gain, precision float64) {
	c := &f.channels[index]
	edges := c.total / c.unit
	restObserved, restExpected := edges, edges
	observed, expected := make([]float64, f.k()), make([]float64, f.k())
	for slot := range c.slots() {
		var allObserved, allExpected float64
		for r := range expected {
			observed[r], expected[r] = f.observed[r*f.slots+c.slot+slot]/c.unit, edges*f.chance(r, index, c.majority()+slot)
			restObserved, restExpected = restObserved-observed[r], restExpected-expected[r]
			worth := f.worth(r, index)
			observed[r], expected[r] = worth*observed[r], worth*expected[r]
			allObserved, allExpected = allObserved+observed[r], allExpected+expected[r]
		}
		common, saved := estimate(allObserved, allExpected, commonPull)
		gain, precision = gain+saved, precision+precisionCost(min(allObserved, edges-allObserved))
		for r := range expected {
			cell, rate := r*f.slots+c.slot+slot, 1.0
			if f.family == separate {
				rate, saved = estimate(observed[r], common*expected[r], separatePull)
				gain, precision = gain+saved, precision+min(saved, precisionCost(observed[r]))
			}
			f.rates[cell] = common * rate
		}
	}
	// The classes' chances add up to 1, but only to within the correction for distinct nodes.
	rate, saved := estimate(max(0, restObserved), max(restExpected, restObserved/edges, 1e-9), commonPull)
	f.outside[index] = rate
	return gain + saved + min(0, restExpected), precision
}

// worth is what an edge within community r counts for, beside the channel's usual one. In a dense channel that is
// many, since its pairs vary little. But unlikely pairs, such as a leaf and its hub, vary as much as ever.
func (f *fit) worth(r, index int) float64 {
	c, cell := &f.channels[index], r*len(f.channels)+index
	if c.class != 2 && f.innerSquares[cell] > c.heft*f.inner[cell] { // One heavy hyperedge would pay for a community of its own.
		return c.heft * f.inner[cell] / f.innerSquares[cell]
	}
	if c.thin == 1 || c.class == star {
		return 1
	}
	// The variance of a sum of coins over its mean is 1 - Σp² / Σp. Of weighted pairs, that holds only for rare ones.
	chances, squares := f.shares[cell]*f.shares[cell]-f.grains[cell], f.grains[cell]*f.grains[cell]-f.fourths[cell]
	if own := 1 - c.volume/c.heft/(1-c.grain)*squares/chances; own > 1.5*c.thin && (c.heft == 1 || own > 0.9) {
		return 1.5 * c.thin / min(1, own)
	}
	return 1
}

// chance is the probability that an edge of the channel has so many nodes in community r.
func (f *fit) chance(r, index, inside int) float64 {
	c, cell := &f.channels[index], r*len(f.channels)+index
	if c.size == 2 {
		return max(0, f.chanceOfPair(c, cell))
	}
	if f.sizes[r] < inside || f.active-f.sizes[r] < c.size-inside {
		return 0
	}
	return draws(c.size, inside, f.shares[cell], f.evenGrain(r, index))
}

// chanceOfPair is the probability that both ends of an entry, drawn by their degrees in a channel, lie in the community of this cell.
func (f *fit) chanceOfPair(c *channel, cell int) float64 {
	if c.class == star {
		return f.shares[cell] * f.shares[cell+c.facing]
	}
	return (f.shares[cell]*f.shares[cell] - f.grains[cell]) / (1 - c.grain)
}

// evenGrain is the share that nodes would all need for an edge's count in community r to vary as it does. A hub is in an edge once at
// most, so it adds less to that variance than as many small nodes do. The variance is Hájek's (1964), for sampling without replacement.
func (f *fit) evenGrain(r, index int) float64 {
	c, cell := &f.channels[index], r*len(f.channels)+index
	size, share := float64(c.size), f.shares[cell]
	inside, outside := share-size*f.grains[cell], 1-share-size*(c.grain-f.grains[cell])
	if inside <= 1e-12 || outside <= 1e-12 {
		return c.grain
	}
	return (1 - inside*outside/((inside+outside)*share*(1-share))) / size
}

// draws is the hypergeometric probability that just so many of size distinct nodes
// lie in a set with this share of the volume, when each node has the share grain.
func draws(size, inside int, share, grain float64) float64 {
	// A set with small nodes is not used up as soon as grain suggests.
	left := func(share float64, drawn int) float64 {
		return max(share-float64(drawn)*grain, share/float64(drawn+1), 0)
	}
	p := 1.0
	for i := range inside {
		p *= left(share, i) / left(1, i) * float64(size-i) / float64(i+1)
	}
	for i := range size - inside {
		p *= left(1-share, i) / left(1, inside+i)
	}
	return p
}

// The log of a rate has a Laplace prior, which pulls a count so many edges
// towards what is expected: of all communities by chance, or of one by the rest.
const (
	commonPull   = 0.5
	separatePull = 1
)

// estimate is the most probable ratio of a Poisson count's mean to expected, and the nats that it gains.
func estimate(observed, expected, pull float64) (rate, gain float64) {
	if math.Abs(observed-expected) <= pull || expected <= 0 {
		return 1, 0
	}
	pulled := observed - math.Copysign(pull, observed-expected)
	return pulled / expected, pulled*math.Log(pulled/expected) - pulled + expected
}

// precisionCost is the nats that state a rate as precisely as so many edges fix it.
func precisionCost(edges float64) float64 { return math.Log1p(max(0, edges)) / 2 }
