package burermonteiro

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// usualRank is the width at which a random start serves most networks.
func (l *layout) usualRank() int {
	switch {
	case l.nodes <= 300 || l.degree > 128: // Few columns are needed, or each is dear.
		return 8
	case l.nodes <= 4000:
		return 16
	}
	return 24
}

// expanderRank is a width with a kernel that serves a sparse random graph, whose optimum has a rank near the cube root of its size.
func (l *layout) expanderRank() int {
	widths := []int{24, 32, 48, 64, 96}
	at, _ := slices.BinarySearch(widths, int(math.Cbrt(float64(l.nodes))))
	return widths[min(at, len(widths)-1)]
}

// expands reports whether half of the nodes lie within ln N steps of the heaviest, along edges that are not weak.
// On a mesh they do not, and there a factor's spectrum stays flat only because news travels slowly.
func (l *layout) expands() bool {
	heaviest, seen := floats.MaxIdx(l.reach), make([]bool, l.nodes)
	reached, done := []int32{int32(heaviest)}, 0
	seen[heaviest] = true
	for range int(math.Log(float64(l.nodes))) {
		for end := len(reached); done < end && 2*len(reached) < l.nodes; done++ {
			neighbours, weights := l.pairs.Row(int(reached[done]))
			strong := 0.9 * floats.Norm(weights, 1) / float64(len(weights))
			for k, node := range neighbours {
				if !seen[node] && math.Abs(weights[k]) >= strong {
					seen[node], reached = true, append(reached, node)
				}
			}
		}
	}
	return 2*len(reached) >= l.nodes
}
