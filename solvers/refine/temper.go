package refine

import (
	"iter"
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A temper evens out weights that are too uneven to be read as counts, for a
// few edges would then carry all the evidence. It caps the very largest, and
// takes the greatest power up to 1 that leaves the weights even enough.
// It never reverses the order of two weights.
type temper struct{ ceiling, power float64 }

const (
	// binShift keeps a float's exponent and two bits more: bins of a quarter octave.
	binShift = 50
	// faintest keeps every weight, and its square, within single precision.
	faintest = 1e-12
)

// countEvenness lets exponential weights pass, which have 0.5.
const countEvenness = 0.4

// Temper is the function that makes the weights of a layer over so many nodes at least this even.
// It gives magnitudes of at most 1.
func Temper(layer *network.Layer, nodes int, evenness float64) func(weight float64) float32 {
	return newTemper(layer, nodes, evenness).apply
}

func newTemper(layer *network.Layer, nodes int, evenness float64) temper {
	weights := layer.Weights
	if len(weights) == 0 {
		return temper{1, 1}
	}
	// Bins are relative to the largest weight, so that its unit plays no part.
	largest := layer.WeightRange().Largest()
	var counts [1 << (62 - binShift)]float64
	for _, w := range weights {
		counts[math.Float64bits(math.Abs(w)/largest+1e-300)>>binShift]++
	}
	var bins []uint64
	for bin, count := range counts[:] {
		if count > 0 {
			bins = append(bins, uint64(bin))
		}
	}
	top := len(bins) - 1
	for spare := float64(min(len(weights)/100, nodes/8)); top > 0 && counts[bins[top]] <= spare; top-- {
		spare -= counts[bins[top]]
	}
	ceiling := min(1, math.Float64frombits((bins[top]+1)<<binShift))
	logs, shares := make([]float64, len(bins)), make([]float64, len(bins))
	for i, bin := range bins {
		logs[i] = min(0, math.Log(math.Float64frombits(bin<<binShift)/ceiling))
		shares[i] = counts[bin] / float64(len(weights))
	}
	power := 1.0
	for !even(logs, shares, power, evenness) {
		power *= 0.9
	}
	return temper{ceiling * largest, power}
}

// even reports whether, at this power, the effective number of edges over their
// count, and the geometric mean over the mean, both reach least.
func even(logs, shares []float64, power, least float64) bool {
	var meanLog, mean, meanSquare float64
	for i, share := range shares {
		w := math.Exp(power * logs[i])
		meanLog += share * power * logs[i]
		mean += share * w
		meanSquare += share * w * w
	}
	return mean*mean >= least*meanSquare && math.Exp(meanLog) >= least*mean
}

// apply is the tempered magnitude of a weight, at most 1.
func (t temper) apply(weight float64) float32 {
	w := min(1, math.Abs(weight)/t.ceiling)
	if t.power != 1 {
		w = math.Exp(t.power * math.Log(w))
	}
	return float32(max(w, faintest))
}

// softer yields the model with the square roots of its weights, and then with all
// of them equal. Weights may say less than the edges' presence does, and
// the evidence then favours one of these.
func (m *model) softer() iter.Seq[*model] {
	return func(yield func(*model) bool) {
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
