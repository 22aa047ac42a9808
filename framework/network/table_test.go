package network

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// table has this entry for each pair of nodes below the last, which is left isolated.
func table(nodes int, directed bool, entry func(i, j int32) float64) *Network {
	layer := Layer{Size: 2, Directed: directed}
	for i := range int32(nodes - 1) {
		for j := range int32(nodes - 1) {
			if i < j || directed {
				layer.Members, layer.Weights = append(layer.Members, i, j), append(layer.Weights, entry(i, j))
			}
		}
	}
	return (&Network{Nodes: nodes, Layers: []Layer{layer}}).Canonical()
}

func TestLiftingFillsATableAndKeepsTheOrderOfItsEntries(t *testing.T) {
	for _, directed := range []bool{false, true} {
		entry := func(i, j int32) float64 { return float64((i*7+j*j)%9 - 4) }
		n := table(61, directed, entry)
		lifted := n.Lifted()
		layer := &lifted.Layers[0]
		if lifted.Canonical() != lifted || float64(layer.Edges()) != layer.pairsOf(60) || layer.WeightRange().Least <= 0 || !lifted.Isolated()[60] {
			t.Fatalf("directed %v: %d edges from %+v", directed, layer.Edges(), layer.WeightRange())
		}
		given := make([]float64, layer.Edges())
		for e := range given {
			given[e] = entry(layer.Edge(e)[0], layer.Edge(e)[1])
		}
		if r := stat.Correlation(given, layer.Weights, nil); r < 0.97 {
			t.Errorf("directed %v: the entries correlate by %v with those given", directed, r)
		}
	}
}

func TestOnlyMeasurementsAreLifted(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		entry           func() float64
		tabular, lifted bool
	}{
		"signed":            {random.NormFloat64, true, true},
		"in a narrow band":  {func() float64 { return 0.7 + random.Float64()/50 }, true, true},
		"counts":            {func() float64 { return float64(random.IntN(9)) }, true, false},
		"all equal":         {func() float64 { return 3 }, true, false},
		"sparse and signed": {func() float64 { return float64(random.IntN(21)/10-1+random.IntN(21)/20) * float64(random.IntN(6)/5) }, false, false},
		"without weights":   {func() float64 { return 1 }, false, false},
	} {
		n := table(41, false, func(_, _ int32) float64 { return c.entry() })
		if n.Tabular() != c.tabular || (n.Lifted() != n) != c.lifted {
			t.Errorf("%s: tabular %v, lifted %v", name, n.Tabular(), n.Lifted() != n)
		}
	}
}

func TestTailless(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for name, c := range map[string]struct {
		entry func(i, j int32) float64
		want  bool
	}{
		"tight modules": {func(i, j int32) float64 { return random.NormFloat64()/20 + float64(1-min(1, (j-i)%10)) }, true},
		"log-normal":    {func(_, _ int32) float64 { return math.Exp(1.5 * random.NormFloat64()) }, false},
		"one giant":     {func(i, j int32) float64 { return 1 + 1e9*float64(1-min(1, i+j-1)) }, false},
	} {
		if got := table(101, false, c.entry).Layers[0].Tailless(101); got != c.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

// subsets lists those of two or more nodes of each edge, once.
func subsets(edges ...[]int32) (all [][]int32) {
	for _, edge := range edges {
		for mask := range 1 << len(edge) {
			var subset []int32
			for i, node := range edge {
				if mask>>i&1 == 1 {
					subset = append(subset, node)
				}
			}
			if len(subset) > 1 {
				all = append(all, subset)
			}
		}
	}
	slices.SortFunc(all, slices.Compare)
	return slices.CompactFunc(all, slices.Equal)
}

func TestWithoutFaces(t *testing.T) {
	facets := [][]int32{{0, 1, 2, 3}, {2, 3, 4}, {4, 5}}
	closed := subsets(facets...)
	if got, want := Hypergraph(6, closed, nil).Canonical().WithoutFaces().Layers[0], Hypergraph(6, facets, nil).Layers[0]; !slices.Equal(got.Members, want.Members) || !slices.Equal(got.Offsets, want.Offsets) {
		t.Errorf("a closure gave %+v", got)
	}
	triangles := slices.DeleteFunc(subsets([]int32{0, 1, 2, 3, 4, 5}), func(edge []int32) bool { return len(edge) > 3 })
	if got := Hypergraph(6, triangles, nil).Canonical().WithoutFaces().Layers[0]; got.Size != 2 || got.Edges() != 15 {
		t.Errorf("a clique with its triangles gave %+v", got)
	}
	for name, edges := range map[string][][]int32{"a missing face": closed[1:], "a repeated edge": append(closed, facets[0])} {
		if n := Hypergraph(6, edges, nil).Canonical(); n.WithoutFaces() != n {
			t.Errorf("%s: edges were dropped", name)
		}
	}
}
