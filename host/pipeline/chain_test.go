package pipeline

import (
	"context"
	"slices"
	"testing"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
)

var path = network.Graph(4, []int32{0, 1, 1, 2, 2, 3}, nil)

// probes are an embedding that estimates k, and a clusterer that deals out the k it is given.
func probes(seen *[]framework.ClusterInput) launch.Local {
	type estimate struct{ Estimate int }
	return launch.Local{
		framework.NewEmbedding("guess", "", func(_ context.Context, in framework.EmbeddingInput, p estimate) (*framework.Points, error) {
			in.Choose("k", p.Estimate)
			return network.NewPoints(in.Network.Nodes, 1), nil
		}),
		framework.NewClusterer("deal", "", func(_ context.Context, in framework.ClusterInput, _ framework.NoParams) (framework.Labels, error) {
			*seen = append(*seen, in)
			labels := make(framework.Labels, in.Points.Rows)
			for i := range labels {
				labels[i] = int32(in.K - 1 - i%in.K)
			}
			return labels, nil
		}),
		framework.NewTransform("reverse", "", func(context.Context, framework.TransformInput, framework.NoParams) (*framework.Network, error) {
			return network.Graph(4, []int32{3, 0, 0, 3, 1, 1}, nil), nil
		}),
	}
}

func TestKFlowsDownTheChain(t *testing.T) {
	use := manifest.Use
	for name, c := range map[string]struct {
		start framework.Goal
		steps []manifest.Step
		want  network.Labels
		fixed bool
	}{
		"an estimate":          {steps: []manifest.Step{use("guess", "estimate", 2), use("deal", "k", "auto")}, want: network.Labels{0, 1, 0, 1}},
		"the user's k wins":    {framework.Goal{K: 3, KFixed: true}, []manifest.Step{use("guess", "estimate", 1), use("deal")}, network.Labels{0, 1, 2, 0}, true},
		"a step's own k wins":  {steps: []manifest.Step{use("guess", "estimate", 1), use("deal", "k", 2)}, want: network.Labels{0, 1, 0, 1}, fixed: true},
		"truth":                {steps: []manifest.Step{use("guess", "estimate", 2, "k", "truth"), use("deal")}, want: network.Labels{0, 1, 2, 3}, fixed: true},
		"k = 1 ends the chain": {steps: []manifest.Step{use("guess", "estimate", 1), use("deal")}, want: network.Labels{0, 0, 0, 0}},
	} {
		var seen []framework.ClusterInput
		runner := &Runner{Caller: probes(&seen), TrueCount: 4}
		state, err := runner.Chain(t.Context(), c.steps, State{Network: path, Goal: c.start}, 0)
		if err != nil || !slices.Equal(state.Labels, c.want) || state.Goal.KFixed != c.fixed {
			t.Errorf("%s: got %v, %+v, %v", name, state.Labels, state.Goal, err)
		}
		if ended := slices.Max(c.want) == 0; ended != (len(seen) == 0) {
			t.Errorf("%s: the clusterer ran %d times", name, len(seen))
		}
	}
}

func TestTransformHoldsWithinItsChain(t *testing.T) {
	var seen []framework.ClusterInput
	runner := &Runner{Caller: probes(&seen)}
	plain := []manifest.Step{manifest.Use("guess", "estimate", 2), manifest.Use("deal")}
	for _, steps := range [][]manifest.Step{plain, append([]manifest.Step{manifest.Use("reverse")}, plain...)} {
		if state, err := runner.Chain(t.Context(), steps, State{Network: path}, 5); err != nil || state.Network != path {
			t.Fatalf("got %+v, %v", state.Network, err)
		}
	}
	if layer := seen[1].Network.Layers[0]; !slices.Equal(layer.Members, []int32{0, 3}) || layer.Weight(0) != 2 {
		t.Errorf("the later step got %+v, which is not canonical", layer)
	}
	if seen[0].Seed != seen[1].Seed {
		t.Error("adding a step changed another step's seed")
	}
}

func TestImpossibleKIsRefusedOrBlamed(t *testing.T) {
	runner := &Runner{Caller: probes(new([]framework.ClusterInput))}
	if _, err := runner.Chain(t.Context(), []manifest.Step{manifest.Use("guess", "k", 5)}, State{Network: path}, 0); !network.Refused(err) {
		t.Errorf("k above the nodes: got %v", err)
	}
	if _, err := runner.Chain(t.Context(), []manifest.Step{manifest.Use("guess", "estimate", -3)}, State{Network: path}, 0); err == nil || network.Refused(err) {
		t.Errorf("a component chose k = -3: got %v", err)
	}
}

func TestOnlyTheOptimumItselfIsCertified(t *testing.T) {
	optimum := &Relaxed{&network.Solution{Unique: true, Factor: &network.Points{Rows: 4, Dim: 1, Coords: []float64{-1, -1, 1, 1}}}, true}
	for _, c := range []struct {
		labels network.Labels
		want   bool
	}{{network.Labels{0, 0, 1, 1}, true}, {network.Labels{1, 1, 0, 0}, true}, {network.Labels{0, 1, 1, 1}, false}, {network.Labels{0, 0, 1, 2}, false}, {network.Labels{0, 0, 1, -1}, false}, {nil, false}} {
		if got := optimum.Certifies(c.labels); got != c.want {
			t.Errorf("%v: got %v", c.labels, got)
		}
	}
	if optimum.Verified = false; optimum.Certifies(network.Labels{0, 0, 1, 1}) {
		t.Error("an unverified claim was certified")
	}
}
