package benchmarks

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// scratch lasts as long as the test binary.
var scratch string

func TestMain(m *testing.M) {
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

// need is an environment variable's value. It skips the benchmark without one.
func need(b *testing.B, variable string) string {
	b.Helper()
	if os.Getenv(variable) == "" {
		b.Skipf("%s is not set", variable)
	}
	return os.Getenv(variable)
}

// public is the path of a public data file.
func public(b *testing.B, name string) string { return filepath.Join(need(b, "COTERIE_DATA"), name) }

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
	return append(command{need(b, variable), filepath.Join("peers", script)}, args...)
}

// A measurement is one run of a command.
type measurement struct {
	// seconds is the wall time of the whole process.
	seconds float64
	output  []byte
}

func (c command) start(b *testing.B) (process *exec.Cmd, wait func() measurement) {
	b.Helper()
	var output, errors bytes.Buffer
	process = exec.CommandContext(b.Context(), c[0], c[1:]...)
	process.Stdout, process.Stderr = &output, &errors
	// These hold OpenBLAS to an old kernel, which would handicap a peer.
	process.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	began := time.Now()
	if err := process.Start(); err != nil {
		b.Fatal(err)
	}
	return process, func() measurement {
		b.Helper()
		if err := process.Wait(); err != nil {
			b.Fatalf("%v: %v\n%s", c, err, &errors)
		}
		return measurement{time.Since(began).Seconds(), output.Bytes()}
	}
}

// run runs the command once. It fails the benchmark if the command fails.
func (c command) run(b *testing.B) measurement {
	b.Helper()
	_, wait := c.start(b)
	return wait()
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

// peakMegabytes runs the command and samples the memory of all its processes,
// shared pages counted once. Sampling takes time, so this run is not one to time.
func (c command) peakMegabytes(b *testing.B) (float64, measurement) {
	b.Helper()
	if _, err := os.Stat("/proc/self/smaps_rollup"); err != nil {
		b.Skip("measuring memory needs Linux")
	}
	process, wait := c.start(b)
	var peak float64
	var sampler sync.WaitGroup
	done := make(chan struct{})
	sampler.Go(func() {
		for {
			peak = max(peak, proportionalKilobytes(strconv.Itoa(process.Process.Pid))/1024)
			select {
			case <-done:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	run := func() measurement {
		defer sampler.Wait()
		defer close(done)
		return wait()
	}()
	return peak, run
}

// proportionalKilobytes adds up the proportional set sizes of a process and its descendants.
func proportionalKilobytes(pid string) (total float64) {
	rollup, _ := os.ReadFile(filepath.Join("/proc", pid, "smaps_rollup")) // the process may have ended
	if _, rest, ok := strings.Cut(string(rollup), "\nPss:"); ok {
		total, _ = strconv.ParseFloat(strings.Fields(rest)[0], 64)
	}
	lists, _ := filepath.Glob(filepath.Join("/proc", pid, "task", "*", "children"))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			total += proportionalKilobytes(child)
		}
	}
	return total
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
