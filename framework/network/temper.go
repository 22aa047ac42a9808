package network

import "math"

// The evenness of weights is the lesser of two shares: their effective number over
// their count, and their geometric mean over their mean.
const (
	// EvenAsCounts lets exponential weights pass, which have 0.5.
	EvenAsCounts = 0.4
	// EvenAsRanks is about that of uniform weights.
	EvenAsRanks = 0.75
)

// A Temper evens out weights of which a few would carry all the evidence: it caps the very
// largest, and takes a power. It never reverses the order of two weights. Unlike ranks, it keeps a
// product of two nodes' strengths a product, and so makes up no communities of strong and weak nodes.
type Temper struct{ Ceiling, Power float64 }

// NewTemper has about the greatest power up to 1 that makes the weights of edges among so many nodes this even.
func NewTemper(weights []float64, nodes int, evenness float64) Temper {
	// binShift keeps a float's exponent and two bits more: bins of a quarter octave.
	const binShift = 50
	// Bins are relative to the largest weight, so that its unit plays no part.
	largest := rangeOf(weights).Largest()
	if largest == 0 {
		return Temper{1, 1}
	}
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
	for evennessAt(logs, shares, power) < evenness {
		power *= 0.9
	}
	return Temper{ceiling * largest, power}
}

func evennessAt(logs, shares []float64, power float64) float64 {
	var meanLog, mean, meanSquare float64
	for i, share := range shares {
		w := math.Exp(power * logs[i])
		meanLog += share * power * logs[i]
		mean += share * w
		meanSquare += share * w * w
	}
	return min(mean*mean/meanSquare, math.Exp(meanLog)/mean)
}

// Apply is the tempered magnitude of a weight, as a share of the largest.
func (t Temper) Apply(weight float64) float64 {
	w := min(1, math.Abs(weight)/t.Ceiling)
	if t.Power != 1 {
		w = math.Exp(t.Power * math.Log(w))
	}
	return w
}
