package benchmarks

import (
	"bytes"
	"context"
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

// A measurement is one run of a command.
type measurement struct {
	// seconds is the wall time of the whole process.
	seconds float64
	// megabytes is the most that all its processes held, shared pages counted once. It needs Linux and attempt.
	megabytes float64
	output    []byte
	// failure is "", "refused" or "killed", and complaint what the command then said.
	failure, complaint string
}

// run runs the command once. It fails the benchmark unless the command succeeds.
func (c command) run(b *testing.B) measurement {
	b.Helper()
	return c.measure(b.Context(), b, nil).succeeded(b)
}

func (m measurement) succeeded(b *testing.B) measurement {
	b.Helper()
	if m.failure != "" {
		b.Fatal(m.failure, ": ", m.complaint)
	}
	return m
}

// attempt runs the command for at most limit, and samples its memory in a twentieth of one core's time.
func (c command) attempt(b *testing.B, limit time.Duration) measurement {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.Context(), limit)
	defer cancel()
	var peak float64
	var sampler sync.WaitGroup
	run := c.measure(ctx, b, func(pid int) {
		sampler.Go(func() {
			for ctx.Err() == nil {
				start := time.Now()
				peak = max(peak, proportionalKilobytes(strconv.Itoa(pid))/1024)
				select {
				case <-ctx.Done():
				case <-time.After(max(5*time.Millisecond, min(200*time.Millisecond, 19*time.Since(start)))):
				}
			}
		})
	})
	cancel()
	sampler.Wait()
	run.megabytes = peak
	return run
}

func (c command) measure(ctx context.Context, b *testing.B, started func(pid int)) measurement {
	b.Helper()
	var output, complaint bytes.Buffer
	process := exec.CommandContext(ctx, c[0], c[1:]...)
	process.Stdout, process.Stderr = &output, &complaint
	// These hold OpenBLAS to an old kernel, which would handicap a peer.
	process.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	began := time.Now()
	if err := process.Start(); err != nil {
		b.Fatal(err)
	}
	if started != nil {
		started(process.Process.Pid)
	}
	err := process.Wait()
	m := measurement{seconds: time.Since(began).Seconds(), output: output.Bytes(), complaint: strings.TrimSpace(complaint.String())}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		m.failure = "killed"
	case process.ProcessState.ExitCode() == 2:
		m.failure = "refused"
	default:
		b.Fatalf("%v: %v\n%s", c, err, m.complaint)
	}
	return m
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
