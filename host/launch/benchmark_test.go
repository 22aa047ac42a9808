package launch

import (
	"runtime/debug"
	"slices"
	"testing"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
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
	var handing, writing time.Duration
	for b.Loop() {
		start := time.Now()
		shared, release := mustShare(b, pool, n)
		mustCall(b, pool, "idle", &framework.Request{Network: shared})
		handing += time.Since(start)
		release()
		small, _ := mustShare(b, pool, ring(4))
		mustCall(b, pool, "idle", &framework.Request{Network: small})
		debug.FreeOSMemory()

		file, err := newSharedFile(false)
		if err != nil {
			b.Fatal(err)
		}
		start = time.Now()
		if _, err := file.Write(plain); err != nil {
			b.Fatal(err)
		}
		writing += time.Since(start)
		file.close()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(handing.Seconds()/float64(b.N), "handing-s")
	b.ReportMetric(writing.Seconds()/float64(b.N), "writing-s")
}
