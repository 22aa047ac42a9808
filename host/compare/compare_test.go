package compare_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/runner"
	"github.com/coterie/coterie/plugins"
	"github.com/coterie/coterie/solvers/sbm/sbmtest"
)

var assortative, disassortative = sbmtest.Planted(120, 2, .5, .2), sbmtest.Planted(120, 2, .2, .5)

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// drawn writes a sample of the model as an edge list, leaving out the nodes below from.
func drawn(t *testing.T, path string, m sbmtest.Model, seed uint64, from int32) manifest.Data {
	t.Helper()
	n, err := m.Sample(t.Context(), seed)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	text.WriteString("source,target,weight\n")
	for e := range n.Edges() {
		if edge := n.Layers[0].Edge(e); slices.Min(edge) >= from {
			fmt.Fprintf(&text, "n%d,n%d,%g\n", edge[0], edge[1], n.Layers[0].Weight(e))
		}
	}
	write(t, path, text.String())
	return manifest.Data{Files: []manifest.File{{Path: path}}}
}

func try(t *testing.T, spec manifest.Compare) (*result.Result, error) {
	components := launch.Local(plugins.Builtin())
	m, err := (&manifest.Manifest{Compare: &spec}).Document().Resolve(t.Context(), components)
	if err != nil {
		return nil, err
	}
	outcome, err := runner.Run(t.Context(), m, runner.Options{Caller: components})
	return outcome.Result, err
}

func run(t *testing.T, spec manifest.Compare) *result.Result {
	t.Helper()
	r, err := try(t, spec)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func noted(r *result.Result, words string) bool {
	return strings.Contains(strings.Join(r.Notes, "\n"), words)
}

func TestOppositeBlocksDifferFromTheSecondDimensionOn(t *testing.T) {
	t.Chdir(t.TempDir())
	r := run(t, manifest.Compare{Networks: []manifest.Data{drawn(t, "a/net.csv", assortative, 3, 0), drawn(t, "b/net.csv", disassortative, 4, 0)}})
	if *r.PValue != .001 || *r.Statistic != r.S.Values[1] || *r.Effect <= 0 || !strings.HasPrefix(r.Answer, "The two networks differ (p = 0.001, effect") {
		t.Errorf("got %q, with S %v", r.Answer, r.S.Values)
	}
	if !slices.Equal(r.S.Names, []string{"a/net.csv", "b/net.csv"}) || len(r.Aligned[1]) != 120 || len(r.ByDim) != 4 {
		t.Fatalf("got names %q, %d points and dimensions %v", r.S.Names, len(r.Aligned[1]), r.ByDim)
	}
	for _, at := range r.ByDim {
		if differs := *at.PValue <= .05; differs != (at.Dim > 1) || !noted(r, "changes with the dimension") {
			t.Errorf("at dimension %d p is %v; notes %q", at.Dim, *at.PValue, r.Notes)
		}
	}
}

func TestAStoredManifestRepeatsTheComparison(t *testing.T) {
	t.Chdir(t.TempDir())
	generated := manifest.Data{Generate: new(manifest.Use("sbm", "n", 200, "within", .5, "between", .2))}
	first := run(t, manifest.Compare{Networks: []manifest.Data{drawn(t, "a.csv", assortative, 1, 0), generated, generated}, Dim: 2, Sweep: []int{}})
	if err := first.Store(t.Context(), result.Storage{Dir: "out"}); err != nil {
		t.Fatal(err)
	}
	document, err := manifest.Load(filepath.Join("out", result.ManifestFile))
	if err != nil {
		t.Fatal(err)
	}
	components := launch.Local(plugins.Builtin())
	m, err := document.Resolve(t.Context(), components)
	if err != nil {
		t.Fatal(err)
	}
	again, err := runner.Run(t.Context(), m, runner.Options{Caller: components})
	if err != nil || !reflect.DeepEqual(again.Comparison, first.Comparison) || len(m.Compare.Networks[0].Digests) != 1 {
		t.Errorf("got %+v and then %+v, with digests %v (%v)", first.Comparison, again.Comparison, m.Compare.Networks[0].Digests, err)
	}
	if *first.Differing != 0 || first.ByDim != nil || first.Networks[1].Edges == first.Networks[2].Edges {
		t.Errorf("three draws of one model gave %+v", first.Comparison)
	}
}

func TestGroupsAndMotifsFollowTheModels(t *testing.T) {
	t.Chdir(t.TempDir())
	spec := manifest.Compare{Groups: "groups.csv", Sweep: []int{}, Test: manifest.Use("mmd", "resamples", 0)}
	byModel, mixed := "network,group\n", ""
	for i := range 8 {
		spec.Networks = append(spec.Networks, drawn(t, fmt.Sprintf("s%d.csv", i), []sbmtest.Model{assortative, disassortative}[i%2], uint64(i), 0))
		byModel, mixed = byModel+fmt.Sprintf("s%d,g%d\n", i, i%2), mixed+fmt.Sprintf("s%d.csv,g%d\n", i, i/4)
	}
	write(t, spec.Groups, byModel)
	// Two of the 70 ways to deal the networks give these groups.
	r := run(t, spec)
	if p := *r.PValue; p < .02 || p > .04 || *r.Effect < .8 || *r.Differing != 16 || r.Pairs[0].PValue != nil {
		t.Errorf("got %q, and %d pairs differ", r.Answer, *r.Differing)
	}
	for i, n := range r.Networks {
		if *n.Motif != i%2 || n.Group != fmt.Sprint("g", i%2) {
			t.Errorf("network %d has motif %d and group %s", i, *n.Motif, n.Group)
		}
	}
	write(t, spec.Groups, mixed)
	if r := run(t, spec); *r.PValue < .3 || *r.Effect > .1 {
		t.Errorf("groups that mix the models gave %q", r.Answer)
	}
	spec.Networks = spec.Networks[2:6]
	if r := run(t, spec); !noted(r, "below about 0.33") {
		t.Errorf("two groups of two gave notes %q", r.Notes)
	}
}

func TestMatchedNetworksAreJoinedByName(t *testing.T) {
	t.Chdir(t.TempDir())
	model := assortative
	model.Matched = true
	whole := drawn(t, "whole.csv", model, 1, 0)
	spec := manifest.Compare{Matched: true, Sweep: []int{}, Test: manifest.Step{}.Set("resamples", 39)}
	spec.Networks = []manifest.Data{drawn(t, "lacking.csv", model, 1, 1), whole}
	lacking := run(t, spec)
	spec.Networks[0] = drawn(t, "shuffled.csv", assortative, 2, 0)
	shuffled := run(t, spec)
	if lacking.Test != "procrustes" || *lacking.Effect > 0 || !noted(lacking, "missing from 1 network") || *shuffled.PValue > .05 || *shuffled.Effect < .05 {
		t.Errorf("without one node: %q %q; shuffled: %q", lacking.Answer, lacking.Notes, shuffled.Answer)
	}
}

func TestHeavyEdgesAreTemperedUnlessWeightsAreRaw(t *testing.T) {
	t.Chdir(t.TempDir())
	heavy := assortative.Sized(200)
	heavy.LogWeight = 2
	spec := manifest.Compare{Sweep: []int{}}
	for i := range 4 {
		spec.Networks = append(spec.Networks, drawn(t, fmt.Sprint(i, ".csv"), heavy, uint64(i), 0))
	}
	capped := run(t, spec)
	spec.Networks[0].Weights = "raw"
	if raw := run(t, spec); !noted(capped, "capped") || noted(raw, "capped") || *capped.Differing > 0 || slices.Equal(raw.S.Values, capped.S.Values) {
		t.Errorf("capped: %q %q; raw: %q %q", capped.Answer, capped.Notes, raw.Answer, raw.Notes)
	}
}

func TestRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	a, b, small := drawn(t, "a.csv", assortative, 1, 0), drawn(t, "b.csv", assortative, 2, 0), drawn(t, "small.csv", assortative.Sized(30), 3, 0)
	directed, generated := b, manifest.Data{Generate: new(manifest.Use("sbm"))}
	directed.Direction = "directed"
	write(t, "short.csv", "a,x\nb,y\n")
	write(t, "one.csv", "a,x\nb,x\nsmall,x\n")
	for want, spec := range map[string]manifest.Compare{
		"at least two networks":      {Networks: []manifest.Data{a}},
		"some are not":               {Networks: []manifest.Data{a, directed}},
		"more than the 30 nodes":     {Networks: []manifest.Data{a, small}, Dim: 31},
		"leave its dim at auto":      {Networks: []manifest.Data{a, b}, Dim: 3, Embed: manifest.Use("ase", "dim", 2)},
		"only 30 of the 120":         {Networks: []manifest.Data{a, small}, Test: manifest.Use("procrustes")},
		"cannot be matched":          {Networks: []manifest.Data{a, generated}, Matched: true},
		"no group for network small": {Networks: []manifest.Data{a, b, small}, Groups: "short.csv"},
		"at least two groups":        {Networks: []manifest.Data{a, b, small}, Groups: "one.csv"},
	} {
		if _, err := try(t, spec); !network.Refused(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}
