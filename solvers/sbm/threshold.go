package sbm

import "math"

// A Threshold holds what decides exact recovery in the hypergraph model, as N grows.
type Threshold struct {
	// Xi is the assortativity, equation (5) of the paper. Its sign is the s of the SDP.
	Xi float64
	// Information is I, equation (6). Above 1, the SDP recovers the communities from W.
	Information float64
	// Full is the information when the hyperedges are known, a Chernoff-Hellinger divergence.
	Full float64
	// LayersNeeded is the fewest layers, in whole copies of the given ones, for
	// which I exceeds 1. It is 0 when no number will do.
	LayersNeeded float64
}

// ThresholdOf computes the threshold of so many copies of these layers.
func ThresholdOf(layers []Rates, copies int) (Threshold, error) {
	if err := validate(layers); err != nil {
		return Threshold{}, err
	}
	// A node's hyperedges with r nodes of the other community arrive at a rate, and
	// each adds a lead to the weight that its own community has over the other.
	type term struct{ rate, lead float64 }
	var terms []term
	var one Threshold
	var scale float64
	for _, l := range layers {
		share := math.Ldexp(1, 1-l.D)
		for r := range l.D {
			t := term{share * l.rate(r), float64(l.D - 1 - 2*r)}
			if t.rate > 0 {
				terms = append(terms, t)
			}
			gap := math.Sqrt(l.rate(r)) - math.Sqrt(l.rate(r+1))
			one.Xi, one.Full, scale = one.Xi+t.rate*t.lead, one.Full+share*gap*gap/2, scale+t.rate*math.Abs(t.lead)
			share *= float64(l.D-1-r) / float64(r+1)
		}
	}
	if math.Abs(one.Xi) <= 1e-13*scale {
		return Threshold{Full: one.Full * float64(copies)}, nil
	}
	// The sum is concave in lambda. With a rate of 0 its supremum may lie at infinity.
	lambda := bisect(-400, 400, func(lambda float64) bool {
		slope := 0.0
		for _, t := range terms {
			slope += t.rate * t.lead * math.Exp(-lambda*t.lead)
		}
		return slope > 0
	})
	for _, t := range terms {
		one.Information -= t.rate * math.Expm1(-lambda*t.lead)
	}
	all := float64(copies)
	needed := (math.Floor(1/one.Information) + 1) * float64(len(layers))
	if !(one.Information > 0) || math.IsInf(needed, 0) {
		needed = 0
	}
	return Threshold{one.Xi * all, max(0, one.Information) * all, one.Full * all, needed}, nil
}
