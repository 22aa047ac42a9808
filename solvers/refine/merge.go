package refine

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

// A merger is a graph whose nodes are communities, with the rates that suit them.
// It stands in for a fit, so that a merge is judged without a pass over the edges.
type merger struct {
	*graph
	family family
	sizes  []int
	nodes  int
	// unit is the volume that carries the evidence of one edge.
	unit float64
	// inside and outside are the shared rates, and gain is the log-likelihood ratio.
	inside, outside, gain float64
	// bonus is the log of their ratio. At resolution, modularity is the likelihood under them.
	bonus, resolution float64
}

// merger is scaled to the fit's gain. It has the channels that attract, or all if none does.
func (f *fit) merger() *merger {
	if f.coarse == nil {
		bonds := f.bonds()
		if !f.attracts() {
			bonds = slices.Repeat([]float64{1}, len(bonds))
		}
		f.coarse = f.flatten(bonds).contract(f.labels, f.k())
	}
	m := &merger{graph: f.coarse, family: f.family, sizes: f.sizes, nodes: f.active}
	if f.hasStars() { // Centres are cheaper to state in fewer communities too.
		m.sizes, m.nodes = slices.Clone(f.sizes), 0
		for r := range m.sizes {
			m.sizes[r] += int(floats.Dot(f.faith, f.centres[r*len(f.channels):][:len(f.channels)]))
			m.nodes += m.sizes[r]
		}
	}
	m.unit = 2 * m.volume / float64(len(f.others))
	for range 2 {
		if m.fit(); m.gain > 0 && f.gain > 0 {
			m.unit *= m.gain / f.gain
		}
	}
	m.fit()
	return m
}

// counts is the edges within a community of this volume, observed and by chance.
func (m *merger) counts(inner, volume float64) (observed, expected float64) {
	return inner / m.unit, volume / m.volume * volume / m.unit
}

func (m *merger) fit() {
	var observed, expected float64
	for r := range m.sizes {
		o, e := m.counts(m.inner[r], m.volumes[r])
		observed, expected = observed+o, expected+e
	}
	edges := m.volume / m.unit
	m.inside, _ = estimate(observed, expected, commonPull)
	m.outside, _ = estimate(max(0, edges-observed), edges-expected, commonPull)
	m.bonus, m.resolution = math.Log(m.inside/m.outside), logMean(m.inside, m.outside)
	m.gain = edges * (math.Log(m.outside) - m.outside + 1)
	for r := range m.sizes {
		m.gain += m.worth(m.inner[r], m.volumes[r])
	}
}

// worth is the nats that a community gains over having the outside rate within it.
func (m *merger) worth(inner, volume float64) float64 {
	observed, expected := m.counts(inner, volume)
	worth := observed*m.bonus - expected*(m.inside-m.outside)
	if m.family == separate {
		_, gain := estimate(observed, expected*m.inside, separatePull)
		worth += max(0, gain-precisionCost(observed))
	}
	return worth
}

func (m *merger) evidence() float64 {
	evidence := m.gain - countCost(m.nodes, len(m.sizes))
	for _, size := range m.sizes {
		evidence += logFactorial(size)
	}
	return evidence
}

func logMean(a, b float64) float64 {
	if math.Abs(a-b) < 1e-9*a {
		return a
	}
	return (a - b) / math.Log(a/b)
}

// An offer is two communities, and the evidence that merging them would add.
type offer struct {
	a, b int32
	gain float64
}

// offers has each community's best merge, the best first. Its partners are its
// neighbours, and the next in volume, so that even a component has one.
func (m *merger) offers() []offer {
	k := len(m.sizes)
	alone := make([]float64, k)
	for r, size := range m.sizes {
		alone[r] = m.worth(m.inner[r], m.volumes[r]) + logFactorial(size)
	}
	fewer := countCost(m.nodes, k) - countCost(m.nodes, k-1)
	weigh := func(a, b int32, between float64) offer {
		together := m.worth(m.inner[a]+m.inner[b]+2*between, m.volumes[a]+m.volumes[b]) + logFactorial(m.sizes[a]+m.sizes[b])
		return offer{a, b, together - alone[a] - alone[b] + fewer}
	}
	order := identity(k)
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(m.volumes[a], m.volumes[b]) })
	offers, entries := make([]offer, k), make([]int64, shortlisted)
	for i, a := range order {
		next := order[k-2]
		if i+1 < k {
			next = order[i+1]
		}
		best := weigh(a, next, 0)
		for _, e := range m.shortlist(a, entries[:0]) {
			if o := weigh(a, m.others[e], m.weight(e)); o.gain > best.gain {
				best = o
			}
		}
		offers[i] = best
	}
	slices.SortStableFunc(offers, func(x, y offer) int { return cmp.Compare(y.gain, x.gain) })
	return offers
}

// shortlisted is the most neighbours that are all weighed in full.
const shortlisted = 16

// shortlist appends the entries of a community that may hold its best partner: all
// of a few, and of many the heaviest, the most above chance, and the best in modularity.
func (m *merger) shortlist(a int32, entries []int64) []int64 {
	lo, hi := m.offsets[a], m.offsets[a+1]
	if hi-lo <= shortlisted {
		for e := lo; e < hi; e++ {
			entries = append(entries, e)
		}
		return entries
	}
	entries = append(entries, lo, lo, lo)
	most, price := [3]float64{0, 0, math.Inf(-1)}, m.resolution*m.volumes[a]/m.volume
	for e := lo; e < hi; e++ {
		weight, volume := m.weight(e), m.volumes[m.others[e]]
		for i, score := range [3]float64{weight, weight / volume, weight - price*volume} {
			if score > most[i] {
				entries[i], most[i] = e, score
			}
		}
	}
	return entries
}

// fewCommunities is the count below which merges are made one at a time.
const fewCommunities = 24

// step makes at least one and at most so many merges, and gives each community's new number.
func (m *merger) step(most int) network.Labels {
	offers, k := m.offers(), len(m.sizes)
	numbers, gained := network.Labels(identity(k)), make([]float64, k)
	// Merges that gain are not mixed with those that lose, unless there is no evidence to lose.
	careful := offers[0].gain > 0 && (k < 4*fewCommunities || m.evidence() > 0)
	for i, o := range offers[:1+k/3] {
		if most == 0 || i > 0 && (o.gain < 0 && careful || k < fewCommunities) {
			break
		}
		small, large := o.a, o.b
		if m.volumes[small] > m.volumes[large] {
			small, large = large, small
		}
		// The other offers to a community hold until it has grown by half.
		if numbers[small] == small && numbers[large] == large && gained[small] == 0 && gained[large] <= m.volumes[large]/2 {
			numbers[small], gained[large] = large, gained[large]+m.volumes[small]+untied
			most--
		}
	}
	sizes := make([]int, len(renumber(numbers)))
	for r, number := range numbers {
		sizes[number] += m.sizes[r]
	}
	m.graph, m.sizes = m.contract(numbers, len(sizes)), sizes
	m.fit()
	return numbers
}

// patience is how many rounds of merges may lose evidence before the search for a better k ends.
const patience = 4

// merged is the fit's labels with communities merged: down to k of them, or for
// k = 0 to the number with the most evidence. It is nil if no merge is due.
func (f *fit) merged(ctx context.Context, k int) network.Labels {
	least := max(2, k)
	if f.k() <= least || k == 0 && !f.attracts() {
		return nil
	}
	m := f.merger()
	numbers, most := network.Labels(identity(f.k())), m.evidence()
	var best network.Labels
	for failures := 0; len(m.sizes) > least && ctx.Err() == nil && (failures < patience || most < 0); failures++ {
		relabel(numbers, m.step(len(m.sizes)-least))
		if evidence := m.evidence(); evidence > most || k > 0 {
			best, most, failures = slices.Clone(numbers), evidence, -1
		}
	}
	if best == nil {
		return nil
	}
	labels := slices.Clone(f.labels)
	relabel(labels, best)
	return labels
}
