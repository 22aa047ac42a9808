package refine

import (
	"iter"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// softer yields the model with the square roots of its weights, and then with all
// of them equal. Weights may say less than the edges' presence does, and
// the evidence then favours one of these. Of a lifted table, the weights as given are softened, which keeps their signs.
func (m *model) softer() iter.Seq[*model] {
	return func(yield func(*model) bool) {
		if m.unlifted != nil {
			m = newModel(m.unlifted, m.nodes())
		}
		if m.uneven && yield(m.reweighed(squareRoots(m.weights))) {
			yield(m.reweighed(nil))
		}
	}
}

// reconsider takes the answer under harder weights. If that has evidence, it
// stands unless these weights support it better, since weights are the user's word.
func (s *searcher) reconsider(n *network.Network, harder *fit) (*fit, error) {
	if harder.evidence <= 0 {
		f, err := s.choose(n)
		if f.k() > 1 && (harder.k() < 2 || f.evidence > 0) {
			return f, err
		}
		return harder, err
	}
	f := s.fit(harder.labels, separate)
	// The weights then tell what the edges alone do not, and a climb would drift to some other structure of those.
	if harder.strong() && f.gain < 0.75*harder.gain {
		return harder, nil
	}
	if f = s.climb(f); !s.beats(f, harder) || f.k() < harder.k() && harder.strong() && n.Tabular() {
		return harder, nil
	}
	// Only a large rise suggests that the harder weights hid something.
	if f.gain < 1.2*harder.gain || s.dividesLast() {
		return f, nil
	}
	again, err := s.choose(n)
	if s.beats(again, f) {
		f = again
	}
	return f, err
}

func squareRoots(weights []float32) []float32 {
	roots := parallel.Make[float32](len(weights))
	parallel.For(len(roots), 1<<16, func(lo, hi int) {
		for e := lo; e < hi; e++ {
			roots[e] = float32(math.Sqrt(float64(weights[e])))
		}
	})
	return roots
}

func (m *model) reweighed(weights []float32) *model {
	other := *m
	other.weights, other.runs, other.channels = weights, slices.Clone(m.runs), slices.Clone(m.channels)
	other.measure()
	return &other
}
