package refine

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/score"
)

func TestSearchFindsWhatWasPlanted(t *testing.T) {
	var faint []sample
	for layer := range 30 {
		lean := 0.35 * float64(1-layer%2*2)
		faint = append(faint, matrix(uint64(layer), 300, 2, func(r *rand.Rand, same float64) float64 { return flip(r, 0.01*(1+lean*(2*same-1))) }))
	}
	eight := planted(t, 5, 800, 8, 16, 0.2)
	events := joined(25, 600, 3, func(i, j int) float64 { return oneIf(i < 200 != (j < 200)) * (0.02 + 0.1*oneIf(i%3 == j%3)) })
	survey := joined(27, 900, 2, func(i, j int) float64 { return oneIf(min(i, j) < 100) * (0.015 + 0.075*oneIf(i%2 == j%2)) })
	for name, c := range map[string]struct {
		sample
		sign int
		ari  float64
	}{
		"two triangles":                {cliques(2, 3, true), 1, 1},
		"a ring of cliques":            {cliques(300, 5, true), 1, 1},
		"2,000 components":             {cliques(2000, 3, false), 1, 1},
		"200 communities":              {planted(t, 1, 6000, 200, 14, 0.3), 1, 0.98},
		"near the threshold":           {planted(t, 2, 3000, 2, 6, 0.22), 1, 0.25},
		"one large, 20 small":          {blocks(t, 3, 0.5, 0.005, append(slices.Repeat([]int{20}, 20), 400)...), 1, 0.98},
		"bipartite, with hubs":         {blocks(t, 4, 0, 0.2, 500, 50), -1, 1},
		"people and events":            {events, 1, 0.95},
		"those asked, those named":     {survey, 1, 0.8},
		"three hubs, and all the rest": {blocks(t, 4, 0, 1, 100, 3), -1, 1},
		"a layer for each":             {activeInTurn(), 1, 0.95},
		"an edge size for each":        {sizedByHome(), 1, 0.95},
		"unequal parts":                {blocks(t, 6, 0.01, 0.085, 220, 160, 100, 70, 50), -1, 0.9},
		"hubs that avoid hubs":         {blockMatrix(t, 4, []int{600, 22}, [][]float64{{.023, .42}, {.42, .04}}), -1, 1},
		"four parts":                   {planted(t, 5, 400, 4, 30, 1), -1, 0.99},
		"hyperedges that mix":          {paper(t, 6, 1000, []float64{7.3, 18.8, 18.8}), -1, 0.85},
		"layers that cancel":           {paper(t, 7, 500, []float64{18.8, 9.4, 4.7}, []float64{4.7, 9.4, 18.8}), 0, 0.99},
		"30 faint layers":              {stacked(faint...), 0, 0.95},
		"one layer, ten times":         {stacked(slices.Repeat([]sample{eight}, 10)...), 1, 0.99},
		"edges of 2 to 100":            {homes(8, 400, 4, 700, 2, 100, 0.5), 1, 0.95},
		"faint, in large edges":        {homes(22, 1000, 4, 260, 13, 13, 0.66), 1, 0.45},
		"faint, in edges of 2 to 14":   {homes(23, 999, 3, 650, 2, 14, 0.62), 1, 0.4},
		"cliques of 5":                 {homes(24, 1000, 4, 1000, 5, 5, 0.65).projected(), 1, 0.45},
		"one edge of all":              {stacked(eight, homes(9, 800, 1, 1, 800, 800, 0)), 1, 0.99},
		"correlations":                 {matrix(10, 150, 3, func(r *rand.Rand, same float64) float64 { return r.NormFloat64() + same }), 1, 0.99},
		"a large offset":               {matrix(11, 150, 3, func(r *rand.Rand, same float64) float64 { return r.NormFloat64() + same + 20 }), 1, 0.99},
		"a narrow band":                {matrix(11, 150, 3, func(r *rand.Rand, same float64) float64 { return r.NormFloat64() + same + 200 }), 1, 0.99},
		"20 tight modules":             {series(16, 200, 20, 200, 2, 0), 1, 0.99},
		"a common signal":              {series(17, 200, 4, 200, 0.35, 0.5), 1, 0.95},
		"with all faces":               {homes(18, 300, 3, 900, 3, 5, 0.8).closed(), 1, 0.95},
		"15 small sets of counts":      {matrix(19, 180, 15, func(r *rand.Rand, same float64) float64 { return distuv.Poisson{Lambda: 2 + 4*same, Src: r}.Rand() }), 1, 0.98},
		"8 small sets of distances":    {matrix(20, 40, 8, func(r *rand.Rand, same float64) float64 { return 1 + r.Float64()/10 - 0.7*same }), -1, 1},
		"a table of nine":              {matrix(21, 9, 3, func(r *rand.Rand, same float64) float64 { return r.NormFloat64()/10 + 0.7*same }), 1, 1},
		"distances":                    {matrix(12, 150, 3, func(r *rand.Rand, same float64) float64 { return r.Float64() + 1 - same }), -1, 0.99},
		"only enemies":                 {matrix(13, 300, 3, func(r *rand.Rand, same float64) float64 { return -flip(r, 0.1*(1-same)) }), 1, 0.99},
		"counts that saturate":         {counts(15, 200, 5, 1.5), 1, 0.99},
		"weights alone tell":           {matrix(14, 300, 4, func(r *rand.Rand, same float64) float64 { return flip(r, 0.15) * (1 + 9*same) }), 1, 0.99},
		"only heavy edges tell":        {matrix(26, 800, 5, func(r *rand.Rand, same float64) float64 { return flip(r, 0.07) * math.Exp(same+r.NormFloat64()/2) }), 1, 0.95},
		"weights are noise":            {eight.weighted(func(r *rand.Rand, _ []int32) float64 { return math.Pow(10, 12*r.Float64()) }), 1, 0.99},
		"a scale for each":             {eight.weighted(func(_ *rand.Rand, e []int32) float64 { return math.Pow(50, float64(eight.truth[e[0]])) }), 1, 0.99},
	} {
		k := len(c.truth.Sizes())
		for _, given := range []int{0, k} {
			got := search(t, Search{K: given}, c.Network)
			if ari := score.ARI(got.Labels, c.truth); ari < c.ari || got.K != k || got.Sign == -c.sign {
				t.Errorf("%s, K = %d: ARI %v with k = %d and sign %d", name, given, ari, got.K, got.Sign)
			}
		}
	}
}

// activeInTurn has four layers. In each, just one community is denser than the rest.
func activeInTurn() sample {
	layers := make([]sample, 4)
	for c := range layers {
		layers[c] = joined(uint64(c), 600, 4, func(i, j int) float64 { return 0.005 + 0.08*oneIf(i%4 == c && j%4 == c) })
	}
	return stacked(layers...)
}

// sizedByHome has three communities, whose edges have 2, 4 and 8 nodes.
func sizedByHome() sample {
	random := randomOf(1)
	var edges [][]int32
	for home, size := range []int{2, 4, 8} {
		for range 2000 / size {
			edge := make([]int32, size)
			for i := range edge {
				if edge[i] = random.Int32N(600); random.Float64() < 0.85 {
					edge[i] += int32(home) - edge[i]%3
				}
			}
			edges = append(edges, edge)
		}
	}
	return sample{network.Hypergraph(600, edges, nil).Canonical(), dealt(600, 3)}
}

func TestAGivenCountAboveWhatShowsCutsNoGiant(t *testing.T) {
	sizes := []int{900, 30, 25, 20, 20}
	rates := make([][]float64, len(sizes))
	for r, size := range sizes {
		rates[r] = slices.Repeat([]float64{0.002}, len(sizes))
		rates[r][r] = 7 / float64(size)
	}
	s := blockMatrix(t, 1, sizes, rates)
	if got := search(t, Search{K: 6}, s.Network); got.K != 6 || score.ARI(got.Labels, s.truth) < 0.85 {
		t.Errorf("ARI %v with sizes %v", score.ARI(got.Labels, s.truth), got.Labels.Sizes())
	}
}

// The layer that avoids the communities shows them best, and no longer does without its hubs.
func TestHubsDoNotExplainLayersOfBothSigns(t *testing.T) {
	const nodes = 1000
	for seed := range uint64(3) {
		random, pulls, truth := randomOf(seed), make([]float64, nodes), make(network.Labels, nodes)
		for node := range pulls {
			pulls[node], truth[node] = math.Pow(random.Float64(), -0.4)*0.6, int32(oneIf(node%5 == 0))
		}
		layer := func(number uint64, within, between float64) sample {
			return joined(100+2*seed+number, nodes, 1, func(i, j int) float64 {
				return pulls[i] * pulls[j] * (between + (within-between)*oneIf(truth[i] == truth[j])) / nodes
			})
		}
		got := search(t, Search{}, stacked(layer(0, 12, 2.4), layer(1, 2.8, 14)).Network)
		if ari := score.ARI(got.Labels, truth); got.K != 2 || ari < 0.5 {
			t.Errorf("seed %d: ARI %v with k = %d", seed, ari, got.K)
		}
	}
}

func TestRefiningKeepsWhatOnlyTheSumOfLayersShows(t *testing.T) {
	s := activeInTurn()
	got, err := Refiner{}.Refine(t.Context(), s.Network, s.truth)
	if err != nil || score.ARI(got.Labels, s.truth) < 0.95 || got.Evidence <= 0 || slices.ContainsFunc(got.Weights, func(w Weight) bool { return w.Weight < 1 }) {
		t.Errorf("ARI %v, evidence %v, weights %v (%v)", score.ARI(got.Labels, s.truth), got.Evidence, got.Weights, err)
	}
}

func TestLayersThatLackSomeNodesMakeNoMoreCommunities(t *testing.T) {
	layers := make([]sample, 2)
	for l := range layers {
		present := func(node int) bool { return node/200 != l }
		layers[l] = joined(uint64(l), 600, 2, func(i, j int) float64 { return oneIf(present(i) && present(j)) * (0.005 + 0.05*oneIf(i%2 == j%2)) })
	}
	s := stacked(layers...)
	if got := search(t, Search{}, s.Network); got.K != 2 || score.ARI(got.Labels, s.truth) < 0.95 {
		t.Errorf("%d communities, with ARI %v", got.K, score.ARI(got.Labels, s.truth))
	}
}

func TestAGivenSignFindsTheSidesOfABipartiteNetwork(t *testing.T) {
	s := joined(1, 300, 3, func(i, j int) float64 { return oneIf(i < 100 != (j < 100)) * (0.03 + 0.2*oneIf(i%3 == j%3)) })
	if got := search(t, Search{Sign: -1}, s.Network); !slices.Equal(got.Labels.BySize().Sizes(), []int{200, 100}) {
		t.Errorf("communities of sizes %v", got.Labels.Sizes())
	}
}

func TestAGivenCountCutsNoLargeCommunity(t *testing.T) {
	rates := make([][]float64, 6)
	for r, within := range []float64{.13, .083, .087, .07, .17, .085} {
		rates[r] = slices.Repeat([]float64{.005}, 6)
		rates[r][r] = within
	}
	for seed := range uint64(16) {
		c := blockMatrix(t, seed, []int{67, 118, 43, 66, 32, 302}, rates)
		if ari := score.ARI(search(t, Search{K: 6}, c.Network).Labels, c.truth); ari < 0.9 {
			t.Errorf("seed %d: ARI %v", seed, ari)
		}
	}
}

func TestANearlyCompleteCommunityStaysWhole(t *testing.T) {
	for seed := range uint64(4) {
		c := blockMatrix(t, seed, []int{150, 15}, [][]float64{{.87, .001}, {.001, 1}})
		if got := search(t, Search{Seed: seed}, c.Network); score.ARI(got.Labels, c.truth) < 1 {
			t.Errorf("seed %d: k = %d", seed, got.K)
		}
	}
}

func TestLeavesHideNoFaintCommunitiesOfADenseCore(t *testing.T) {
	core := matrix(1, 150, 3, func(r *rand.Rand, same float64) float64 { return flip(r, 0.8+0.2*same) })
	ends := slices.Clone(core.Layers[0].Members)
	for leaf := range int32(75) {
		ends = append(ends, 2*leaf, 150+leaf)
	}
	for _, given := range []int{0, 3} {
		got := search(t, Search{K: given}, network.Graph(225, ends, nil).Canonical())
		if ari := score.ARI(got.Labels[:150], core.truth); ari < 1 || got.K != 3 {
			t.Errorf("K = %d: ARI %v with k = %d", given, ari, got.K)
		}
	}
}

func TestSearchFindsNothingInNoise(t *testing.T) {
	const trials = 8
	found := 0
	for name, draw := range map[string]func(seed uint64) sample{
		"sparse":                          func(seed uint64) sample { return planted(t, seed, 500, 1, 2, 0) },
		"small":                           func(seed uint64) sample { return planted(t, seed, 30, 1, 5, 0) },
		"dense":                           func(seed uint64) sample { return planted(t, seed, 100, 1, 60, 0) },
		"nearly complete":                 func(seed uint64) sample { return blocks(t, seed, 0.99, 0, 200) },
		"counts of strong and weak nodes": func(seed uint64) sample { return counts(seed, 120, 1, 0.5+float64(seed)/5) },
		"one layer, ten times": func(seed uint64) sample {
			return stacked(slices.Repeat([]sample{planted(t, seed, 200, 1, 8, 0)}, 10)...)
		},
		"power law":  func(seed uint64) sample { return powerLaw(seed, 800, 2.1) },
		"hyperedges": func(seed uint64) sample { return homes(seed, 150, 1, 400, 2, 20, 0) },
		"a dense core with leaves": func(seed uint64) sample {
			return blockMatrix(t, seed, []int{60, 20 + 20*int(seed)}, [][]float64{{.95, .015}, {.015, 0}})
		},
		"layers":                      func(seed uint64) sample { return stacked(powerLaw(seed, 300, 2.5), powerLaw(seed+99, 300, 2.5)) },
		"short random series":         func(seed uint64) sample { return series(seed, 100, 1, 40<<(seed%4), 0, float64(seed/4)) },
		"hyperedges with their faces": func(seed uint64) sample { return homes(seed, 150, 1, 250, 3, 5, 0).closed() },
		"large hyperedges":            func(seed uint64) sample { return homes(seed, 400, 1, 100, 11, 12<<(seed%4), 0) },
		"hyperedges that repeat": func(seed uint64) sample {
			return homes(seed, 600, 1, 120, 7, 20, 0).weighted(func(r *rand.Rand, _ []int32) float64 { return math.Ceil(2 * r.ExpFloat64()) })
		},
		"random cliques":       func(seed uint64) sample { return homes(seed, 400, 1, 400, 3, 3+int(seed), 0).projected() },
		"hyperedges with hubs": func(seed uint64) sample { return hubbed(seed, 100, 1000, 4, 1.5) },
		"a small table with a tail": func(seed uint64) sample {
			return matrix(seed, 10+2*int(seed), 1, func(r *rand.Rand, _ float64) float64 { return math.Exp(r.NormFloat64()) })
		},
		"Gaussian": func(seed uint64) sample {
			return matrix(seed, 80, 1, func(r *rand.Rand, _ float64) float64 { return r.NormFloat64() })
		},
	} {
		for seed := range uint64(trials) {
			if got := search(t, Search{Seed: seed}, draw(seed).Network); got.K != 1 {
				found++
				t.Logf("%s, seed %d: k = %d", name, seed, got.K)
			}
		}
	}
	if found > 2 {
		t.Errorf("%d false findings", found)
	}
}

// Documents are joined by any word that they share, but heavily only by those of their topic.
func TestWeightsOutrankAStrongerStructureOfTheEdgesAlone(t *testing.T) {
	graph := joined(1, 300, 2, func(i, j int) float64 { return 0.15 + 0.1*oneIf(i%2 == j%2) + 0.4*oneIf(i%10 < 5 == (j%10 < 5)) })
	c := graph.weighted(func(r *rand.Rand, e []int32) float64 {
		return r.ExpFloat64() * (1 + 1.2*oneIf(e[0]%2 == e[1]%2)) / (1 + 1.5*oneIf(e[0]%10 < 5 == (e[1]%10 < 5)))
	})
	if got := search(t, Search{K: 2}, c.Network); score.ARI(got.Labels, c.truth) < 0.9 {
		t.Errorf("ARI %v", score.ARI(got.Labels, c.truth))
	}
}

func TestCliquesWithRandomLinksStayCommunities(t *testing.T) {
	caves := cliques(60, 8, false)
	links := planted(t, 1, caves.Nodes, 1, 4, 0).Layers[0].Members
	n := network.Graph(caves.Nodes, slices.Concat(caves.Layers[0].Members, links), nil).Canonical()
	if got := search(t, Search{}, n); score.ARI(got.Labels, caves.truth) < 0.99 {
		t.Errorf("found %d communities, want 60", got.K)
	}
}

func TestSmallFaintCommunitiesAreNotAllMerged(t *testing.T) {
	c := planted(t, 3, 1200, 30, 4, 0.35)
	if got := search(t, Search{}, c.Network); score.ARI(got.Labels, c.truth) < 0.25 {
		t.Errorf("ARI %v with %d communities of 30", score.ARI(got.Labels, c.truth), got.K)
	}
}

// Its sub-cubes are communities too, which another seed may find. Many of its eigenvalues tie.
func TestAHypercubeHasTwoSides(t *testing.T) {
	var ends []int32
	for node := range int32(1 << 7) {
		for bit := int32(1); bit < 1<<7; bit *= 2 {
			if node&bit == 0 {
				ends = append(ends, node, node|bit)
			}
		}
	}
	if got := search(t, Search{}, network.Graph(1<<7, ends, nil).Canonical()); got.K != 2 || got.Sign != -1 {
		t.Errorf("k is %d with sign %d", got.K, got.Sign)
	}
}

func TestACoverHoldsEveryEdgeAndNoOther(t *testing.T) {
	for seed := range uint64(8) {
		given := homes(seed, 200, 1, 100+30*int(seed), 2, 7, 0).projected()
		cover := sample{Network: network.Hypergraph(given.Nodes, modelOf(given.Network).cover(), nil)}
		if !slices.Equal(cover.projected().Layers[0].Members, given.Layers[0].Members) || cover.Edges() > 140+40*int(seed) {
			t.Errorf("seed %d: %d cliques hold %d edges of %d", seed, cover.Edges(), cover.projected().Edges(), given.Edges())
		}
	}
}

func TestSmallComponentsTakeNoCommunityFromTheLarge(t *testing.T) {
	s := planted(t, 1, 400, 2, 14, 0.1)
	ends := append(slices.Clone(s.Layers[0].Members), 400, 401, 401, 402, 403, 404, 404, 405, 403, 405)
	n := network.Graph(407, ends, nil).Canonical()
	for k, want := range map[int]network.Labels{0: {-1, -1, -1, 2, 2, 2, -1}, 2: {-1, -1, -1, -1, -1, -1, -1}} {
		got := search(t, Search{K: k}, n).Labels.BySize()
		if score.ARI(got[:400], s.truth) < 0.99 || !slices.Equal(got[400:], want) {
			t.Errorf("K = %d: sizes %v, and %v outside the large component", k, got.Sizes(), got[400:])
		}
	}
}

func TestTheTrianglesOfOneHyperedgeDoNotCount(t *testing.T) {
	treelike := func(communities int) bool {
		n := homes(1, 30000, communities, 40000, 2, 4, 0.9).Network
		s := Search{}.searcher(t.Context(), modelOf(n))
		return s.flatten(s.priorBonds(1, -1)).treelike()
	}
	if !treelike(2) || treelike(1000) {
		t.Errorf("treelike: %v with large communities, and %v with small ones", treelike(2), treelike(1000))
	}
}

func TestAGivenSignIsKept(t *testing.T) {
	// Nodes link within their half, and across parity.
	s := matrix(1, 200, 2, func(r *rand.Rand, same float64) float64 { return flip(r, 0.4*(1-same)) })
	s = s.weighted(func(r *rand.Rand, e []int32) float64 { return flip(r, 1-0.9*float64(e[1]/100-e[0]/100)) })
	halves := append(make(network.Labels, 100), slices.Repeat(network.Labels{1}, 100)...)
	for sign, truth := range map[int]network.Labels{1: halves, -1: s.truth} {
		if got := search(t, Search{Sign: sign}, s.Canonical()); got.Sign != sign || score.ARI(got.Labels, truth) < 0.99 {
			t.Errorf("sign %d: got sign %d and sizes %v", sign, got.Sign, got.Labels.Sizes())
		}
	}
}

func TestAnySmallNetworkGetsTheCommunitiesAskedFor(t *testing.T) {
	random := randomOf(1)
	for trial := range 1500 {
		n := &network.Network{Nodes: random.IntN(16)}
		for range min(n.Nodes, random.IntN(4)) {
			edges, weights := make([][]int32, random.IntN(1<<random.IntN(7))), []float64(nil)
			for e := range edges {
				for range 2 + random.IntN(1+trial%3*trial%40) {
					edges[e] = append(edges[e], random.Int32N(int32(n.Nodes)))
				}
				if trial%2 == 0 {
					weights = append(weights, (random.Float64()-float64(trial%6)/4)*math.Pow(10, float64(trial%7)*80*(random.Float64()-0.5)))
				}
			}
			n.Layers = append(n.Layers, network.Hypergraph(n.Nodes, edges, weights).Layers...)
		}
		if trial%4 == 3 { // Tables: of one value, of a few, or over any range, and perhaps with directions.
			for i := range n.Layers {
				scale, values := math.Pow(10, float64(trial%7)*40*(random.Float64()-0.5)), 1+random.IntN(4)
				n.Layers[i] = matrix(random.Uint64(), max(1, n.Nodes-random.IntN(2)), 2, func(r *rand.Rand, same float64) float64 {
					return math.Pow(scale, r.Float64()) * (float64(r.IntN(values)-values/2) + same*float64(trial%3))
				}).Layers[0]
				n.Layers[i].Directed = n.Layers[i].Size == 2 && trial%8 == 3
			}
		}
		n = n.Canonical()
		linked := 0
		for _, isolated := range n.Isolated() {
			if !isolated {
				linked++
			}
		}
		s := Search{K: random.IntN(2) * random.IntN(n.Nodes+1), Sign: random.IntN(3) - 1}
		if trial%5 == 0 {
			s.Deadline = time.Unix(1, 0)
		}
		got := search(t, s, n)
		if s.K > 0 && got.K != min(s.K, linked) || got.K != len(got.Labels.BySize().Sizes()) {
			t.Fatalf("trial %d, %+v: k = %d in %v for %+v", trial, s, got.K, got.Labels, n)
		}
		again, err := Refiner{}.Refine(t.Context(), n, got.Labels)
		sum := got.Evidence + again.Evidence
		for _, w := range slices.Concat(got.Weights, again.Weights) {
			sum += w.Weight
		}
		if err != nil || again.K != got.K || sum-sum != 0 {
			t.Fatalf("trial %d: %+v refined to %+v, %v", trial, got, again, err)
		}
	}
}

func TestLargeNetworksAgreeAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	s := planted(t, 1, 120_000, 20, 18, 0.3)
	one := search(t, Search{}, s.Network)
	runtime.GOMAXPROCS(5)
	if five := search(t, Search{}, s.Network); !reflect.DeepEqual(one, five) {
		t.Errorf("evidence %v on one thread, and %v on five", one.Evidence, five.Evidence)
	}
	if ari := score.ARI(one.Labels, s.truth); one.K != 20 || ari < 0.99 {
		t.Errorf("ARI %v with k = %d", ari, one.K)
	}
}

func TestTheUnitOfWeightChangesNothing(t *testing.T) {
	s := planted(t, 1, 300, 3, 12, 0.2)
	var results []*Result
	for _, unit := range []float64{0x1p-900, 1, 0x1p900} {
		results = append(results, search(t, Search{}, s.weighted(func(r *rand.Rand, _ []int32) float64 { return unit * r.ExpFloat64() }).Network))
	}
	if results[0].K != 3 || !reflect.DeepEqual(results[0], results[1]) || !reflect.DeepEqual(results[0], results[2]) {
		t.Errorf("k = %d, evidence %v, %v and %v", results[0].K, results[0].Evidence, results[1].Evidence, results[2].Evidence)
	}
}

// Hundreds of a mesh's eigenvalues count, and finding them all takes twenty times as long as the rest of the search.
func TestAMeshGetsFewBetheVectors(t *testing.T) {
	const side = 100
	var ends []int32
	for node := range int32(side * side) {
		if node%side > 0 {
			ends = append(ends, node-1, node)
		}
		if node >= side {
			ends = append(ends, node-side, node)
		}
	}
	s := Search{}.searcher(t.Context(), modelOf(network.Graph(side*side, ends, nil).Canonical()))
	bonds, most := s.priorBonds(1, -1), 0
	s.consider("modularity", s.greedy(s.flatten(bonds), 1))
	s.Observe = func(_ string, k int, _ float64) { most = max(most, k) }
	if s.spectral(bonds, foreseen); most < 2 || most > manyCommunities+1 {
		t.Errorf("the Bethe Hessian's start has %d communities", most)
	}
}

// Their labels take most of the gain, but each eigenvector more would cost as much as the whole search.
func TestManySparseCommunitiesNeedNoEigenvectors(t *testing.T) {
	c := planted(t, 1, 6000, 100, 7, 0.45)
	got := search(t, Search{Observe: func(start string, _ int, _ float64) {
		if start == "Bethe Hessian" {
			t.Error("eigenvectors were tried")
		}
	}}, c.Network)
	if ari := score.ARI(got.Labels, c.truth); ari < 0.7 {
		t.Errorf("ARI %v with %d communities", ari, got.K)
	}
}
