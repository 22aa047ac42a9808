package benchmarks

import (
	"math"
	"runtime"
	"testing"

	"github.com/coterie/coterie/host/study"
	"github.com/coterie/coterie/host/testenv"
)

const table3 = "../../docs/studies/table3.yaml"

// BenchmarkTable3 races seconds a trial. Ours is the whole study, with 1,000 repeats
// a cell. CVXPY's is its calls alone, over 3 repeats a cell, as if every core ran one.
func BenchmarkTable3(b *testing.B) {
	testenv.Python(b)
	ours := func() float64 {
		var s study.Summary
		run := job(b, "study", table3).run(b)
		run.decode(b, &s)
		checkTable3(b, s)
		return run.seconds / float64(s.Trials)
	}
	peer := func() (seconds float64) {
		var s study.Summary
		job(b, "study", table3, "--set", "repeats=3", "--set", "methods.sdp=[cvxpy, sign]", "--plugin", "../../plugins/peers/cvxpy_scs.py").run(b).decode(b, &s)
		if s.OK != s.Trials {
			b.Fatal(s.Answer, s.Rows[0].Message)
		}
		for _, row := range s.Rows {
			seconds += row.Measures["seconds"].Mean
		}
		return seconds / float64(len(s.Rows)*runtime.GOMAXPROCS(0))
	}
	race(b, ours, peer)
}

// checkTable3 compares each cell with an independent NumPy implementation's mean
// error over 400 seeds, which is rounded to three decimals.
func checkTable3(b *testing.B, s study.Summary) {
	for i, want := range []float64{0.129, 0.028, 0.005, 0.252, 0.071, 0.020, 0.053, 0.008, 0, 0.028, 0.001, 0} {
		row := s.Rows[i]
		got := row.Measures["error_rate"]
		if row.OK != row.Trials || math.Abs(got.Mean-want) > 3.5*got.SD*math.Sqrt(1.0/400+1/float64(got.N))+0.0005 {
			b.Errorf("%s, %s layers: error rate %v, want %v. %s", row.Case, row.Texts[0], got, want, row.Sentence())
		}
	}
}
