package refine

import (
	"slices"

	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// standsOut reports whether the Bethe Hessian's outermost eigenvalue exceeds those that it has with the weights dealt out
// again at random. A few heavy edges can put an eigenvalue beyond the edge of the noise, the more easily in a small network.
func (s *searcher) standsOut(bonds []float64) bool {
	if !s.uneven || s.weights == nil {
		return true
	}
	outermost := func(m *model) float64 {
		op, _ := m.only(bonds).hessian(bonds)
		pairs, err := linalg.Eigen{Count: 1, Tolerance: roughly, MaxSteps: mostSteps, Seed: s.seed()}.Solve(s.ctx, op)
		if err != nil {
			s.err = err
			return 0
		}
		return pairs.Values[0]
	}
	own := outermost(s.model)
	for range s.spare(100) {
		if outermost(s.redrawn(s.seed())) >= own {
			return false
		}
	}
	return true
}

// redrawn is the model in which each pair of nodes has the weight of a random entry.
func (m *model) redrawn(seed uint64) *model {
	weights := slices.Clone(m.weights)
	for node := range int32(m.nodes()) {
		for e, other := range m.neighbours(node) {
			pair := int(min(node, other))*m.nodes() + int(max(node, other))
			weights[int(m.offsets[node])+e] = m.weights[parallel.Derive(seed, "pair", pair)%uint64(len(weights))]
		}
	}
	return m.reweighed(weights)
}
