package benchmarks

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/coterie/coterie/host/hierarchy/hierarchytest"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/score"
	"github.com/coterie/coterie/plugins"
)

// BenchmarkHierarchyRecovery reports the share of seeds in which the defaults
// find each level's communities exactly, and its motifs too, and the mean ARI of
// the lowest blocks. -benchtime 100x takes 100 seeds.
func BenchmarkHierarchyRecovery(b *testing.B) {
	for _, model := range []struct {
		name, parameters string
		levels           int
	}{
		{"paper", "", 1},
		{"4-subgraphs-2-motifs", "subgraphs: 4, motifs: 2", 1},
		{"14-subgraphs-5-motifs", "subgraphs: 14, motifs: 5", 1},
		{"16-subgraphs-8-motifs", "subgraphs: 16, motifs: 8", 1},
		{"sizes-300-to-1200", "sizes: [300, 1200, 500, 1200, 300, 1000, 800, 300]", 1},
		{"sizes-300-and-1200", "sizes: [300, 1200], subgraphs: 14", 1},
		{"sparser", "n: 41000, density: 0.1", 1},
		{"one-motif", "motifs: 1", 1},
		{"three-levels", "depth: 3", 2},
	} {
		b.Run(model.name, func(b *testing.B) {
			totals, seeds := map[string]float64{}, 0
			for ; b.Loop(); seeds++ {
				r := hierarchytest.Run(b, launch.Local(plugins.Builtin()), seeds, hierarchytest.Model("hierarchical-sbm", model.parameters),
					fmt.Sprintf("hierarchy: {depth: %d, compare: {with: {resamples: 0}}}", model.levels+1))
				for level := 1; level <= model.levels; level++ {
					communities, motifs := hierarchytest.Recovered(r, level)
					totals[fmt.Sprint("exact-", level)] += map[bool]float64{true: 1}[communities]
					totals[fmt.Sprint("motifs-", level)] += map[bool]float64{true: 1}[motifs]
				}
				found, _ := hierarchytest.Level(r, model.levels+1)
				truth, _ := hierarchytest.Truth(r, model.levels+1)
				totals["blocks-ari"] += score.ARI(found, truth)
			}
			for unit, total := range totals {
				b.ReportMetric(total/float64(seeds), unit)
			}
		})
	}
}

// BenchmarkHierarchyOfNoise reports the share of Erdős–Rényi graphs that give one community.
func BenchmarkHierarchyOfNoise(b *testing.B) {
	for _, shape := range [][2]int{{200, 20}, {2000, 5}, {2000, 20}, {2000, 200}} {
		b.Run(fmt.Sprintf("n=%d,degree=%d", shape[0], shape[1]), func(b *testing.B) {
			model := hierarchytest.Model("sbm", fmt.Sprintf("k: 1, n: %d, degree: %d", shape[0], shape[1]))
			whole, seeds := 0, 0
			for ; b.Loop(); seeds++ {
				if hierarchytest.Run(b, launch.Local(plugins.Builtin()), seeds, model, "hierarchy: {}").Communities == 1 {
					whole++
				}
			}
			b.ReportMetric(float64(whole)/float64(seeds), "one-community")
		})
	}
}

// BenchmarkHierarchyLevel races our whole process against a SciPy script without
// its import and reading, on one level of the paper's simulation, both told all.
func BenchmarkHierarchyLevel(b *testing.B) {
	layers, truth := generated(b, "hierarchical-sbm", 1)
	args := []string{"hierarchy", layers[0], "-k", "8", "--dim", "8", "--sub-dim", "3", "--motifs", "3", "--depth", "1", "--resamples", "0"}
	peer := python(b, "COTERIE_PYTHON", "hierarchy_level.py", layers[0], truth)
	if ours, theirs := job(b, append(args, "--truth", truth)...).run(b).number(b, "ari"), peer.run(b).number(b, "ari"); ours < 1 || theirs < 1 {
		b.Fatalf("ARI %v for us and %v for the peer", ours, theirs)
	}
	race(b, job(b, args...).wall(b), peer.reported(b, "seconds"))
}

// BenchmarkHierarchyScale runs the defaults on the paper's model with a mean
// degree of 40, at 5 million nodes and at a tenth of that.
func BenchmarkHierarchyScale(b *testing.B) {
	for _, nodes := range []int{500_000, 5_000_000} {
		b.Run(strconv.Itoa(nodes), func(b *testing.B) {
			layers, truth := generated(b, "hierarchical-sbm", 1, fmt.Sprint("n=", nodes), "degree=40")
			for b.Loop() {
				run := job(b, "hierarchy", layers[0], "--truth", truth).attempt(b, time.Hour).succeeded(b)
				b.ReportMetric(run.megabytes, "peak-MiB")
				b.ReportMetric(run.seconds, "ours-s")
				b.ReportMetric(run.number(b, "ari"), "ari")
				b.ReportMetric(run.number(b, "motifs"), "motifs")
			}
		})
	}
}
