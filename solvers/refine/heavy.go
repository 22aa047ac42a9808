package refine

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// amongHeavy searches again on the heavy edges alone, if they bear f out far better. Where the
// light ones are many and tell nothing, they pass for noise in the weights, and small communities are merged.
func (s *searcher) amongHeavy(n *network.Network, f *fit) (*fit, error) {
	heavy := f.onHeavyEdges(n)
	if heavy == nil || s.stopped() {
		return f, nil
	}
	again, err := s.Search.searcher(s.ctx, heavy.model).choose(n)
	if s.beats(again, heavy) {
		return again, err
	}
	return f, err
}

// onHeavyEdges fits the same labels to the heaviest half, quarter or eighth of a sparse network's
// edges. It is nil unless the evidence is short of strong, and one of those gains a fifth more.
func (f *fit) onHeavyEdges(n *network.Network) (best *fit) {
	if f.k() < 2 || !f.uneven || f.weights == nil || len(f.channels) > 1 || f.channels[0].sampled() || f.strong() || n.Tabular() {
		return nil
	}
	sample := make([]float32, 1024)
	for i := range sample {
		sample[i] = f.weights[i*len(f.weights)/len(sample)]
	}
	slices.Sort(sample)
	most := 1.2 * f.gain
	for _, share := range []int{2, 4, 8} {
		bar, weights := sample[len(sample)-len(sample)/share], parallel.Make[float32](len(f.weights))
		if bar == sample[len(sample)-1] {
			break
		}
		parallel.For(len(weights), 1<<16, func(lo, hi int) {
			for e := lo; e < hi; e++ {
				if weights[e] = faintest; f.weights[e] > bar {
					weights[e] = 1
				}
			}
		})
		if other := f.reweighed(weights).fit(f.labels, separate); other.gain > most {
			best, most = other, other.gain
		}
	}
	return best
}
