package network

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTemperTakesThePowerThatEvensLogNormalWeights(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, deviation := range []float64{0.2, 1, 3, 10} {
		weights := make([]float64, 20000)
		for i := range weights {
			weights[i] = -7 * math.Exp(deviation*rng.NormFloat64())
		}
		// The effective share of log-normal weights is exp(-deviation²).
		want, temper := min(1, math.Sqrt(-math.Log(EvenAsRanks))/deviation), NewTemper(weights, 0, EvenAsRanks)
		if temper.Power > 1.05*want || temper.Power < 0.85*want {
			t.Errorf("deviation %v: power %v, want about %v", deviation, temper.Power, want)
		}
		if got := temper.Apply(-1) * temper.Apply(6) / temper.Apply(2) / temper.Apply(3); math.Abs(got-1) > 1e-12 {
			t.Errorf("deviation %v: a product changed by %v", deviation, got)
		}
	}
}

func TestTemperCapsALoneWeightAndLeavesTheRest(t *testing.T) {
	weights := make([]float64, 1000)
	for i := range weights {
		weights[i] = float64(2 + i%2)
	}
	weights[0] = 1e6
	if temper := NewTemper(weights, 100, EvenAsRanks); temper.Power != 1 || temper.Ceiling < 3 || temper.Ceiling > 4 {
		t.Errorf("got %+v", temper)
	}
}
