package certificate

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Doubtful is the share of nodes that their edges hold on their side of the split less than a tenth as firmly as the mean.
func (p *Program) Doubtful(s *Split) float64 {
	reach, doubtful := p.Reach(), 0
	least := 0.1 * floats.Dot(s.Signs, s.field) / sum(reach)
	for i, sign := range s.Signs {
		if sign*s.field[i] < least*reach[i] {
			doubtful++
		}
	}
	return float64(doubtful) / float64(p.Nodes)
}

// Firmed is the split's dual vector with at most room added to its sum, all at the nodes that are held least firmly:
// a nearly optimal split's slack is negative only around those. It is nil if some node's own entry would stay negative.
//
// It raises the slack's diagonal to a level times the one that dominates. The cost is convex in the level, so Newton's method descends on it.
func (p *Program) Firmed(s *Split, room float64) []float64 {
	diagonal, reach, level := floats.MulTo(make([]float64, p.Nodes), s.Signs, s.field), p.Reach(), math.Abs(p.Weight)
	for range 50 {
		var cost, slope float64
		for i, d := range diagonal {
			if lack := level*reach[i] - d; lack > 0 {
				cost, slope = cost+lack, slope+reach[i]
			}
		}
		if cost <= room {
			for i, d := range diagonal {
				diagonal[i] = max(d, level*reach[i])
			}
			return floats.AddTo(diagonal, diagonal, p.Diagonal())
		}
		if level -= (cost - 0.95*room) / slope; !(level >= 0) {
			break
		}
	}
	return nil
}
