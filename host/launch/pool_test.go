package launch

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch/spawn"
	"github.com/coterie/coterie/host/testenv"
)

func pointsOf(n *framework.Network) *framework.Points {
	return &framework.Points{Rows: n.Nodes / 2, Dim: 2, Coords: n.Layers[0].Weights, Values: []float64{3, -1}, Halves: true}
}

func TestEveryRoleAnswersAsInProcess(t *testing.T) {
	pool := newPool(t, Options{})
	for _, nodes := range []int{4, large} {
		unshared := ring(nodes)
		shared, _ := mustShare(t, pool, unshared)
		if !reflect.DeepEqual(shared, unshared) {
			t.Fatalf("sharing changed a network of %d nodes", nodes)
		}
		for _, n := range []*framework.Network{unshared, shared} {
			mixed := &framework.Network{Nodes: nodes, Layers: []framework.Layer{
				{Name: "a", Offsets: []int64{0, 3}, Members: []int32{0, 1, 2}}, {Size: 2, Members: n.Layers[0].Members[2:], Directed: true},
				{Size: 3, Members: []int32{}, Weights: []float64{}}, {}}}
			for _, test := range []struct {
				name    string
				request framework.Request
			}{
				{"ring", framework.Request{Params: map[string]any{"n": nodes}}},
				{"double", framework.Request{Network: n}},
				{"same", framework.Request{Network: mixed}},
				{"idle", framework.Request{Network: n}},
				{"echo", framework.Request{Points: pointsOf(n)}},
				{"restate", framework.Request{Network: n, Goal: framework.Goal{K: 3, Sign: -1}, Tolerance: 0.25}},
				{"sizes", framework.Request{Samples: []framework.Sample{{Network: n, Points: pointsOf(n)}, {Network: ring(2), Points: network.NewPoints(2, 2)}}}},
			} {
				got, want := mustCall(t, pool, test.name, &test.request), mustCall(t, Local(components()), test.name, &test.request)
				if !reflect.DeepEqual(got, want) {
					t.Errorf("%s on %d nodes answers otherwise in a plugin", test.name, nodes)
				}
			}
		}
	}
}

func TestRemarksEventsAndPrintsArrive(t *testing.T) {
	var (
		printed bytes.Buffer
		events  []framework.Event
	)
	pool := newPool(t, Options{Log: &printed})
	request := &framework.Request{Network: ring(4), Goal: framework.Goal{K: 3}, Deadline: time.Now().Add(time.Hour)}
	response, _, err := pool.Call(t.Context(), "talk", request, func(event framework.Event) { events = append(events, event) })
	if err != nil {
		t.Fatal(err)
	}
	pool.Close()
	if want := []framework.Event{{Log: "logged"}, {Iterate: &framework.Iterate{Iteration: 3, Objective: 1.5}}}; !reflect.DeepEqual(events, want) {
		t.Errorf("events are %v, want %v", events, want)
	}
	if len(response.Notes) != 2 || !strings.Contains(response.Notes[1], `"infinite" could not be recorded`) ||
		response.Chosen["k"] != 3.0 || !reflect.DeepEqual(response.Facts, map[string]any{"late": true}) {
		t.Errorf("remarks are %+v", response.Remarks)
	}
	if printed.String() != "printed\n" {
		t.Errorf("the log has %q", printed.String())
	}
}

func TestRefusalKeepsTheProcessWarm(t *testing.T) {
	pool := newPool(t, Options{Threads: 3})
	pool.Warm(nil)
	before := mustCall(t, pool, "introspect", &framework.Request{Network: ring(4)}).Facts
	_, _, err := pool.Call(t.Context(), "refuse", &framework.Request{Network: ring(4)}, nil)
	if !network.Refused(err) || err.Error() != "refuse: too few nodes" {
		t.Errorf("got %v, want the refusal", err)
	}
	after := mustCall(t, pool, "introspect", &framework.Request{Network: ring(4), Threads: 1}).Facts
	if before["pid"] != after["pid"] || len(pool.processes) != 1 {
		t.Errorf("processes %v and %v, of %d; want one", before["pid"], after["pid"], len(pool.processes))
	}
	if before["threads"] != 3.0 || after["threads"] != 1.0 {
		t.Errorf("threads are %v and %v, want 3 and 1", before["threads"], after["threads"])
	}
}

func TestStandbyServesUnlessMemoryIsLimited(t *testing.T) {
	for limit, want := range map[int64]bool{0: runtime.GOOS != "windows", 1 << 40: false} {
		pool := newPool(t, Options{MaxMemory: limit})
		pool.Warm(spawn.NewStandby())
		argument := mustCall(t, pool, "introspect", &framework.Request{Network: ring(4)}).Facts["argument"]
		if stoodBy := argument != serveArgument; stoodBy != want {
			t.Errorf("under a limit of %d, the process that served was started with %v", limit, argument)
		}
	}
}

func TestSharedNetworkKeepsItsPointer(t *testing.T) {
	pool := newPool(t, Options{})
	for _, nodes := range []int{4, large, large} {
		shared, release := mustShare(t, pool, ring(nodes))
		for _, want := range []bool{false, true, true} {
			if seen := mustCall(t, pool, "introspect", &framework.Request{Network: shared}).Facts["seen"]; seen != want {
				t.Errorf("%d nodes: seen before is %v, want %v", nodes, seen, want)
			}
		}
		release()
	}
}

func TestSimilarityIsBuiltOnceAndOnlyOnDemand(t *testing.T) {
	pool := newPool(t, Options{})
	shared, _ := mustShare(t, pool, ring(large))
	if mustCall(t, pool, "idle", &framework.Request{Network: shared}); len(pool.store.segments) != 1 {
		t.Error("W was built for a component that has no need of it")
	}
	for _, caller := range []Caller{pool, Local(components())} {
		for _, n := range []*framework.Network{shared, shared, ring(large)} {
			if row := mustCall(t, caller, "weigh", &framework.Request{Network: n}).Facts["row"]; row != "[1 49999] [1 50000]" {
				t.Errorf("the first row of W is %v", row)
			}
		}
	}
	if len(pool.store.segments) != 2 {
		t.Errorf("a network and its W lie in %d files", len(pool.store.segments))
	}
}

func TestVastSimilarityIsRefused(t *testing.T) {
	all := make([]int32, 3_000_000)
	for i := range all {
		all[i] = int32(i)
	}
	for limit, nodes := range map[int64]int{0: len(all), 100 << 20: 10_000} {
		request := &framework.Request{Network: network.Hypergraph(nodes, [][]int32{all[:nodes]}, nil)}
		if _, _, err := newPool(t, Options{MaxMemory: limit}).Call(t.Context(), "weigh", request, nil); !network.Refused(err) {
			t.Errorf("one hyperedge of %d nodes gave %v", nodes, err)
		}
	}
}

func TestTransformBorrowsItsInput(t *testing.T) {
	pool := newPool(t, Options{})
	shared, release := mustShare(t, pool, ring(large))
	for _, n := range []*framework.Network{ring(4), ring(large), shared} {
		if mustCall(t, pool, "same", &framework.Request{Network: n}).Network != n {
			t.Errorf("an unchanged network of %d nodes came back as another", n.Nodes)
		}
	}
	doubled := mustCall(t, pool, "double", &framework.Request{Network: shared}).Network
	members := &shared.Layers[0].Members[0]
	release()
	again, release := mustShare(t, pool, doubled)
	if &doubled.Layers[0].Members[0] != members || &again.Layers[0].Members[0] != members {
		t.Error("the members were copied")
	}
	if back := mustCall(t, pool, "double", &framework.Request{Network: again}).Network; !reflect.DeepEqual(back, doubled) {
		t.Error("borrowed members did not outlive the release of their first network")
	}
	release()
	testenv.Eventually(t, "no shared file is left", func() bool {
		runtime.GC()
		pool.store.mu.Lock()
		defer pool.store.mu.Unlock()
		return len(pool.store.segments) == 0
	})
}

func TestConcurrentCallsGetProcessesOfTheirOwn(t *testing.T) {
	pool := newPool(t, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	pids := make(chan string, 3)
	var calls sync.WaitGroup
	for range cap(pids) {
		calls.Go(func() {
			_, _, err := pool.Call(ctx, "wait", &framework.Request{Network: ring(4)}, func(event framework.Event) { pids <- event.Log })
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want the cancellation", err)
			}
		})
	}
	if a, b, c := <-pids, <-pids, <-pids; a == b || b == c || a == c {
		t.Errorf("processes %s, %s and %s are not three", a, b, c)
	}
	cancel()
	calls.Wait()
	mustCall(t, pool, "idle", &framework.Request{Network: ring(4)})
}

func TestUsageIsOfOneCall(t *testing.T) {
	pool := newPool(t, Options{})
	request := &framework.Request{Network: ring(4), Params: map[string]any{"megabytes": 64}}
	_, heavy, err := pool.Call(t.Context(), "work", request, nil)
	if err != nil || heavy.PeakMemory < 64<<20 || heavy.CPU <= 0 || heavy.Wall <= 0 {
		t.Fatalf("touching 64 MiB cost %+v, %v", heavy, err)
	}
	if _, light, err := pool.Call(t.Context(), "idle", &framework.Request{Network: ring(4)}, nil); err != nil || light.CPU >= heavy.CPU {
		t.Errorf("nothing cost %+v after %+v, %v", light, heavy, err)
	}
}

func TestUnknownComponentAndClosedPool(t *testing.T) {
	pool := newPool(t, Options{})
	if _, err := pool.Describe(t.Context(), "absent"); !errors.Is(err, ErrUnknown) || !network.Refused(err) {
		t.Errorf("got %v for an unknown name", err)
	}
	if entry, err := pool.Describe(t.Context(), "ring"); err != nil || entry.Role != framework.Generator || len(pool.processes) > 0 {
		t.Errorf("got %+v, %v and %d processes for a built-in name", entry, err, len(pool.processes))
	}
	pool.Close()
	if _, _, err := pool.Call(t.Context(), "idle", &framework.Request{Network: ring(4)}, nil); !errors.Is(err, errClosed) {
		t.Errorf("got %v from a closed pool", err)
	}
}
