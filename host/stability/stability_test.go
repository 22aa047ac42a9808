package stability

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/plugins"
)

// pairs is the layer of the pairs among so many nodes that joined accepts.
func pairs(name string, nodes int32, joined func(i, j int32) bool) network.Layer {
	layer := network.Layer{Name: name, Size: 2}
	for i := range nodes {
		for j := i + 1; j < nodes; j++ {
			if joined(i, j) {
				layer.Members = append(layer.Members, i, j)
			}
		}
	}
	return layer
}

func measure(t *testing.T, n *network.Network, steps []manifest.Step, reruns int, deadline time.Time) *result.Result {
	runner, start := &pipeline.Runner{Caller: launch.Local(plugins.Builtin())}, pipeline.State{Network: n}
	state, err := runner.Chain(t.Context(), steps, start, 1)
	if err != nil {
		t.Fatal(err)
	}
	r := &result.Result{Labels: pipeline.WithoutIsolated(n, state.Labels)}
	runner.Deadline = deadline
	if err := Measure(t.Context(), runner, &manifest.Manifest{Pipeline: steps, Stability: reruns}, start, r); err != nil {
		t.Fatal(err)
	}
	return r
}

// Two cliques of 20, node 40 with three edges to each, and node 41 with none. The second layer is a complete graph.
var torn = &network.Network{Nodes: 42, Layers: []network.Layer{
	pairs("cliques", 41, func(i, j int32) bool { return j < 40 && i/20 == j/20 || j == 40 && i%20 < 3 }),
	pairs("all", 41, func(int32, int32) bool { return true }),
}}

func TestConfidenceSinglesOutTheTornNode(t *testing.T) {
	r := measure(t, torn, manifest.DefaultPipeline(), 30, time.Time{})
	column := r.Columns[0]
	for node, count := range column.Labels[:41] {
		confidence, err := strconv.ParseFloat(column.Classes[count], 64)
		if err != nil || node < 40 && confidence != 1 || node == 40 && math.Abs(confidence-0.5) > 0.35 {
			t.Errorf("node %d has confidence %v, %v", node, confidence, err)
		}
	}
	if column.Name != "confidence" || column.Labels[41] != network.Unassigned || r.Overall < 0.9 || r.Overall == 1 || len(r.Reruns) != 30 {
		t.Errorf("column %+v, stability %+v", column, r.Stability)
	}
	if without := r.WithoutLayer; len(without) != 2 || without[0].Name != "cliques" || without[0].ARI != 0 || without[1].ARI < 0.9 {
		t.Errorf("without each layer: %+v", without)
	}
}

func TestCommunitiesFoundInNoiseAreUnstable(t *testing.T) {
	complete := &network.Network{Nodes: 120, Layers: []network.Layer{pairs("", 120, func(int32, int32) bool { return true })}}
	noise := complete
	for seed := range uint64(10) {
		noise = resample(noise, seed)
	}
	if got, want := float64(noise.Edges()), float64(complete.Edges())*math.Pow(keptShare, 10); math.Abs(got-want) > 4*math.Sqrt(want) {
		t.Errorf("%v edges are left, want about %v", got, want)
	}
	if r := measure(t, noise, []manifest.Step{manifest.Use("louvain")}, 5, time.Time{}); r.Overall > 0.3 || r.Doubtful < 20 || r.WithoutLayer != nil {
		t.Errorf("louvain: %+v", r.Stability)
	}
	if r := measure(t, noise, manifest.DefaultPipeline(), 5, time.Time{}); r.Overall != 1 {
		t.Errorf("one community: %+v", r.Stability)
	}
}

func TestAFullMatrixLosesEntriesToItsMean(t *testing.T) {
	layer := pairs("", 21, func(int32, int32) bool { return true })
	layer.Weights = slices.Repeat([]float64{19, 21}, layer.Edges()/2)
	got := resample(&network.Network{Nodes: 21, Layers: []network.Layer{layer}}, 1).Layers[0].Weights
	if blank := slices.IndexFunc(got, func(w float64) bool { return math.Abs(w-20) < 1e-9 }); len(got) != layer.Edges() || blank < 0 {
		t.Errorf("weights %v", got)
	}
}

func TestADeadlineEndsTheReruns(t *testing.T) {
	if r := measure(t, torn, manifest.DefaultPipeline(), 1000, time.Unix(1, 0)); r.Stability != nil || len(r.Notes) != 1 {
		t.Errorf("stability %+v, notes %q", r.Stability, r.Notes)
	}
}
