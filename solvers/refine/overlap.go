package refine

import "github.com/coterie/coterie/framework/parallel"

const (
	// overlapEntries is about how many entries are read to estimate the overlap.
	overlapEntries = 1 << 16
	// leastOverlap is the most that the communities themselves are taken to explain.
	leastOverlap = 1.25
)

// overlap is how many times over the channels say the same thing, from 1: the variance of their sum at a pair of nodes, over what it would
// be if they were independent. Subjects of a cohort and the faces of hyperedges repeat each other's chance edges.
func (m *model) overlap() float64 {
	channels := len(m.channels) // Those of stars come last, and take no part.
	for channels > 0 && m.channels[channels-1].class == star {
		channels--
	}
	if channels < 2 {
		return 1
	}
	// An entry counts for its weight times worth, as it does in the likelihood.
	worth, strengths := make([]float64, len(m.channels)), parallel.Make[float64](m.nodes())
	var total, squares float64
	for i, c := range m.channels {
		worth[i] = 1 / (c.heft * float64(c.size-1))
	}
	for node := range int32(m.firstCentre) {
		for _, r := range m.runsOf(node) {
			if c := &m.channels[r.channel]; c.class != star {
				strengths[node] += r.degree / c.heft
			}
		}
		total, squares = total+strengths[node], squares+strengths[node]*strengths[node]
	}
	var across, own float64
	earlier := parallel.Make[float64](m.nodes())
	for node := int32(0); int(node) < m.firstCentre; node += int32(1 + len(m.others)/overlapEntries) {
		across -= strengths[node] * strengths[node] * squares / (total * total)
		for at, r := range m.spans(node) {
			c, others := &m.channels[r.channel], m.others[at:][:r.length]
			if c.class == star {
				break
			}
			across += r.degree * r.degree / (c.heft * c.heft) * c.grain
			for e, other := range others {
				entry := worth[r.channel] * m.weight(at+int64(e))
				across, own = across+2*entry*earlier[other], own+c.thin*entry*entry
			}
			for e, other := range others {
				earlier[other] += worth[r.channel] * m.weight(at+int64(e))
			}
		}
		for _, other := range m.neighbours(node) {
			earlier[other] = 0
		}
	}
	if times := 1 + across/own; times > leastOverlap {
		return min(times, float64(channels))
	}
	return 1
}
