package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// leastInflation is within the error of an inflation.
	leastInflation = 1.05
	// keener is how many times over edges count in a second search.
	keener = 4
)

// review checks the communities of a table, such as one of correlations, against what they leave unexplained. The search
// took all of the table's variance for independent noise, which may be too much or too little.
func (s *searcher) review(n *network.Network, f *fit) (*fit, error) {
	left := f.residual()
	if math.Abs(left.skew) > 0.75*left.deviation && !s.stopped() { // Either the noise is far from independent, or communities were merged.
		finer, err := s.Search.searcher(s.ctx, f.model.worthMore(keener)).choose(n)
		if err != nil {
			return nil, err
		}
		if finer = f.fit(finer.labels, separate); finer.k() > f.k() && !s.shatters(finer.labels) {
			less := finer.residual()
			if less.inflation() < left.inflation()/2 && finer.outweighs(less) && (finer.evidence > 0 || less.inflation() < 1.0/3) {
				f, left = finer, less
			}
		}
	}
	ranked := !slices.ContainsFunc(n.Layers, func(layer network.Layer) bool { return !f.sortsByStrength(&layer) })
	if ranked || left.inflation() > leastInflation && !f.outweighs(left) {
		return s.whole(), nil
	}
	return f, nil
}

// outweighs reports whether the labels save description length under this noise.
func (f *fit) outweighs(noise spread) bool { return f.gain/noise.inflation() > f.gain-f.evidence }

// shatters reports whether more than a few communities have under four nodes on average. Those of a table may then rest on single entries.
func (m *model) shatters(labels network.Labels) bool { return len(labels.Sizes()) > max(4, m.active/4) }

// worthMore is the model in which each edge carries so many times the evidence.
func (m *model) worthMore(times float64) *model {
	other := *m
	other.channels = slices.Clone(m.channels)
	for i := range other.channels {
		other.channels[i].unit /= times
	}
	return &other
}

// sortsByStrength reports whether the communities are a core and its periphery, and account for half the variance of the nodes' strengths.
func (f *fit) sortsByStrength(layer *network.Layer) bool {
	k := f.k()
	sums, strengths, totals := make([]float64, k*k), make([]float64, f.nodes()), make([]float64, k)
	for e, weight := range layer.Weights {
		from, to := layer.Members[2*e], layer.Members[2*e+1]
		if r, s := f.labels[from], f.labels[to]; r|s >= 0 {
			sums[int(r)*k+int(s)] += weight
			strengths[from], strengths[to], totals[r], totals[s] = strengths[from]+weight, strengths[to]+weight, totals[r]+weight, totals[s]+weight
		}
	}
	var own, usual []float64
	for node, r := range f.labels {
		if r != network.Unassigned {
			own, usual = append(own, strengths[node]), append(usual, totals[r]/float64(f.sizes[r]))
		}
	}
	return stat.RSquaredFrom(usual, own, nil) > 0.4 && network.Ranked(k, func(r, s int) float64 {
		pairs := f.sizes[r] * f.sizes[s]
		if r == s {
			pairs -= f.sizes[r]
		}
		return (sums[r*k+s] + sums[s*k+r]) / float64(max(1, pairs))
	})
}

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
