package sbm

import (
	"math"
	"math/rand/v2"
)

// A PowerLaw has a density proportional to x^-Exponent from Min to Max, both positive.
type PowerLaw struct{ Exponent, Min, Max float64 }

// PowerLawWithMean finds the least value that gives this mean, which is at most the largest.
func PowerLawWithMean(exponent, mean, largest float64) PowerLaw {
	law := PowerLaw{Exponent: exponent, Max: largest}
	law.Min = math.Exp(bisect(math.Log(mean)-30, math.Log(mean), func(logMin float64) bool {
		law.Min = math.Exp(logMin)
		return law.mean() < mean
	}))
	return law
}

// bisect finds where below turns from true to false between lo and hi.
func bisect(lo, hi float64, below func(float64) bool) float64 {
	for range 80 {
		if middle := (lo + hi) / 2; below(middle) {
			lo = middle
		} else {
			hi = middle
		}
	}
	return (lo + hi) / 2
}

// mass integrates x^-exponent from 1 to Max / Min.
func (l PowerLaw) mass(exponent float64) float64 {
	span := math.Log(l.Max / l.Min)
	if exponent == 1 {
		return span
	}
	return math.Expm1((1-exponent)*span) / (1 - exponent)
}

func (l PowerLaw) mean() float64 {
	if l.Min >= l.Max {
		return l.Max
	}
	return l.Min * l.mass(l.Exponent-1) / l.mass(l.Exponent)
}

func (l PowerLaw) draw(r *rand.Rand) float64 {
	logRatio := r.Float64() * l.mass(l.Exponent)
	if l.Exponent != 1 {
		logRatio = math.Log1p((1-l.Exponent)*logRatio) / (1 - l.Exponent)
	}
	return min(l.Max, l.Min*math.Exp(logRatio))
}
