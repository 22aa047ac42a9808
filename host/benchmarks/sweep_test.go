package benchmarks

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/runner"
	"github.com/coterie/coterie/plugins"
)

// rowLimit is when a row's process is killed.
const rowLimit = 40 * time.Second

// lastSeconds has each row's time at the last size that ran.
var lastSeconds = map[string]float64{}

var sweepSizes = []int{100, 10_000, 1_000_000}

// BenchmarkSweep runs everything once, and records whole processes' time and memory.
// A row that is refused or killed says so, and one that was slow at the size before is skipped.
// Rows are named PART/NODES/SUBJECT/WAY.
func BenchmarkSweep(b *testing.B) {
	for _, part := range []struct {
		name  string
		rows  func(*testing.B, int)
		sizes []int
	}{
		{"shapes", sweepShapes, []int{100, 10_000, 100_000, 1_000_000}},
		{"components", sweepComponents, sweepSizes},
		{"commands", sweepCommands, sweepSizes},
	} {
		b.Run(part.name, func(b *testing.B) {
			for _, nodes := range part.sizes {
				b.Run(strconv.Itoa(nodes), func(b *testing.B) { part.rows(b, nodes) })
			}
		})
	}
}

// row measures a command, and then the peer's if that is not nil.
func row(b *testing.B, ours, peer command) {
	part := strings.SplitN(b.Name(), "/", 4)
	key := part[1] + part[3]
	if lastSeconds[key] > rowLimit.Seconds()/8 {
		b.Skip("it would be killed")
	}
	for b.Loop() {
		run := ours.attempt(b, rowLimit)
		lastSeconds[key] = run.seconds
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(run.seconds, "s")
		b.ReportMetric(run.megabytes, "MiB")
		if run.failure != "" {
			b.ReportMetric(1, run.failure)
			b.Log(run.complaint)
			continue
		}
		var keys map[string]any
		_ = json.Unmarshal(run.output, &keys) // not every command prints JSON
		for _, key := range []string{"communities", "ari", "gap", "call-s"} {
			if value, ok := keys[key].(float64); ok {
				b.ReportMetric(value, key)
			}
		}
		if peer != nil {
			// A peer that is twice as slow need not finish.
			theirs := peer.attempt(b, time.Duration(max(2, 2*run.seconds)*float64(time.Second)))
			b.ReportMetric(theirs.seconds/run.seconds, strings.TrimSuffix("ratio-"+theirs.failure, "-"))
		}
	}
}

// sweepShapes gives each main job every shape, beside the peer in rivals.py.
func sweepShapes(b *testing.B, nodes int) {
	for _, s := range shapes {
		b.Run(s.name, func(b *testing.B) {
			layers, truth := s.files(b, nodes)
			for _, c := range []struct{ name, args, rival string }{
				{"info", "info", "read"},
				{"default", "detect", "leiden"},
				{"burer-monteiro", "detect -k 2 --method burer-monteiro", ""},
				{"spectral", "detect -k 2 --method spectral --sign 1", "spectral"},
				{"ase", "embed --dim 8 --arrays plain", "ase"},
				{"hierarchy", "hierarchy", ""},
			} {
				b.Run(c.name, func(b *testing.B) {
					args := append(strings.Fields(c.args), layers...)
					ours, peer := coterie(b, args...), command(nil)
					if c.name != "info" {
						ours = job(b, args...)
					}
					if truth != "" && (c.name == "default" || c.name == "hierarchy") {
						ours = append(ours, "--truth", truth)
					}
					if c.rival != "" && os.Getenv("COTERIE_PYTHON") != "" {
						peer = python(b, "COTERIE_PYTHON", "rivals.py", append([]string{c.rival}, layers...)...)
					}
					row(b, ours, peer)
				})
			}
		})
	}
}

// commandFor is the command line that exercises a component on these files.
func commandFor(c framework.Description, nodes int, file, other string) []string {
	switch c.Role {
	case framework.Generator:
		sparse := map[string]string{"hypergraph-sbm": "alpha=[3,1,1]", "hierarchical-sbm": "degree=16", "rdpg": fmt.Sprint("density=", 48/float64(nodes))}
		if setting := sparse[c.Name]; setting != "" {
			return []string{"generate", c.Name, "--set", fmt.Sprint("n=", nodes), "--set", setting}
		}
		return []string{"generate", c.Name, "--set", fmt.Sprint("n=", nodes)}
	case framework.Embedding:
		return []string{"embed", file, "--method", c.Name, "--dim", "4"}
	case framework.Dissimilarity:
		return []string{"compare", file, other, "--test", c.Name}
	case framework.Relaxation:
		return []string{"detect", file, "--method", c.Name, "-k", "2"}
	}
	return []string{"detect", file, "--method", c.Name}
}

// sweepComponents runs each component through each interface. The last three repeat the command's stored manifest.
func sweepComponents(b *testing.B, nodes int) {
	for _, component := range plugins.Builtin() {
		b.Run(component.Name, func(b *testing.B) {
			layers, _ := powerLaw.files(b, nodes)
			other, _ := generated(b, "sbm", 2, "k=4", "degree=16", "exponent=2.3", fmt.Sprint("n=", nodes))
			dir := b.TempDir()
			stored := filepath.Join(dir, "manifest.yaml")
			args := append(commandFor(component.Description, nodes, layers[0], other[0]), "--no-report", "--json", "--overwrite", "-o", dir)
			b.Run("command", func(b *testing.B) { row(b, coterie(b, args...), nil) })
			if _, err := os.Stat(stored); err != nil {
				return
			}
			b.Run("manifest", func(b *testing.B) { row(b, job(b, "run", stored), nil) })
			b.Run("library", func(b *testing.B) { row(b, command{os.Args[0], libraryArgument, stored}, nil) })
			b.Run("python", func(b *testing.B) {
				row(b, python(b, "COTERIE_PYTHON", "notebook.py", "run", coterie(b)[0], stored), nil)
			})
		})
	}
}

// libraryArgument makes the test binary a program that runs a manifest through the Go library.
const libraryArgument = "--run-in-process"

func runInProcess(path string) error {
	ctx, components := context.Background(), launch.Local(plugins.Builtin())
	document, err := manifest.Load(path)
	if err != nil {
		return err
	}
	m, err := document.Resolve(ctx, components)
	if err == nil {
		_, err = runner.Run(ctx, m, runner.Options{Caller: components})
	}
	return err
}

// sweepCommands runs the commands that the other parts leave out.
func sweepCommands(b *testing.B, nodes int) {
	layers, truth := powerLaw.files(b, nodes)
	dir := b.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	writeFile(b, in("study.yaml"), func(out *bufio.Writer) {
		fmt.Fprintf(out, "version: 1\ndata: {files: [%q], truth: %q}\nmethods: {default: [default]}\nrepeats: 2\n", layers[0], truth)
	})
	rows := [][]string{
		{"detect", "detect", layers[0], "-o", in("found")},
		{"report", "report", in("found")},
		{"stability", "detect", layers[0], "--stability", "2", "-o", in("stable")},
		{"solve", "solve", layers[0], "--timeout", "20", "--json", "-o", in("cut")},
		{"score", "score", layers[0], truth, "--truth", truth},
		{"convert", "convert", layers[0], in("network.coterie")},
		{"info-binary", "info", in("network.coterie")},
		{"study", "study", in("study.yaml"), "-o", in("study")},
	}
	if nodes == sweepSizes[0] {
		rows = slices.Concat(rows, [][]string{{"demo", "demo", "-o", in("demo")}, {"threshold", "threshold"}, {"plugin-list", "plugin", "list"}})
	}
	for _, r := range rows {
		b.Run(r[0], func(b *testing.B) { row(b, coterie(b, r[1:]...), nil) })
	}
}
