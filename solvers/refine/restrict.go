package refine

import (
	"slices"

	"github.com/coterie/coterie/framework/parallel"
)

// only is the model without the edges of the channels whose bond is 0. It keeps all channels, and their measures.
func (m *model) only(bonds []float64) *model {
	if !slices.Contains(bonds, 0) {
		return m
	}
	return m.restricted(func(_ int, r *run) bool { return bonds[r.channel] != 0 })
}

// without is the model of the network less some whole components. Left marks their nodes but for centres, and may be nil.
func (m *model) without(left []bool) *model {
	if !slices.Contains(left, true) {
		return m
	}
	part := m.restricted(func(node int, _ *run) bool { return !left[m.member(int32(node), 0)] })
	numbers := make([]int32, len(m.channels))
	for _, r := range part.runs {
		numbers[r.channel] = 1
	}
	part.channels = nil
	for i, c := range m.channels {
		if numbers[i] == 1 {
			numbers[i], part.channels = int32(len(part.channels)), append(part.channels, c)
		}
	}
	for i := 0; len(part.channels) < len(m.channels) && i < len(part.runs); i++ {
		part.runs[i].channel = numbers[part.runs[i].channel]
	}
	part.measure()
	return part
}

// restricted is a copy of the model with only some of its runs.
func (m *model) restricted(keeps func(node int, r *run) bool) *model {
	part := &model{channels: m.channels, slots: m.slots, uneven: m.uneven, firstCentre: m.firstCentre, firstRun: parallel.Make[int64](m.nodes() + 1)}
	part.offsets = parallel.Make[int64](m.nodes() + 1)
	part.active = int(parallel.Sum(m.nodes(), 4*nodeGrain, func(lo, hi int) (active float64) {
		for node := lo; node < hi; node++ {
			for _, r := range m.spans(int32(node)) {
				if keeps(node, r) {
					part.offsets[node+1] += int64(r.length)
					part.firstRun[node+1]++
				}
			}
			if node < m.firstCentre {
				active += float64(min(1, part.firstRun[node+1]))
			}
		}
		return active
	}))
	accumulate(part.offsets)
	accumulate(part.firstRun)
	part.allocate(m.weights != nil)
	parallel.For(m.nodes(), 4*nodeGrain, func(lo, hi int) {
		to, next := part.offsets[lo], part.firstRun[lo]
		for node := lo; node < hi; node++ {
			for at, r := range m.spans(int32(node)) {
				if end := at + int64(r.length); keeps(node, r) {
					if copy(part.others[to:], m.others[at:end]); m.weights != nil {
						copy(part.weights[to:], m.weights[at:end])
					}
					part.runs[next], to, next = *r, to+int64(r.length), next+1
				}
			}
		}
	})
	return part
}
