package benchmarks

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// BenchmarkReport runs detect with its report and without. The peer is the run without.
func BenchmarkReport(b *testing.B) {
	for _, nodes := range []int{100, 1_000_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			layers, _ := powerLaw.files(b, nodes)
			dir := b.TempDir()
			race(b, coterie(b, "detect", layers[0], "--overwrite", "-o", dir).wall(b), job(b, "detect", layers[0]).wall(b))
			page, err := os.Stat(filepath.Join(dir, "report.html"))
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(page.Size())/1e6, "page-MB")
			b.ReportMetric(coterie(b, "report", dir).run(b).seconds, "redraw-s")
		})
	}
}

// BenchmarkNotebook times coterie.detect on a SciPy matrix. The peer is the command on the same network.
func BenchmarkNotebook(b *testing.B) {
	for _, nodes := range []int{100, 10_000, 100_000} {
		b.Run(fmt.Sprint(nodes), func(b *testing.B) {
			layers, _ := powerLaw.files(b, nodes)
			race(b, python(b, "COTERIE_PYTHON", "notebook.py", "detect", coterie(b)[0], layers[0]).reported(b, "call-s"), job(b, "detect", layers[0]).wall(b))
		})
	}
}

// BenchmarkThreads times whole processes on a million nodes with two threads. The peer has one.
func BenchmarkThreads(b *testing.B) {
	graph, _ := powerLaw.files(b, 1_000_000)
	hypergraph, _ := generated(b, "hypergraph-sbm", 1, "n=1000000", "d=3", "alpha=[14,1]")
	for name, args := range map[string][]string{
		"default":        {"detect", graph[0]},
		"hierarchy":      {"hierarchy", graph[0]},
		"ase":            {"embed", graph[0], "--dim", "8"},
		"burer-monteiro": {"detect", hypergraph[0], "-k", "2", "--method", "burer-monteiro"},
	} {
		b.Run(name, func(b *testing.B) {
			with := func(threads string) func() float64 {
				return job(b, slices.Concat(args, []string{"--threads", threads})...).wall(b)
			}
			race(b, with("2"), with("1"))
		})
	}
}
