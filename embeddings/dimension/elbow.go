package dimension

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

// Elbows finds up to count elbows in falling values, by the profile likelihood
// of Zhu and Ghodsi (2006): the values before and after an elbow are two normal
// samples with one variance. Each further elbow is sought after the last. An
// elbow is given as the number of values up to it.
func Elbows(values []float64, count int) []int {
	var elbows []int
	for at := 0; len(elbows) < count && len(values)-at > 1; {
		at += elbow(values[at:])
		elbows = append(elbows, at)
	}
	return elbows
}

func elbow(values []float64) int {
	n, unit := len(values), math.Abs(values[0])+math.SmallestNonzeroFloat64
	squares := func(sample []float64) (sum float64) {
		mean := stat.Mean(sample, nil)
		for _, v := range sample {
			sum += (v - mean) / unit * ((v - mean) / unit)
		}
		return sum
	}
	best, most := n, math.Inf(-1)
	for split := 1; split <= n; split++ {
		freedom := float64(n - 2)
		if split == n {
			freedom++
		}
		variance := (squares(values[:split]) + squares(values[split:])) / freedom
		if likelihood := -float64(n)*math.Log(variance) - freedom; freedom > 0 && likelihood > most {
			best, most = split, likelihood
		}
	}
	return best
}

// LargestGap is the number of falling values before the widest gap after the
// second or a later one, where values under floor count as floor. It is 1 when
// the second value is not above floor.
func LargestGap(values []float64, floor float64) int {
	best, widest := 1, -1.0
	for i := 1; i < len(values) && values[i] > floor; i++ {
		var gap float64
		if i+1 < len(values) {
			gap = values[i] - max(floor, values[i+1])
		}
		if gap > widest {
			best, widest = i+1, gap
		}
	}
	return best
}
