package benchmarks

import (
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"

	"github.com/coterie/coterie/solvers/linalg"
)

// firstStep is a side of a race that counts the first step of a pipeline, as the host timed it.
func (c command) firstStep(b *testing.B) func() float64 {
	return func() float64 {
		var result struct{ Steps []struct{ Seconds float64 } }
		c.run(b).decode(b, &result)
		return result.Steps[0].Seconds
	}
}

// BenchmarkADMM compares solver times: ours to a proved gap of 1e-4, and SCS's to residuals of 1e-4.
// A larger penalty brings SCS closer to the optimum, more slowly; peer-error says how close.
func BenchmarkADMM(b *testing.B) {
	for _, c := range [][2]int{{50, 1}, {50, 10}, {200, 1}, {500, 1}} {
		nodes, penalty := c[0], strconv.Itoa(c[1])
		b.Run(fmt.Sprint("n=", nodes, ",penalty=", penalty), func(b *testing.B) {
			layers, _ := generated(b, "hypergraph-sbm", 1, fmt.Sprint("n=", nodes), "d=4", "alpha=[4.7,9.4,18.8]")
			ours := job(b, "solve", layers[0], "--solver", "admm", "--sign", "-1")
			peer := python(b, "COTERIE_PYTHON", "scs_bisection.py", layers[0], "-1", penalty)
			var result struct {
				Objective float64
				Steps     []struct{ Trace []struct{ Seconds float64 } }
			}
			race(b, func() float64 {
				ours.run(b).decode(b, &result)
				trace := result.Steps[0].Trace
				return trace[len(trace)-1].Seconds
			}, func() float64 {
				run := peer.run(b)
				b.ReportMetric(math.Abs(run.number(b, "objective")/result.Objective-1), "peer-error")
				return run.number(b, "seconds")
			})
		})
	}
}

// BenchmarkSpectral compares our whole process, bound included, with SciPy from the file to labels.
func BenchmarkSpectral(b *testing.B) {
	for _, c := range []struct {
		name, model, k, sign string
		parameters           []string
	}{
		{"n=20000", "hypergraph-sbm", "2", "-1", []string{"n=20000", "d=4", "alpha=[4.7,9.4,18.8]"}},
		{"n=1000000", "hypergraph-sbm", "2", "1", []string{"n=1000000", "d=3", "alpha=[14,1]"}},
		{"n=200000,k=8", "sbm", "8", "1", []string{"n=200000", "k=8", "degree=20", "mixing=0.3"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			layers, _ := generated(b, c.model, 1, c.parameters...)
			race(b, job(b, "detect", layers[0], "--method", "spectral", "-k", c.k, "--sign", c.sign).wall(b),
				python(b, "COTERIE_PYTHON", "scipy_eigen.py", "spectral", layers[0], c.k, c.sign).reported(b, "seconds"))
		})
	}
}

// BenchmarkASE compares the step, which also forms W and hands the points over, with eigsh alone.
func BenchmarkASE(b *testing.B) {
	layers, _ := generated(b, "sbm", 1, "n=1000000", "k=16", "degree=20", "mixing=0.3")
	race(b, job(b, "embed", layers[0], "--dim", "16").firstStep(b),
		python(b, "COTERIE_PYTHON", "scipy_eigen.py", "ase", layers[0], "16", "1e-5").reported(b, "seconds"))
}

func raceProduct[T linalg.Float](b *testing.B, order int, dtype string) {
	x, out := linalg.NewDense[T](order, order), linalg.NewDense[T](order, order)
	linalg.Copy(x, linalg.DenseOf(order, order, linalg.Constant(order*order, 0.3)))
	race(b, func() float64 {
		best := math.Inf(1)
		for range 10 {
			start := time.Now()
			linalg.Mul(out, x, x)
			best = min(best, time.Since(start).Seconds())
		}
		return best
	}, python(b, "COTERIE_PYTHON", "numpy_product.py", strconv.Itoa(order), dtype).reported(b, "seconds"))
}

// BenchmarkDenseProduct compares linalg.Mul with OpenBLAS.
func BenchmarkDenseProduct(b *testing.B) {
	for _, order := range []int{200, 1000} {
		b.Run(fmt.Sprint("float32,n=", order), func(b *testing.B) { raceProduct[float32](b, order, "float32") })
		b.Run(fmt.Sprint("float64,n=", order), func(b *testing.B) { raceProduct[float64](b, order, "float64") })
	}
}
