package refine

import (
	"math"

	"github.com/coterie/coterie/framework/parallel"
)

func (m *model) hasStars() bool { return m.firstCentre < m.nodes() }

// member is the node, or for a centre one of its members.
func (m *model) member(node, which int32) int32 {
	if members := m.neighbours(node); int(node) >= m.firstCentre && len(members) > 0 {
		return members[int(which)%len(members)]
	}
	return node
}

// placeCentres gives each centre the community that its members favour most, against their shares of its channel.
// It counts the centres in each cell of the fit's tables.
func (f *fit) placeCentres() {
	width := len(f.channels)
	shares := make([]float64, f.k()*width)
	for node, label := range f.labels[:f.firstCentre] {
		for _, r := range f.runsOf(int32(node)) {
			shares[int(label)*width+int(r.channel)] += r.degree / f.channels[r.channel].volume
		}
	}
	priors := make([]float64, f.k())
	for r, size := range f.sizes {
		priors[r] = math.Log(float64(size))
	}
	const grain = 64
	tasks := parallel.Chunks(f.nodes()-f.firstCentre, grain)
	scratch := newScratch(tasks)
	parallel.Each(tasks, func(worker, task int) {
		l, first := scratch.of(worker, f.k()), f.firstCentre+task*grain
		for centre := int32(first); centre < int32(min(f.nodes(), first+grain)); centre++ {
			l.around = appendLabels(l.around[:0], f.neighbours(centre), f.labels)
			l.addAll(l.around, nil)
			size, most := float64(len(l.around)), math.Inf(-1)
			for _, r := range l.touched {
				score := priors[r]
				if count, expected := l.sums[r], size*shares[int(r)*width+int(f.runsOf(centre)[0].channel)-1]; count > expected {
					_, inside := estimate(count, expected, 0)
					_, outside := estimate(size-count+untied, size-expected, 0)
					score += inside + outside
				}
				if score > most {
					f.labels[centre], most = r, score
				}
			}
			l.clear()
		}
	})
	f.centres = make([]float64, len(shares))
	for centre := f.firstCentre; centre < f.nodes(); centre++ {
		for _, r := range f.runsOf(int32(centre)) {
			f.centres[int(f.labels[centre])*width+int(r.channel)]++
		}
	}
}

// costOfCentres is half of the nats that state where a star channel's centres lie. The facing channel has the other half.
func (f *fit) costOfCentres(index int) (cost float64) {
	index += max(0, f.channels[index].facing)
	for r, size := range f.sizes {
		cost += f.centres[r*len(f.channels)+index] * math.Log(float64(f.active)/float64(size)) / 2
	}
	return cost
}

// luck is the share of their cost that centres win back among random members, by choosing the best community.
// It is 0.46 for two communities, and about 0.55 for more.
const luck = 0.6

// credit is what a star channel's gain is worth once its centres are paid for, and the slope of that. Where the centres'
// communities are in doubt, the sum over all of them is worth more than the best alone, and rises as a parabola from what luck gives.
func credit(gain, cost float64) (worth, slope float64) {
	span, beyond := 2*(1-luck)*cost, max(0, gain-luck*cost)
	if beyond >= span {
		return gain - cost, 1
	}
	return beyond * beyond / (2 * span), beyond / span
}

// stirMembers has the sweeper look again at the members of each centre that has moved between two fits.
func (s *sweeper) stirMembers(before, after *fit) {
	for centre := before.firstCentre; centre < before.nodes(); centre++ {
		if before.labels[centre] != after.labels[centre] {
			s.stir(int32(centre))
		}
	}
}

// leastThin bounds the thinning of stars, whose estimate is too great where some nodes are in nearly all edges.
const leastThin = 0.5

// starSize is the number of members of a typical star in a channel.
func (m *model) starSize(index int) float64 {
	c := &m.channels[index+max(0, m.channels[index].facing)]
	return c.volume / c.heft * c.grain
}
