package refine

import (
	"iter"
	"math"
	"slices"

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
