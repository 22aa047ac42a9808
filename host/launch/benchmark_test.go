package launch

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/testenv"
)

func BenchmarkWarmCall(b *testing.B) {
	pool := newPool(b, Options{})
	shared, _ := mustShare(b, pool, ring(50))
	mustCall(b, pool, "idle", &framework.Request{Network: shared})
	for b.Loop() {
		mustCall(b, pool, "idle", &framework.Request{Network: shared})
	}
}

// BenchmarkLaunch is a pool's whole life: a launch, one call and Close.
func BenchmarkLaunch(b *testing.B) {
	for b.Loop() {
		pool := newPool(b, Options{})
		mustCall(b, pool, "idle", &framework.Request{Network: ring(50)})
		pool.Close()
	}
}

// BenchmarkGigabyte compares sharing a network and calling a plugin with it, to one write of its bytes to a file in memory.
func BenchmarkGigabyte(b *testing.B) {
	pool := newPool(b, Options{})
	mustCall(b, pool, "idle", &framework.Request{Network: ring(4)})
	n, plain := network.Graph(2, slices.Repeat([]int32{0, 1}, 1<<27), nil), slices.Repeat([]byte{1}, 1<<30)
	write := func() time.Duration {
		file, err := newSharedFile(false)
		if err != nil {
			b.Fatal(err)
		}
		defer file.close()
		start := time.Now()
		if _, err := file.Write(plain); err != nil {
			b.Fatal(err)
		}
		return time.Since(start)
	}
	hand := func() time.Duration {
		start := time.Now()
		shared, release := mustShare(b, pool, n)
		mustCall(b, pool, "idle", &framework.Request{Network: shared})
		took := time.Since(start)
		release()
		// The plugin lets go of a network when it gets the next.
		small, _ := mustShare(b, pool, ring(4))
		mustCall(b, pool, "idle", &framework.Request{Network: small})
		return took
	}
	// The least of each counts, since a virtual machine pays more for pages that it has not used lately.
	handing, writing := time.Hour, time.Hour
	for b.Loop() {
		writing, handing = min(writing, write()), min(handing, hand())
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(handing.Seconds(), "handing-s")
	b.ReportMetric(writing.Seconds(), "writing-s")
}

// pythonPool has a component that reads all the members, and records how much private memory its process then holds.
func pythonPool(b *testing.B) *Pool {
	testenv.Python(b)
	const script = `
import numpy as np
import coterie

@coterie.partitioner
def read(network, call, measure: bool = False):
    if measure:
        call.record("largest", network.layers[0].members.max())
        call.record("private_kb", int(open("/proc/self/status").read().split("RssAnon:")[1].split()[0]))
    return np.zeros(network.nodes, np.int32)

coterie.serve()
`
	path := filepath.Join(b.TempDir(), "reader.py")
	if err := os.WriteFile(path, []byte(script), 0o600); err != nil {
		b.Fatal(err)
	}
	pool := newPool(b, Options{Plugins: []string{path}})
	mustCall(b, pool, "read", &framework.Request{Network: ring(4)})
	return pool
}

func BenchmarkWarmPythonCall(b *testing.B) {
	pool := pythonPool(b)
	shared, _ := mustShare(b, pool, ring(50))
	for b.Loop() {
		mustCall(b, pool, "read", &framework.Request{Network: shared})
	}
}

// BenchmarkGigabyteInPython shows that a plugin reads a network without a copy of its own. It needs Linux.
func BenchmarkGigabyteInPython(b *testing.B) {
	pool := pythonPool(b)
	shared, _ := mustShare(b, pool, network.Graph(2, slices.Repeat([]int32{0, 1}, 1<<27), nil))
	for b.Loop() {
		facts := mustCall(b, pool, "read", &framework.Request{Network: shared, Params: map[string]any{"measure": true}}).Facts
		b.ReportMetric(facts["private_kb"].(float64)/1000, "private-MB")
	}
}
