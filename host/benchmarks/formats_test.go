package benchmarks

import (
	"bufio"
	"math/rand/v2"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"testing"
	"time"

	"github.com/coterie/coterie/host/formats"
)

// randomEdges is a file of about so many bytes: pairs of a million nodes, whose names are a prefix and a number.
func randomEdges(b *testing.B, prefix string, size int) string {
	return filepath.Join(input(b, "edges-"+prefix+strconv.Itoa(size), func(dir string) {
		writeFile(b, filepath.Join(dir, "edges.txt"), func(out *bufio.Writer) {
			rng := rand.New(rand.NewPCG(1, 2))
			var line []byte
			for written := 0; written < size; written += len(line) {
				line = append(strconv.AppendInt(append(line[:0], prefix...), rng.Int64N(1e6), 10), ' ')
				line = append(strconv.AppendInt(append(line, prefix...), rng.Int64N(1e6), 10), '\n')
				out.Write(line)
			}
		})
	}), "edges.txt")
}

// BenchmarkEdgeList races our whole process against pandas' C reader and SciPy's CSR, without their import.
func BenchmarkEdgeList(b *testing.B) {
	for _, c := range []struct {
		name, prefix string
		size         int
	}{{"numbers-1GB", "", 1e9}, {"names-1GB", "user", 1e9}, {"names-250MB", "user", 25e7}} {
		b.Run(c.name, func(b *testing.B) {
			path := randomEdges(b, c.prefix, c.size)
			race(b, coterie(b, "info", path).wall(b), python(b, "COTERIE_PYTHON", "readers.py", "read", path).reported(b, "seconds"))
		})
		b.Run(c.name+"-memory", func(b *testing.B) {
			for b.Loop() {
				run := coterie(b, "info", "--json", randomEdges(b, c.prefix, c.size)).attempt(b, time.Hour).succeeded(b)
				b.ReportMetric(run.megabytes, "peak-MiB")
				b.ReportMetric(run.number(b, "edges")*(8+8*run.number(b, "weighted"))/(1<<20), "arrays-MiB")
				b.ReportMetric(run.seconds, "ours-s")
			}
		})
	}
}

// BenchmarkReaders races each format's usual Python reader, without its import, against
// our reader on fresh memory. It also times the whole process of info, which does more.
func BenchmarkReaders(b *testing.B) {
	dir := input(b, "readers", func(dir string) { python(b, "COTERIE_PYTHON", "readers.py", "write", dir).run(b) })
	paths, _ := filepath.Glob(filepath.Join(dir, "*")) // the pattern is well formed
	for _, path := range paths {
		b.Run(filepath.Base(path), func(b *testing.B) {
			var whole []float64
			race(b, func() float64 {
				whole = append(whole, coterie(b, "info", path).run(b).seconds)
				debug.FreeOSMemory()
				start := time.Now()
				if _, err := formats.Read(b.Context(), []formats.File{{Path: path}}, formats.Options{}); err != nil {
					b.Fatal(err)
				}
				return time.Since(start).Seconds()
			}, python(b, "COTERIE_PYTHON", "readers.py", "read", path).reported(b, "seconds"))
			b.ReportMetric(median(whole), "info-s")
		})
	}
}
