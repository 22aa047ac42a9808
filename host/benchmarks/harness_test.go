package benchmarks

import (
	"bufio"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/coterie/coterie/host/testenv"
)

// scratch lasts as long as the test binary.
var scratch string

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == libraryArgument {
		if err := runInProcess(os.Args[2]); err != nil {
			panic(err)
		}
		return
	}
	var err error
	if scratch, err = os.MkdirTemp("", "coterie-benchmarks-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv("COTERIE_BINARY"); path != "" {
		return path, nil
	}
	path := filepath.Join(scratch, "coterie")
	if output, err := exec.Command("go", "build", "-o", path, "../cmd/coterie").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
})

// A command is a program and its arguments.
type command []string

// coterie is a command of ours.
func coterie(b *testing.B, args ...string) command {
	b.Helper()
	path, err := binary()
	if err != nil {
		b.Fatal(err)
	}
	return append(command{path}, args...)
}

// job is a command of ours that writes a result folder without a report, and prints result.json.
func job(b *testing.B, args ...string) command {
	return append(coterie(b, args...), "--no-report", "--json", "--overwrite", "-o", b.TempDir())
}

// python is a script in peers/, run by the interpreter that the variable names.
func python(b *testing.B, variable, script string, args ...string) command {
	return append(command{testenv.Need(b, variable), filepath.Join("peers", script)}, args...)
}

// decode reads the JSON that the command printed.
func (m measurement) decode(b *testing.B, into any) {
	b.Helper()
	if err := json.Unmarshal(m.output, into); err != nil {
		b.Fatalf("%v in %.300s", err, m.output)
	}
}

// number is a key of the JSON that the command printed. True is 1 and false 0.
func (m measurement) number(b *testing.B, key string) float64 {
	b.Helper()
	var keys map[string]any
	m.decode(b, &keys)
	switch value := keys[key].(type) {
	case float64:
		return value
	case bool:
		return map[bool]float64{true: 1}[value]
	}
	b.Fatalf("no number %q in %.300s", key, m.output)
	return 0
}

// wall is a side of a race that counts the whole process.
func (c command) wall(b *testing.B) func() float64 {
	return func() float64 { return c.run(b).seconds }
}

// reported is a side of a race that counts the seconds that it prints under key.
func (c command) reported(b *testing.B, key string) func() float64 {
	return func() float64 { return c.run(b).number(b, key) }
}

// race times both sides in turn, and reports their median seconds and the
// ratio, which it also gives. The peer may be nil.
func race(b *testing.B, ours, peer func() float64) float64 {
	var ourTimes, peerTimes []float64
	for b.Loop() {
		ourTimes = append(ourTimes, ours())
		if peer != nil {
			peerTimes = append(peerTimes, peer())
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ourTimes), "ours-s")
	if peer == nil {
		return 0
	}
	ratio := median(peerTimes) / median(ourTimes)
	b.ReportMetric(median(peerTimes), "peer-s")
	b.ReportMetric(ratio, "ratio")
	return ratio
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// input is a folder that fill has filled. The same name gives the same folder.
func input(b *testing.B, name string, fill func(dir string)) string {
	b.Helper()
	root := os.Getenv("COTERIE_INPUTS")
	if root == "" {
		root = scratch
	}
	dir := filepath.Join(root, name)
	if _, err := os.Stat(dir); err == nil {
		return dir
	}
	partial, err := os.MkdirTemp(root, "partial-")
	if err != nil {
		b.Fatal(err)
	}
	defer os.RemoveAll(partial)
	fill(partial)
	if err := os.Rename(partial, dir); err != nil {
		b.Fatal(err)
	}
	return dir
}

// generated is the layers and the truth of a model, whose parameters are given as "name=value".
func generated(b *testing.B, model string, seed int, parameters ...string) (layers []string, truth string) {
	b.Helper()
	digest := sha256.Sum256(fmt.Append(nil, seed, parameters))
	dir := input(b, fmt.Sprintf("%s-%x", model, digest[:4]), func(dir string) {
		generate := coterie(b, "generate", model, "--seed", strconv.Itoa(seed), "--no-report", "-o", dir)
		for _, parameter := range parameters {
			generate = append(generate, "--set", parameter)
		}
		generate.run(b)
	})
	layers, _ = filepath.Glob(filepath.Join(dir, "*edges")) // the pattern is well formed
	return layers, filepath.Join(dir, "truth.csv")
}

func writeFile(b *testing.B, path string, write func(*bufio.Writer)) {
	b.Helper()
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	out := bufio.NewWriter(file)
	write(out)
	if err := errors.Join(out.Flush(), file.Close()); err != nil {
		b.Fatal(err)
	}
}
