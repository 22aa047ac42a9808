package benchmarks

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/coterie/coterie/embeddings/ase"
	"github.com/coterie/coterie/embeddings/twosample"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/runner"
	"github.com/coterie/coterie/plugins"
	"github.com/coterie/coterie/solvers/linalg"
	"github.com/coterie/coterie/solvers/sbm/sbmtest"
)

// BenchmarkCompareSpeed times our whole process against graspologic's test alone, on two graphs of 600 nodes.
func BenchmarkCompareSpeed(b *testing.B) {
	var files []string
	for seed := range 2 {
		layers, _ := generated(b, "sbm", seed+1, "n=600", "blocks=[[0.4,0.25,0.25],[0.25,0.4,0.25],[0.25,0.25,0.4]]", "sizes=[0.25,0.5,0.25]")
		files = append(files, layers[0])
	}
	ours := job(b, "compare", files[0], files[1], "--resamples", "500")
	b.Run("alone", func(b *testing.B) { race(b, ours.wall(b), nil) })
	b.Run("graspologic", func(b *testing.B) {
		peer := python(b, "COTERIE_GRASPOLOGIC", "latent_test.py", "500", files[0], files[1])
		var compiling float64
		race(b, ours.wall(b), func() float64 {
			run := peer.run(b)
			compiling = run.number(b, "compiling")
			return run.number(b, "seconds")
		})
		b.ReportMetric(compiling, "peer-compiling-s")
	})
}

// BenchmarkCompareLevel reports how often a true null is rejected at 0.05. An
// iteration is one pair: run it with -benchtime 400x.
func BenchmarkCompareLevel(b *testing.B) {
	for _, test := range []string{"mmd", "energy"} {
		for _, c := range sbmtest.Nulls() {
			b.Run(test+"/"+c.Name, func(b *testing.B) { reportRejections(b, test, c) })
		}
		for d, alpha := range map[int][]any{3: {5, 0.5}, 4: {4.7, 9.4, 18.8}} {
			model := manifest.Use("hypergraph-sbm", "n", 300, "d", d, "alpha", alpha)
			b.Run(fmt.Sprint(test, "/hyperedges-of-", d), func(b *testing.B) { reportRejectionsOf(b, plugins.Builtin(), test, model, model) })
		}
	}
}

// BenchmarkCompareLevelAtRandom reports the same on small random models. The first 60 helped to set the allowances, so it takes the next.
func BenchmarkCompareLevelAtRandom(b *testing.B) {
	for number := 60; number < 120; number++ {
		c := sbmtest.RandomNull(number)
		b.Run(c.Name, func(b *testing.B) { reportRejections(b, "mmd", c) })
	}
}

// BenchmarkComparePower reports the same for models that differ.
func BenchmarkComparePower(b *testing.B) {
	for _, test := range []string{"mmd", "energy"} {
		for _, c := range sbmtest.Alternatives() {
			b.Run(test+"/"+c.Name, func(b *testing.B) { reportRejections(b, test, c) })
		}
	}
}

// reportRejections runs a comparison on its defaults, at the one dimension that it chooses.
func reportRejections(b *testing.B, test string, c sbmtest.Case) {
	type params struct{ Side int }
	model := framework.NewGenerator("case", "", func(ctx context.Context, in framework.GeneratorInput, p params) (framework.Model, error) {
		n, err := c.Models[p.Side].Sample(ctx, in.Seed)
		return framework.Model{Network: n}, err
	})
	reportRejectionsOf(b, append(plugins.Builtin(), model), test, manifest.Use("case", "side", 0), manifest.Use("case", "side", 1))
}

func reportRejectionsOf(b *testing.B, components launch.Local, test string, first, second manifest.Step) {
	spec := &manifest.Compare{Test: manifest.Use(test), Sweep: []int{}, Networks: []manifest.Data{{Generate: &first}, {Generate: &second}}}
	m, err := (&manifest.Manifest{Compare: spec}).Document().Resolve(b.Context(), components)
	if err != nil {
		b.Fatal(err)
	}
	var pValues []float64
	var critical float64
	for b.Loop() {
		m.Seed++
		outcome, err := runner.Run(b.Context(), m, runner.Options{Caller: components})
		if err != nil {
			b.Fatal(err)
		}
		if pValues = append(pValues, *outcome.PValue); *outcome.Statistic > *outcome.Pairs[0].Critical {
			critical++
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentRejected(pValues), "rejected-%")
	b.ReportMetric(100*critical/float64(len(pValues)), "critical-%")
}

// BenchmarkCompareLevelInCohorts reports the level of the matched test, and of the limit
// laws that take over among many networks. It counts 400 pairs that share no network.
func BenchmarkCompareLevelInCohorts(b *testing.B) {
	model := sbmtest.Nulls()[0].Models[0].Sized(150)
	for _, c := range []struct {
		name     string
		test     func(context.Context, []twosample.Sample) (*twosample.Result, error)
		networks int
		matched  bool
	}{
		{"procrustes", twosample.Matched{Resamples: 39}.Compare, 2, true},
		{"procrustes-limit", twosample.Matched{}.Compare, 8, true},
		{"mmd-limit", twosample.Unmatched{}.Compare, 20, false},
	} {
		b.Run(c.name, func(b *testing.B) {
			var pValues []float64
			model.Matched = c.matched
			for b.Loop() {
				for pValues = nil; len(pValues) < 400; {
					samples := make([]twosample.Sample, c.networks)
					for i := range samples {
						samples[i] = embeddedSample(b, model, 2*len(pValues)+i)
					}
					r, err := c.test(b.Context(), samples)
					if err != nil {
						b.Fatal(err)
					}
					for i := 0; i < c.networks; i += 2 {
						pValues = append(pValues, r.PValues[i*c.networks+i+1])
					}
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(percentRejected(pValues), "rejected-%")
		})
	}
}

func embeddedSample(b *testing.B, model sbmtest.Model, seed int) twosample.Sample {
	n, err := model.Sample(b.Context(), uint64(seed))
	if err != nil {
		b.Fatal(err)
	}
	embedding, err := ase.ASE{Dim: len(model.Blocks)}.Embed(b.Context(), n, linalg.FromNetwork(n))
	if err != nil {
		b.Fatal(err)
	}
	return twosample.Sample{Network: n, Points: embedding.Points}
}

// BenchmarkCompareScale times the test alone, with p-values, on many networks and on large ones.
func BenchmarkCompareScale(b *testing.B) {
	for _, c := range [][2]int{{100, 300}, {2, 500000}} {
		b.Run(fmt.Sprintf("%d-networks-of-%d", c[0], c[1]), func(b *testing.B) {
			samples, nodes := make([]twosample.Sample, c[0]), float64(c[1])
			for i := range samples {
				samples[i] = embeddedSample(b, sbmtest.Planted(c[1], 2, 35/nodes, 5/nodes), i)
			}
			for b.Loop() {
				if _, err := (twosample.Unmatched{}).Compare(b.Context(), samples); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func percentRejected(pValues []float64) (percent float64) {
	for _, p := range pValues {
		if p <= result.TestLevel {
			percent += 100 / float64(len(pValues))
		}
	}
	return percent
}

// BenchmarkComparePowerBesidePeer gives both tests the same files and 99 resamples. The
// cases "null" show whether each holds its level, at several shares of the smaller block.
func BenchmarkComparePowerBesidePeer(b *testing.B) {
	for _, c := range sbmtest.Alternatives() {
		b.Run(c.Name, func(b *testing.B) { rejectBesidePeer(b, c.Models, 100) })
	}
	for _, share := range []float64{0.5, 0.4, 0.3} {
		model := sbmtest.Alternatives()[0].Models[0]
		model.Shares = []float64{share, 1 - share}
		b.Run(fmt.Sprint("null-", share), func(b *testing.B) { rejectBesidePeer(b, [2]sbmtest.Model{model, model}, 400) })
	}
}

func rejectBesidePeer(b *testing.B, models [2]sbmtest.Model, pairs int) {
	const resamples = "99"
	var files []string
	for draw := range 2 * pairs {
		files = append(files, sampledFile(b, models[draw%2], draw))
	}
	var ours []float64
	var peer struct {
		PValues []float64 `json:"p_values"`
	}
	for b.Loop() {
		// One process takes every pair, since the peer compiles itself at each start.
		python(b, "COTERIE_GRASPOLOGIC", "latent_test.py", append([]string{resamples}, files...)...).run(b).decode(b, &peer)
		ours = nil
		for at := 0; at < len(files); at += 2 {
			ours = append(ours, job(b, "compare", files[at], files[at+1], "--resamples", resamples, "--seed", strconv.Itoa(at), "--set", "compare.sweep=[]").run(b).number(b, "p_value"))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentRejected(ours), "ours-%")
	b.ReportMetric(percentRejected(peer.PValues), "peer-%")
}

func sampledFile(b *testing.B, model sbmtest.Model, seed int) string {
	n, err := model.Sample(b.Context(), uint64(seed))
	if err != nil {
		b.Fatal(err)
	}
	file, err := os.Create(filepath.Join(scratch, fmt.Sprintf("sampled-%d.edges", seed)))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	if err := formats.WriteNetwork(file, "edges", &formats.Data{Network: n, Names: formats.Numbered(n.Nodes)}); err != nil {
		b.Fatal(err)
	}
	return file.Name()
}
