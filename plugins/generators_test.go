package plugins

import (
	"encoding/json"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
)

func generate(t testing.TB, name, params string) (*framework.Response, error) {
	request := &framework.Request{Seed: 5}
	if err := json.Unmarshal([]byte(params), &request.Params); err != nil {
		t.Fatal(err)
	}
	all := Builtin()
	response, err := all[slices.IndexFunc(all, func(c framework.Component) bool { return c.Name == name })].Run(t.Context(), request, nil)
	if err == nil {
		err = response.Validate(framework.Generator, request)
	}
	return response, err
}

func TestGeneratorsGiveTheModelAskedFor(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, c := range []struct {
		name, params string
		nodes        int
		// degree is incidences per node, and classes has the number of labels at each level.
		degree  float64
		classes []int
	}{
		{"hypergraph-sbm", `{"n": 3001, "layers": 2}`, 3001, 2 * 8.7375 * math.Log(3001), []int{2}},
		{"hypergraph-sbm", `{"n": 2000, "layers": [{"d": 2, "alpha": [3, 1]}, {"alpha": [2, 2, 2]}]}`, 2000, 4 * math.Log(2000), []int{2}},
		{"hierarchical-sbm", `{}`, 4100, 223.2, []int{8, 3, 24}},
		{"hierarchical-sbm", `{"n": 9000, "degree": 12, "subgraphs": 14, "motifs": 5}`, 9000, 12, []int{14, 5, 37}},
		{"hierarchical-sbm", `{"depth": 3, "subgraphs": 4, "motifs": 2, "degree": 9}`, 6300, 9, []int{4, 2, 12, 2, 36}},
		{"hierarchical-sbm", `{"sizes": [200, 200], "pattern": [1, 2], "between": 0,
			"library": [{"blocks": [[0.2]]}, {"between": 0.2, "parts": [1, 1]}]}`, 400, 39.8, []int{2, 2, 3, 2, 3}},
		{"sbm", `{"n": 20000, "k": 200, "degree": 10}`, 20000, 10, []int{200}},
		{"sbm", `{"n": 5000, "k": 1, "exponent": 2.5}`, 5000, 20, []int{1}},
		{"sbm", `{"sizes": [100, 300], "within": 0.2, "between": 0.2}`, 400, 79.8, []int{2}},
		{"sbm", `{"blocks": [[0.1, 0.02], [0.04, 0.1]], "directed": true, "weights": "counts"}`, 1000, 130, []int{2}},
		{"sbm", `{"n": 1, "k": 1}`, 1, 0, []int{1}},
		{"rdpg", `{"density": 0.3}`, 500, 49.9, nil},
		{"rdpg", `{"positions": [[0.5, 0.3], [0.5, -0.3]], "negative": 1, "weights": "exponential"}`, 500, 125, []int{2}},
		{"lfr", `{"n": 3000, "min_size": 60, "max_size": 60}`, 3000, 20, []int{50}},
	} {
		runtime.GOMAXPROCS(1)
		got, err := generate(t, c.name, c.params)
		if err != nil {
			t.Fatalf("%s %s: %v", c.name, c.params, err)
		}
		runtime.GOMAXPROCS(3)
		if again, _ := generate(t, c.name, c.params); !reflect.DeepEqual(got, again) {
			t.Errorf("%s %s depends on the thread count", c.name, c.params)
		}
		var degree float64
		for _, layer := range got.Network.Layers {
			degree += float64(len(layer.Members)) / float64(c.nodes)
		}
		var classes []int
		for _, truth := range got.Truth {
			classes = append(classes, len(truth.Labels.Sizes()))
			if len(truth.Labels.Sizes()) > 1 && slices.IsSorted(truth.Labels) {
				t.Errorf("%s %s: the order of the nodes gives %s away", c.name, c.params, truth.Name)
			}
		}
		if got.Network.Nodes != c.nodes || math.Abs(degree-c.degree) > 0.03*c.degree || !slices.Equal(classes, c.classes) {
			t.Errorf("%s %s: %d nodes, degree %v, classes %v", c.name, c.params, got.Network.Nodes, degree, classes)
		}
	}
}

func TestHierarchicalDefaultIsThePapersSimulation(t *testing.T) {
	got, err := generate(t, "hierarchical-sbm", `{}`)
	if err != nil {
		t.Fatal(err)
	}
	communities, motifs := got.Truth[0], got.Truth[1]
	pattern := make([]int32, 8)
	for node, community := range communities.Labels {
		pattern[community] = motifs.Labels[node] + 1
	}
	if communities.Name != "community" || motifs.Name != "motif" || !slices.Equal(pattern, []int32{1, 2, 3, 1, 3, 3, 2, 1}) ||
		!slices.Equal(communities.Labels.Sizes(), []int{300, 600, 600, 600, 700, 600, 300, 400}) {
		t.Errorf("sizes %v, motifs %v", communities.Labels.Sizes(), pattern)
	}
}

func TestWeightsHaveTheirMeans(t *testing.T) {
	for _, law := range []string{"exponential", "counts"} {
		got, err := generate(t, "sbm", `{"mixing": 0.5, "directed": true, "mean_weight": [[1, 2], [30, 5]], "weights": "`+law+`"}`)
		if err != nil {
			t.Fatal(err)
		}
		var sums, counts [4]float64
		layer, labels := got.Network.Layers[0], got.Truth[0].Labels
		for e, w := range layer.Weights {
			block := 2*labels[layer.Edge(e)[0]] + labels[layer.Edge(e)[1]]
			sums[block], counts[block] = sums[block]+w, counts[block]+1
		}
		for block, want := range []float64{1, 2, 30, 5} {
			if mean := sums[block] / counts[block]; math.Abs(mean/want-1) > 0.06 {
				t.Errorf("%s: mean %v, want %v", law, mean, want)
			}
		}
	}
}

func TestGeneratorsRefuseBadModels(t *testing.T) {
	for _, c := range [][3]string{
		{"hypergraph-sbm", `{"d": 3}`, "needs 2"},
		{"hypergraph-sbm", `{"n": 3}`, "do not fit"},
		{"hypergraph-sbm", `{"layers": 0}`, "layers is 0"},
		{"hypergraph-sbm", `{"layers": []}`, "no layer"},
		{"hypergraph-sbm", `{"layers": [{"alfa": [1, 2, 3]}]}`, "alfa"},
		{"hypergraph-sbm", `{"alpha": [1, -1, 1]}`, "from 0"},
		{"hypergraph-sbm", `{"n": 2000000000, "layers": 1000}`, "GB"},
		{"hierarchical-sbm", `{"n": 100000000}`, "GB"},
		{"hierarchical-sbm", `{"n": 10}`, "empty"},
		{"hierarchical-sbm", `{"motifs": 9}`, "no motif 9"},
		{"hierarchical-sbm", `{"pattern": [0]}`, "numbered from 1"},
		{"hierarchical-sbm", `{"density": 2}`, "probability"},
		{"hierarchical-sbm", `{"library": [{"parts": [1]}]}`, "before it"},
		{"hierarchical-sbm", `{"library": [{}]}`, "give blocks"},
		{"sbm", `{"n": 10}`, "probability"},
		{"sbm", `{"blocks": [[0.1, 0.2], [0.3, 0.1]]}`, "directed"},
		{"sbm", `{"blocks": [[0.1, 0.2]]}`, "1 by 1"},
		{"sbm", `{"sizes": [5, -5]}`, "above 0"},
		{"sbm", `{"weights": "counts", "mean_weight": 0.5}`, "mean_weight"},
		{"sbm", `{"weights": "counts", "mean_weight": []}`, "mean_weight"},
		{"rdpg", `{"positions": [[1], [1, 2]]}`, "coordinates"},
		{"rdpg", `{"negative": 3}`, "positive"},
		{"lfr", `{"n": 130, "min_size": 50, "max_size": 60}`, "add up"},
		{"lfr", `{"n": 30}`, "max_degree"},
	} {
		if _, err := generate(t, c[0], c[1]); !network.Refused(err) || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %s: got %v, want a refusal with %q", c[0], c[1], err, c[2])
		}
	}
}

func BenchmarkGenerators(b *testing.B) {
	for _, c := range [][2]string{
		{"hypergraph-sbm", `{"n": 1000000, "d": 3, "alpha": [14, 1]}`},
		{"hierarchical-sbm", `{"n": 5000000, "degree": 40}`},
		{"sbm", `{"n": 1000000, "k": 2000, "exponent": 2.5, "max_degree": 200}`},
		{"lfr", `{"n": 1000000}`},
	} {
		b.Run(c[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := generate(b, c[0], c[1]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
