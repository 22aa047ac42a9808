package study

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// upperTail is the quantile at which a 95% interval ends.
const upperTail = 0.975

// A tally is a running mean and variance (Welford, 1962).
type tally struct {
	n             int
	mean, squares float64
	// rate says that the values came as booleans.
	rate bool
}

// tallies holds them by measure.
type tallies map[string]tally

// numberOf reads a record's value.
func numberOf(value any) (number float64, isBool, ok bool) {
	if truth, isBool := value.(bool); isBool {
		if truth {
			number = 1
		}
		return number, true, true
	}
	number, ok = value.(float64)
	return number, false, ok
}

func (all tallies) add(name string, x float64, rate bool) {
	t := all[name]
	t.n++
	step := x - t.mean
	t.mean += step / float64(t.n)
	t.squares += step * (x - t.mean)
	t.rate = rate
	all[name] = t
}

// estimates leaves out a measure whose values are so large that their spread overflows.
func (all tallies) estimates() map[string]Estimate {
	estimates := make(map[string]Estimate, len(all))
	for name, t := range all {
		if e := t.estimate(); !math.IsInf(e.SD, 0) && !math.IsNaN(e.SD) {
			estimates[name] = e
		}
	}
	return estimates
}

func (t tally) estimate() Estimate {
	n := float64(t.n)
	e := Estimate{N: t.n, Mean: t.mean, SD: math.Sqrt(t.squares / max(1, n-1)), Rate: t.rate}
	switch {
	case t.rate:
		e.Mean = math.Round(t.mean*n) / n
		z := distuv.UnitNormal.Quantile(upperTail)
		centre, half := (e.Mean+z*z/(2*n))/(1+z*z/n), z*math.Sqrt(e.Mean*(1-e.Mean)/n+z*z/(4*n*n))/(1+z*z/n)
		e.Interval = []float64{max(0, min(e.Mean, centre-half)), min(1, max(e.Mean, centre+half))}
	case t.n > 1:
		half := 0.0
		if e.SD > 0 {
			half = distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(upperTail) * e.SD / math.Sqrt(n)
		}
		e.Interval = []float64{t.mean - half, t.mean + half}
	}
	return e
}
