package hierarchy

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"

	"github.com/coterie/coterie/framework/network"
)

func TestBlocksAddUpEveryPair(t *testing.T) {
	const nodes, k = 30, 4
	rng := rand.New(rand.NewPCG(1, 2))
	labels := make(network.Labels, nodes)
	for node := range labels {
		labels[node] = int32(node%(k+1)) - 1
	}
	var (
		edges   [][]int32
		weights []float64
		arcs    = network.Layer{Size: 2, Directed: true}
		want    = make([]float64, k*k)
	)
	count := func(from, to int32, weight float64) {
		if from != to && labels[from] >= 0 && labels[to] >= 0 {
			want[labels[from]*k+labels[to]] += weight
		}
	}
	for range 100 {
		var edge []int32
		for _, node := range rng.Perm(nodes)[:2+rng.IntN(5)] {
			edge = append(edge, int32(node))
		}
		edges, weights, arcs.Members = append(edges, edge), append(weights, rng.Float64()), append(arcs.Members, edge[:2]...)
		count(edge[0], edge[1], 1)
		for _, from := range edge {
			for _, to := range edge {
				count(from, to, weights[len(weights)-1])
			}
		}
	}
	n := network.Hypergraph(nodes, edges, weights)
	n.Layers = append(n.Layers, arcs)
	b := blocksOf(n, labels)
	if !floats.EqualApprox(b.weights, want, 1e-12) || b.pairs[0] != 6*5 || b.pairs[1] != 6*6 {
		t.Errorf("weights %v on pairs %v; want %v", b.weights, b.pairs, want)
	}
	if whole := b.joined(make(network.Labels, k)); whole.pairs[0] != 24*23 || !floats.EqualApprox(whole.weights, []float64{floats.Sum(want)}, 1e-12) {
		t.Errorf("as one block: weight %v on %v pairs", whole.weights, whole.pairs)
	}
}

func TestBlocksHaveTheUnitOfAnyWeights(t *testing.T) {
	for _, scale := range []float64{1e-200, 1, 1e200} {
		n := network.Graph(3, []int32{0, 1, 1, 2}, []float64{scale, 3 * scale})
		if unit := blocksOf(n, network.Labels{0, 1, 2}).unit; !scalar.EqualWithinRel(unit, 2.5*scale, 1e-12) {
			t.Errorf("weights of %v and three times that have the unit %v", scale, unit)
		}
	}
}

func TestCoarsest(t *testing.T) {
	for name, c := range map[string]struct {
		size    float64
		density func(a, b int) float64
		want    network.Labels
	}{
		"one level": {500, func(int, int) float64 { return 0.01 }, nil},
		"no links":  {500, func(int, int) float64 { return 0 }, nil},
		"a ring": {500, func(a, b int) float64 {
			return map[bool]float64{true: 0.1, false: 0.01}[(a-b+7)%8 == 0 || (b-a+7)%8 == 0]
		}, nil},
		"one was split":       {500, func(a, b int) float64 { return map[bool]float64{true: 0.1, false: 0.01}[a+b == 13] }, network.Labels{1, 2, 3, 4, 5, 6, 0, 0}},
		"too few to tell":     {10, func(a, b int) float64 { return map[bool]float64{true: 0.1, false: 0.01}[a+b == 13] }, nil},
		"no link alone tells": {40, func(a, b int) float64 { return map[bool]float64{true: 0.012, false: 0.003}[a/4 == b/4] }, network.Labels{0, 0, 0, 0, 1, 1, 1, 1}},
		"degrees differ":      {500, func(a, b int) float64 { return 0.01 * float64((1+3*(a/4))*(1+3*(b/4))) }, nil},
		"three levels":        {500, func(a, b int) float64 { return 0.3 / float64(a^b) / map[bool]float64{true: 1, false: 10}[a/4 == b/4] }, network.Labels{0, 0, 0, 0, 1, 1, 1, 1}},
	} {
		b := newBlocks(8)
		b.unit = 1
		for at := range b.weights {
			if b.sizes[at%8], b.pairs[at] = c.size, c.size*c.size; at/8 != at%8 {
				b.weights[at] = b.pairs[at] * c.density(at/8, at%8)
			}
		}
		if got := b.coarsest(); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// The oracle adds up the links between every two groups afresh at each step.
func TestLikeliestJoinsTheDensestGroupsInTurn(t *testing.T) {
	const k = 30
	rng, all, groups := rand.New(rand.NewPCG(3, 4)), make(links, k), make(network.Labels, k)
	for c := range all {
		for groups[c] = int32(c); len(all[c]) < c; {
			all[c] = append(all[c], link{100 * rng.ExpFloat64(), 1 + 9*rng.Float64()})
		}
	}
	got := all.likeliest(k)
	for range k - 2 {
		sums := map[[2]int32]link{}
		for c, row := range all {
			for d, l := range row {
				if pair := [2]int32{min(groups[c], groups[d]), max(groups[c], groups[d])}; pair[0] != pair[1] {
					sums[pair] = sums[pair].plus(l)
				}
			}
		}
		best := slices.MaxFunc(slices.Collect(maps.Keys(sums)), func(a, b [2]int32) int { return cmp.Compare(sums[a].density(), sums[b].density()) })
		for c, group := range groups {
			if group == best[1] {
				groups[c] = best[0]
			}
		}
		if !slices.ContainsFunc(got, func(other network.Labels) bool { return slices.Equal(other, groups) }) {
			t.Fatalf("%v is not among the groupings", groups)
		}
	}
}

func TestBrokenDendrogramIsDropped(t *testing.T) {
	merge := func(left, right int) any { return map[string]any{"left": left, "right": right, "height": 1.0} }
	if got := dendrogramOf([]any{merge(0, 2), merge(1, 3)}, 3); len(got) != 2 {
		t.Errorf("a whole one became %v", got)
	}
	for _, fact := range []any{nil, "tree", []any{merge(0, 1)}, []any{merge(0, 3), merge(1, 2)}, []any{merge(0, 1), merge(1, 3)}} {
		if got := dendrogramOf(fact, 3); got != nil {
			t.Errorf("%v became %v", fact, got)
		}
	}
}
