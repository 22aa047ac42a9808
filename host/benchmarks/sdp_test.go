package benchmarks

import (
	"fmt"
	"math"
	"os/exec"
	"regexp"
	"strconv"
	"testing"
	"time"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/testenv"
	"github.com/coterie/coterie/solvers/certificate"
	"github.com/coterie/coterie/solvers/sbm"
)

// A cutInstance is a file in the Gset format, which both sides read.
type cutInstance struct {
	name string
	path func(b *testing.B) string
	// rank is the Mixing method's fastest that ends within about 1e-4 of the optimum.
	rank int
}

func gsetInstances() (all []cutInstance) {
	for _, g := range []cutInstance{{name: "G1", rank: 16}, {name: "G11", rank: 8}, {name: "G14", rank: 16}, {name: "G32", rank: 16}, {name: "G60", rank: 24}, {name: "G81", rank: 16}} {
		g.path = func(b *testing.B) string { return gsetFile(b, g.name, testenv.Public(b, "gset/"+g.name+".txt")) }
		all = append(all, g)
	}
	return all
}

func plantedInstances() (all []cutInstance) {
	for _, layers := range []int{3, 1} {
		name := fmt.Sprint("planted-", layers)
		all = append(all, cutInstance{name, func(b *testing.B) string {
			files, _ := generated(b, "hypergraph-sbm", 1, "n=20000", "d=4", "alpha=[4.7,9.4,18.8]", fmt.Sprint("layers=", layers))
			return gsetFile(b, name, files...)
		}, 16})
	}
	return all
}

func (c cutInstance) mixing(b *testing.B) command {
	return command{testenv.Need(b, "COTERIE_MIXING"), "-s", "maxcut", "-k", strconv.Itoa(c.rank), "-r", "1", c.path(b)}
}

// converging is a side of a race that counts the whole process, which must close the gap.
func (c command) converging(b *testing.B) func() float64 {
	return func() float64 {
		run := c.run(b)
		if run.number(b, "converged") != 1 {
			b.Fatalf("%v did not converge", c)
		}
		return run.seconds
	}
}

// BenchmarkPlanted times whole processes against the Mixing method, which can only run max-cut.
func BenchmarkPlanted(b *testing.B) {
	for _, c := range plantedInstances() {
		b.Run(c.name, func(b *testing.B) {
			mixing := c.mixing(b)
			cut := job(b, "solve", c.path(b), "--problem", "maxcut").converging(b)
			bisect := job(b, "solve", c.path(b), "--problem", "bisection").converging(b)
			var bisections, peers []float64
			race(b, cut, func() float64 {
				bisections, peers = append(bisections, bisect()), append(peers, mixing.run(b).seconds)
				return peers[len(peers)-1]
			})
			b.ReportMetric(median(bisections), "bisection-s")
			b.ReportMetric(median(peers)/median(bisections), "bisection-ratio")
		})
	}
}

// BenchmarkGset times whole processes against the Mixing method and LoRADS.
func BenchmarkGset(b *testing.B) {
	for _, c := range gsetInstances() {
		ours := func(b *testing.B) func() float64 {
			return job(b, "solve", c.path(b), "--problem", "maxcut").converging(b)
		}
		b.Run("mixing/"+c.name, func(b *testing.B) { race(b, ours(b), c.mixing(b).wall(b)) })
		b.Run("lorads/"+c.name, func(b *testing.B) {
			lorads := command{testenv.Need(b, "COTERIE_LORADS"), sdpaFile(b, c.path(b), network.MaxCut), "--phase2Tol", "1e-4"}
			race(b, ours(b), lorads.wall(b))
		})
	}
}

// BenchmarkBisection times whole processes against CSDP.
func BenchmarkBisection(b *testing.B) {
	csdp, err := exec.LookPath("csdp")
	if err != nil {
		b.Skip(err)
	}
	for _, name := range []string{"gpp250-2", "gpp500-2"} {
		b.Run(name, func(b *testing.B) {
			path := testenv.Public(b, "bisection/"+name+".mtx")
			race(b, job(b, "solve", path, "--sign", "1").converging(b), command{csdp, sdpaFile(b, path, network.Bisection)}.wall(b))
		})
	}
}

// BenchmarkSolverAlone compares, from both sides' traces, the seconds to come within
// 1e-4 of Gset's optima and 1e-6 of the planted ones. A side that never comes so close counts with its last iteration.
func BenchmarkSolverAlone(b *testing.B) {
	var logarithms, count float64
	for accuracy, instances := range map[float64][]cutInstance{1e-4: gsetInstances(), 1e-6: plantedInstances()} {
		for _, c := range instances {
			b.Run(c.name, func(b *testing.B) {
				solve := func(tolerance float64) command {
					return job(b, "solve", c.path(b), "--problem", "maxcut", "--tol", fmt.Sprint(tolerance))
				}
				mixing, ours := c.mixing(b), solve(accuracy)
				goal := solve(max(1e-6, accuracy/10)).run(b).number(b, "objective") * (1 - accuracy)
				logarithms += math.Log(race(b,
					func() float64 { return secondsTo(goal, ourTrace(b, ours.run(b))) },
					func() float64 { return secondsTo(goal, mixingTrace(b, mixing.run(b))) }))
				count++
				b.ReportMetric(math.Exp(logarithms/count), "running-geomean")
			})
		}
	}
}

func secondsTo(goal float64, trace []network.Iterate) float64 {
	for _, iterate := range trace {
		if iterate.Objective >= goal {
			return iterate.Seconds
		}
	}
	return trace[len(trace)-1].Seconds
}

func ourTrace(b *testing.B, run measurement) []network.Iterate {
	var result struct {
		Steps []struct{ Trace []network.Iterate }
	}
	run.decode(b, &result)
	return result.Steps[0].Trace
}

func mixingTrace(b *testing.B, run measurement) (trace []network.Iterate) {
	for _, line := range regexp.MustCompile(`time (\S+)\tfval (\S+)`).FindAllSubmatch(run.output, -1) {
		var seconds, value float64
		if _, err := fmt.Sscan(string(line[1])+" "+string(line[2]), &seconds, &value); err != nil {
			b.Fatal(err)
		}
		trace = append(trace, network.Iterate{Seconds: seconds, Objective: -value})
	}
	return trace
}

// BenchmarkMillion certifies a planted hypergraph, against SciPy's spectral answer with no bound.
func BenchmarkMillion(b *testing.B) {
	layers, truth := generated(b, "hypergraph-sbm", 1, "n=1000000", "d=3", "alpha=[14,1]")
	ours := job(b, "detect", layers[0], "-k", "2", "--method", "burer-monteiro")
	b.Run("time", func(b *testing.B) {
		race(b, ours.converging(b), python(b, "COTERIE_PYTHON", "unformed_spectral.py", layers[0], truth).reported(b, "seconds"))
	})
	b.Run("memory", func(b *testing.B) {
		for b.Loop() {
			run := ours.attempt(b, time.Hour).succeeded(b)
			b.ReportMetric(run.megabytes, "MiB")
			b.ReportMetric(run.number(b, "certified"), "certified")
		}
	})
}

// BenchmarkSignAuto is the share of 1,000 hypergraphs of each of the paper's scenarios whose sign is read right.
func BenchmarkSignAuto(b *testing.B) {
	for _, c := range []struct {
		alpha []float64
		sign  int
	}{{[]float64{18.8, 7.3, 7.3}, 1}, {[]float64{7.3, 18.8, 18.8}, -1}, {[]float64{18.8, 9.4, 4.7}, 1}, {[]float64{4.7, 9.4, 18.8}, -1}} {
		b.Run(fmt.Sprint(c.alpha), func(b *testing.B) {
			var seed, right uint64
			for b.Loop() {
				for range 1000 {
					seed++
					net, _, err := sbm.Sampler{Seed: seed}.Hypergraph(b.Context(), 500, []sbm.Rates{{D: 4, Alpha: c.alpha}})
					if err != nil {
						b.Fatal(err)
					}
					program, err := certificate.New(b.Context(), net.Canonical(), network.Problem{Kind: network.Bisection, K: 2}, seed)
					if err != nil {
						b.Fatal(err)
					}
					if program.Problem.Sign == c.sign {
						right++
					}
				}
			}
			b.ReportMetric(float64(right)/float64(seed), "right")
		})
	}
}
