package refine

import (
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// everyChoice is the number of communities up to which a node weighs all of
// them, and not only its neighbours', when some edges avoid their own community.
const everyChoice = 256

// likelyMoves moves each node to where it is most probable, under a fit's rates.
type likelyMoves struct {
	*fit
	// current and members are the labels and sizes as they change, and live the shares.
	current network.Labels
	members []int
	live    []float64
	// logMembers is the prior on joining a community, and logOthers that on staying in it.
	logMembers, logOthers []float64
	// bonuses has the nats that an edge of weight 1 gains by each slot's majority.
	bonuses []float64
	// tolls has, for each channel, what a community's bonuses are worth by chance for each unit of degree.
	tolls []float64
	// choices lists all communities when each must be weighed, and is otherwise nil.
	choices []int32
	keepK   bool
}

func newLikelyMoves(f *fit, keepK bool) *likelyMoves {
	m := &likelyMoves{
		fit: f, current: append(parallel.Make[int32](len(f.labels))[:0], f.labels...), members: slices.Clone(f.sizes), live: slices.Clone(f.shares), keepK: keepK,
		logMembers: make([]float64, f.k()), logOthers: make([]float64, f.k()),
		bonuses: make([]float64, len(f.rates)), tolls: make([]float64, len(f.shares)),
	}
	for r, size := range f.sizes {
		m.resize(r, size)
		for i := range f.channels {
			c, cell := &f.channels[i], r*len(f.channels)+i
			for slot := r*f.slots + c.slot; slot < r*f.slots+c.slot+c.slots(); slot++ {
				m.bonuses[slot] = f.faith[i] * math.Log(f.rates[slot]/f.outside[i]) / c.unit
			}
			m.tolls[cell] = m.toll(r, i, f.shares[cell])
		}
	}
	if f.k() <= everyChoice && slices.ContainsFunc(m.bonuses, func(b float64) bool { return b < 0 }) {
		m.choices = identity(f.k())
	}
	return m
}

func (m *likelyMoves) resize(community, members int) {
	m.members[community], m.logMembers[community], m.logOthers[community] = members, m.prior(members), m.prior(max(1, members-1))
}

// prior is the log of the odds on joining so many nodes.
func (m *likelyMoves) prior(members int) float64 {
	if m.evidence <= 0 && members > 0 {
		return 0
	}
	return math.Log(float64(members))
}

func identity(n int) []int32 {
	numbers := parallel.Make[int32](n)
	for i := range numbers {
		numbers[i] = int32(i)
	}
	return numbers
}

// toll is the rise in a channel's expected edges, for each unit of a node's
// degree, if it joins community r, where the other nodes have this share.
func (m *likelyMoves) toll(r, index int, share float64) (toll float64) {
	c := &m.channels[index]
	rates, below := m.rates[r*m.slots+c.slot:][:c.slots()], m.outside[index]
	if c.class == star {
		return m.faith[index] * (rates[0] - below) * m.shares[r*len(m.channels)+index+c.facing] / c.unit
	}
	if c.size == 2 {
		return (rates[0] - below) * share / ((1 - c.grain) * c.unit)
	}
	grain := m.evenGrain(r, index)
	for slot, rate := range rates {
		toll += (rate - below) * draws(c.size-1, c.majority()+slot-1, share/(1-grain), grain/(1-grain))
		below = rate
	}
	return toll / c.unit
}

func (m *likelyMoves) state() (network.Labels, []float64) { return m.current, nil }

func (m *likelyMoves) best(node int32, around []int32, l *links) int32 {
	own := m.current[node]
	if m.keepK && m.members[own] == 1 || m.choices == nil && countLabel(around, own) == len(around) {
		return stay
	}
	m.gather(node, around, l)
	runs, width := m.runsOf(node), len(m.channels)
	// The margin keeps rounding from moving a node between two equal communities.
	best, most := int32(stay), l.sums[own]+m.logOthers[own]+1e-9
	for _, r := range runs {
		c, cell := &m.channels[r.channel], int(own)*width+int(r.channel)
		toll := m.tolls[cell]
		// The toll of a hyperedge is dear, and a node that is a speck of its community does not change it.
		if share := r.degree / c.volume; c.size == 2 || share > 1e-4*m.live[cell] {
			toll = m.toll(int(own), int(r.channel), m.live[cell]-share)
		}
		most -= r.degree * toll
	}
	choices := m.choices
	if choices == nil {
		choices = l.touched
	}
	for _, choice := range choices {
		score, tolls := l.sums[choice]+m.logMembers[choice], m.tolls[int(choice)*width:]
		for _, r := range runs {
			score -= r.degree * tolls[r.channel]
		}
		if score > most && choice != own {
			best, most = choice, score
		}
	}
	l.clear()
	return best
}

// gather adds up the bonuses that the node's edges would gain from its joining each community.
func (m *likelyMoves) gather(node int32, around []int32, l *links) {
	if len(m.channels) == 1 && m.channels[0].size == 2 {
		l.addAll(around, m.weightsOf(node))
		for _, label := range l.touched {
			l.sums[label] *= m.bonuses[label]
		}
		return
	}
	for at, r := range m.spans(node) {
		c, labels := &m.channels[r.channel], around[at-m.offsets[node]:][:r.length]
		bonuses := m.bonuses[c.slot:]
		if c.size == 2 {
			for e, label := range labels {
				l.add(label, m.weight(at+int64(e))*bonuses[int(label)*m.slots])
			}
			continue
		}
		for e := 0; e < len(labels); e += c.size - 1 {
			m.gatherEdge(labels[e:e+c.size-1], bonuses, m.weight(at+int64(e)), l)
		}
	}
}

// gatherEdge takes the labels of an edge's other nodes, and spoils them.
func (m *likelyMoves) gatherEdge(labels []int32, bonuses []float64, weight float64, l *links) {
	needed := (len(labels) + 1) / 2
	for i, label := range labels[:len(labels)-needed+1] {
		if label == network.Unassigned {
			continue
		}
		slot := 1 - needed
		for j := i + 1; j < len(labels); j++ {
			if labels[j] == label {
				labels[j] = network.Unassigned
				slot++
			}
		}
		if row := bonuses[int(label)*m.slots:]; slot == 0 {
			l.add(label, weight*row[0])
		} else if slot > 0 {
			l.add(label, weight*(row[slot]-row[slot-1]))
		}
	}
}

func (m *likelyMoves) move(node, to int32) bool {
	if m.keepK && m.members[m.current[node]] == 1 {
		return false
	}
	m.shift(node, int(m.current[node]), -1)
	m.shift(node, int(to), 1)
	m.current[node] = to
	return true
}

// shift adds a node to a community's totals, or for sign -1 takes it away.
func (m *likelyMoves) shift(node int32, community, sign int) {
	m.resize(community, m.members[community]+sign)
	for _, r := range m.runsOf(node) {
		cell := community*len(m.channels) + int(r.channel)
		m.live[cell] += float64(sign) * r.degree / m.channels[r.channel].volume
		m.tolls[cell] = m.toll(community, int(r.channel), m.live[cell])
	}
}
