package plugins

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/score"
	"github.com/coterie/coterie/host/testenv"
	"github.com/coterie/coterie/solvers/refine"
)

func chained(t *testing.T, start pipeline.State, steps ...manifest.Step) pipeline.State {
	t.Helper()
	state, err := (&pipeline.Runner{Caller: launch.Local(Builtin())}).Chain(t.Context(), steps, start, 1)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func startOn(t *testing.T, name, params string) (pipeline.State, network.Labels) {
	t.Helper()
	model, err := generate(t, name, params)
	if err != nil {
		t.Fatal(err)
	}
	return pipeline.State{Network: model.Network.Canonical()}, model.Truth[0].Labels
}

const cancellingLayers = `{"n": 400, "layers": [{"d": 4, "alpha": [18.8, 9.4, 4.7]}, {"d": 4, "alpha": [4.7, 9.4, 18.8]}]}`

func TestTheDefaultSaysWhatItChose(t *testing.T) {
	start, truth := startOn(t, "hypergraph-sbm", cancellingLayers)
	state := chained(t, start, manifest.DefaultPipeline()...)
	weights, _ := state.Steps[1].Facts["layer_weights"].([]refine.Weight)
	if len(weights) != 2 || weights[0].Weight <= 0 || weights[1].Weight >= 0 || score.ARI(state.Labels, truth) < 0.98 {
		t.Errorf("weights %+v, sizes %v", weights, state.Labels.Sizes())
	}
	if notes := state.Steps[0].Notes; len(notes) != 1 || !strings.Contains(notes[0], "k = 2") || state.Goal.Sign == 0 {
		t.Errorf("notes %q, goal %+v", notes, state.Goal)
	}
	start, _ = startOn(t, "sbm", `{"n": 300, "k": 1}`)
	if state := chained(t, start, manifest.DefaultPipeline()...); state.Goal.K != 1 || len(state.Steps) != 1 {
		t.Errorf("no structure: goal %+v after %d steps", state.Goal, len(state.Steps))
	}
}

func TestLayerWeightsRescueARelaxation(t *testing.T) {
	start, truth := startOn(t, "hypergraph-sbm", cancellingLayers)
	rounded := []manifest.Step{manifest.Use("burer-monteiro"), manifest.Use("sign")}
	if ari := score.ARI(chained(t, start, rounded...).Labels, truth); ari > 0.1 {
		t.Fatalf("the layers do not cancel: ARI %v", ari)
	}
	for _, start.Labels = range []network.Labels{nil, truth} {
		state := chained(t, start, slices.Concat([]manifest.Step{manifest.Use("layer-weights")}, rounded)...)
		if ari := score.ARI(state.Labels, truth); ari < 0.95 {
			t.Errorf("with %d labels: ARI %v", len(start.Labels), ari)
		}
	}
}

func TestLouvain(t *testing.T) {
	start, truth := startOn(t, "sbm", `{"n": 300, "k": 6, "mixing": 0.1, "weights": "counts"}`)
	if ari := score.ARI(chained(t, start, manifest.Use("louvain")).Labels, truth); ari < 0.99 {
		t.Errorf("ARI %v", ari)
	}
	call := func(ctx context.Context, n *network.Network) error {
		_, _, err := launch.Local(Builtin()).Call(ctx, "louvain", &framework.Request{Network: n}, nil)
		return err
	}
	if err := call(t.Context(), network.Graph(2, []int32{0, 1}, []float64{-1})); !network.Refused(err) {
		t.Errorf("a negative weight: %v", err)
	}
	large, truth := startOn(t, "sbm", `{"n": 5000, "k": 10, "mixing": 0.1, "weights": "counts"}`)
	labels := chained(t, large, manifest.Use("louvain")).Labels
	if got, planted := score.Of(large.Network, labels).Modularity, score.Of(large.Network, truth).Modularity; got < planted-1e-3 {
		t.Errorf("modularity %v on 5,000 nodes, where the planted communities have %v", got, planted)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if err := call(ended, start.Network); !errors.Is(err, context.Canceled) {
		t.Errorf("after the context ended: %v", err)
	}
}

func TestTheDefaultOnPublicNetworks(t *testing.T) {
	root := testenv.Need(t, "COTERIE_DATA")
	const school = "-contact-high-school-classes.txt"
	var means [2]float64
	for _, c := range []struct {
		edges, truth string
		leiden       float64
	}{
		{"karate/karate.edges", "karate/karate.clusters", 0.54},
		{"football/football.edges", "football/football.clusters", 0.85},
		{"polblogs/polblogs.edges", "polblogs/polblogs.clusters", 0.77},
		{"email-eu-core/eu-core.edges", "email-eu-core/eu-core.clusters", 0.34},
		{"high-school/hyperedges" + school, "high-school/node-labels" + school, 0.90},
	} {
		data, err := (&pipeline.Runner{Caller: launch.Local(Builtin())}).Load(t.Context(), manifest.Data{
			Files: []manifest.File{{Path: filepath.Join(root, c.edges)}}, Truth: []string{filepath.Join(root, c.truth)}, LargestComponent: true,
		}, 1, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer data.Close()
		for i, goal := range []framework.Goal{{}, {K: data.TrueCount(), KFixed: true}} {
			state := chained(t, pipeline.State{Network: data.Network, Goal: goal}, manifest.DefaultPipeline()...)
			ari := score.ARI(state.Labels, data.Truth[0].Labels)
			if means[i] += ari / 5; ari < c.leiden-0.05 {
				t.Errorf("%s with %+v: ARI %v", c.edges, goal, ari)
			}
		}
	}
	if means[0] < 0.80 || means[1] < 0.85 {
		t.Errorf("mean ARI %v with k unknown and %v with k given", means[0], means[1])
	}
}
