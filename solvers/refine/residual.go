package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// A spread sums up the eigenvalues of a matrix. Skew is their third moment over their second.
type spread struct{ deviation, skew float64 }

// inflation is how many times further this noise can carry a gain than independent noise of deviation 1. Correlations of random series
// are noise, yet two nodes that resemble a third resemble each other. That moves the end of the spectrum from twice the
// deviation to that plus the skew (Marchenko and Pastur, 1967), and gains go as the square of that end.
func (s spread) inflation() float64 {
	end := s.deviation + max(0, s.skew)/2
	return end * end
}

// leanings is the bonds, or the prior ones if the labels show none.
func (f *fit) leanings() []float64 {
	if bonds := f.bonds(); floats.Norm(bonds, 1) > 0 {
		return bonds
	}
	return f.priorBonds(1, -1)
}

// residual is the spread of what the degrees and communities leave, in units of the deviation that the degrees alone leave.
func (f *fit) residual() spread {
	bonds := f.leanings()
	op, scale := f.only(bonds).hessian(bonds)
	together := slices.Clone(f.labels)
	relabel(together, make([]int32, f.k()))
	all, left := spreadOf(op, scale, together), spreadOf(op, scale, f.labels)
	return spread{left.deviation / all.deviation, left.skew / all.deviation}
}

// spreadOf estimates the spread of a scaled matrix less the mean of each block, from its products with random signs.
func spreadOf(op linalg.Operator, scale []float64, labels network.Labels) spread {
	k, n := len(labels.Sizes()), op.Size()
	average := func(dst, src []float64) {
		along, squares := make([]float64, k), make([]float64, k)
		for node, r := range labels {
			if r != network.Unassigned {
				along[r], squares[r] = along[r]+src[node]/scale[node], squares[r]+1/(scale[node]*scale[node])
			}
		}
		for node, r := range labels {
			if dst[node] = 0; r != network.Unassigned {
				dst[node] = along[r] / squares[r] / scale[node]
			}
		}
	}
	means := make([]float64, n)
	apply := func(dst, src []float64) {
		average(dst, src)
		op.Apply(means, dst)
		average(means, means)
		op.Apply(dst, src)
		floats.Sub(dst, means)
	}
	random := parallel.Stream(0, "spread", 0)
	signs, once, twice := make([]float64, n), make([]float64, n), make([]float64, n)
	var moments [4]float64
	for range min(128, 1+1<<14/n) {
		for node, r := range labels {
			if r != network.Unassigned {
				signs[node] = float64(random.Uint64()%2)*2 - 1
			}
		}
		apply(once, signs)
		apply(twice, once)
		floats.Add(moments[:], []float64{floats.Dot(signs, signs), floats.Dot(signs, once), floats.Dot(once, once), floats.Dot(once, twice)})
	}
	floats.Scale(1/moments[0], moments[:])
	mean := moments[1]
	variance := max(1e-300, moments[2]-mean*mean)
	return spread{math.Sqrt(variance), (moments[3] - 3*mean*variance - mean*mean*mean) / variance}
}
