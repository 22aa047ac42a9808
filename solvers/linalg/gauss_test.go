package linalg

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestRadialSumsMatchTheFormulaAndThePortableTwin(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func(count int, scale float64) []float32 {
		values := make([]float64, count)
		for i := range values {
			values[i] = rng.NormFloat64()
		}
		return Narrow(values, scale)
	}
	for _, radial := range []Radial{Gaussian, Distance} {
		for trial := range 60 {
			dim, rows, count := 1+trial%7, 1+rng.IntN(70), 1+rng.IntN(9)
			scale := []float64{0.1, 1, 5, 1e30}[trial%4]
			targets, sources, weights := draw(rows*dim, scale), draw(count*dim, scale), draw(count, 1)
			cloud, got := NewCloud(targets, dim), make([]float32, rows)
			radial.Add(got, cloud, sources, weights)
			var twin [CloudTile]float32
			radial.portableTile(&twin, cloud.tiles[:CloudTile*dim], sources, weights)
			for at := range rows {
				want, size := 0.0, 0.0
				for s, weight := range weights {
					var distance float64
					for k := range dim {
						distance = math.Hypot(distance, float64(targets[at*dim+k])-float64(sources[s*dim+k]))
					}
					term := distance
					if radial == Gaussian {
						term = math.Exp(-distance * distance / 2)
					}
					want, size = want+float64(weight)*term, size+math.Abs(float64(weight))*max(term, 0.1)
				}
				near := func(value float32) bool { return math.Abs(float64(value)-want) <= 2e-6*size }
				if !near(got[at]) || at < CloudTile && !near(twin[at]) {
					t.Fatalf("radial %d, trial %d, target %d: got %v and portably %v, want %v", radial, trial, at, got[at], twin, want)
				}
			}
		}
	}
}
