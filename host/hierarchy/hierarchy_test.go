package hierarchy_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/hierarchy/hierarchytest"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/score"
	"github.com/coterie/coterie/host/testenv"
	"github.com/coterie/coterie/plugins"
)

const (
	defaults = "hierarchy: {}"
	// distinct has four subgraphs of two motifs, whose blocks stand far above the noise.
	distinct = `sizes: [240, 200, 220, 180], pattern: [1, 2, 1, 2], library: [
  {blocks: [[0.7, 0.15], [0.15, 0.5]], shares: [0.6, 0.4]},
  {blocks: [[0.9, 0.1, 0.1], [0.1, 0.7, 0.1], [0.1, 0.1, 0.5]], shares: [0.3, 0.3, 0.4]}]`
)

func run(t *testing.T, seed int, lines ...string) *result.Result {
	t.Helper()
	return hierarchytest.Run(t, launch.Local(plugins.Builtin()), seed, lines...)
}

func nested(parameters string) string { return hierarchytest.Model("hierarchical-sbm", parameters) }

func mustRecover(t *testing.T, r *result.Result, level int) {
	t.Helper()
	if communities, motifs := hierarchytest.Recovered(r, level); !communities || !motifs {
		t.Errorf("level %d: right communities %v, right motifs %v: %s", level, communities, motifs, r.Answer)
	}
}

func mustFindBlocks(t *testing.T, r *result.Result, level int) {
	t.Helper()
	found, _ := hierarchytest.Level(r, level)
	truth, _ := hierarchytest.Truth(r, level)
	if ari := score.ARI(found, truth); ari < 0.99 {
		t.Errorf("level %d has ARI %.3f and sizes %v", level, ari, found.Sizes())
	}
}

func stops(r *result.Result) map[result.Stop]int {
	counts := map[result.Stop]int{}
	r.Tree.Root.Walk(func(s *result.Subgraph, _ int) {
		if s.Split == nil {
			counts[s.Stop]++
		}
	})
	return counts
}

func TestPaperSimulationToldNothing(t *testing.T) {
	for seed := range 2 {
		r := run(t, seed, nested(""), "hierarchy: {depth: 2}")
		mustRecover(t, r, 1)
		if motifs := r.Columns[1].Labels; score.ARI(motifs, r.Truth[1].Labels) != 1 || r.Motifs != 3 {
			t.Errorf("the motif column has sizes %v, and the summary %d motifs", motifs.Sizes(), r.Motifs)
		}
		root := r.Tree.Root
		if len(r.S.Values) != 64 || len(root.Adjusted) != 8 || len(root.Dendrogram) != 7 {
			t.Errorf("%d entries of S, %d rows of p-values, %d merges", len(r.S.Values), len(root.Adjusted), len(root.Dendrogram))
		}
	}
}

func TestPaperAlgorithmToldAll(t *testing.T) {
	r := run(t, 3, nested(""), "k: 8", "pipeline: [{use: ase, with: {dim: 8}}, sphere, angle]",
		"hierarchy: {depth: 1, embed: {with: {dim: 3}}, compare: {with: {resamples: 0}}, motifs: {with: {k: 3}}}")
	mustRecover(t, r, 1)
	if stops(r)[result.TooDeep] != 8 || r.Tree.Root.PValues != nil || r.Tree.Root.Dim != 3 {
		t.Errorf("stops %v, p-values %v, dimension %d", stops(r), r.Tree.Root.PValues, r.Tree.Root.Dim)
	}
}

// The widest gap in this spectrum lies between the large subgraphs and the small.
func TestSmallSubgraphsBesideLargeOnes(t *testing.T) {
	mustRecover(t, run(t, 1, nested("sizes: [600, 100], subgraphs: 6, pattern: [1], between: 0.03"), "hierarchy: {depth: 1}"), 1)
}

func TestMoreCommunitiesThanTheEmbeddingLooksAt(t *testing.T) {
	model := hierarchytest.Model("sbm", "n: 3000, k: 60, degree: 16, mixing: 0.2")
	r := run(t, 1, model, "hierarchy: {max_compared: 5}")
	if r.Communities != 60 || r.ARI < 0.99 || r.Steps[1].Use != "blockmodel" {
		t.Errorf("ARI %v by %s: %s", r.ARI, r.Steps[1].Use, r.Answer)
	}
	if r = run(t, 1, model, "hierarchy: {max_compared: 5, fallback: []}"); r.Communities > 24 {
		t.Errorf("without the fallback: %s", r.Answer)
	}
}

// writeEdges saves one edge on each line, and gives the data of a manifest.
func writeEdges(t *testing.T, name string, count int, edge func() []any) string {
	t.Helper()
	var text []byte
	for range count {
		text = fmt.Appendln(text, edge()...)
	}
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, text, 0o666); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("data: {files: [%q]}", path)
}

func TestCommunitiesTooSparseForTheEmbedding(t *testing.T) {
	const cliques, size = 12, 4
	var edges [][]any
	for first := 0; first < cliques*size; first += size {
		edges = append(edges, []any{first, (first + size + 1) % (cliques * size)})
		for i := range size {
			for j := range i {
				edges = append(edges, []any{first + i, first + j})
			}
		}
	}
	ring := writeEdges(t, "ring.edges", len(edges), func() (edge []any) {
		edge, edges = edges[0], edges[1:]
		return edge
	})
	if r := run(t, 1, ring, "hierarchy: {}"); r.Communities != cliques || r.Motifs != 1 {
		t.Errorf("on a ring of %d cliques: %s", cliques, r.Answer)
	}
	if r := run(t, 1, ring, "hierarchy: {fallback: []}"); r.Communities != 1 {
		t.Errorf("without the fallback: %s", r.Answer)
	}
}

func TestFactionsOfASignedNetwork(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, factions := range []int{2, 3} {
		r := run(t, 1, writeEdges(t, "signed.edges", 12000, func() []any {
			a, b := rng.IntN(900), rng.IntN(900)
			return []any{a, b, map[bool]float64{true: 0.5, false: -0.5}[a%factions == b%factions != (rng.IntN(20) == 0)]}
		}), defaults)
		if sizes := r.Labels.Sizes(); len(sizes) != factions || sizes[0] > 900/factions+5 {
			t.Errorf("%d factions gave %v", factions, sizes)
		}
	}
}

func TestAFewLargeHyperedgesMakeNoMotifs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	sizes := rand.NewZipf(rng, 2.3, 1, 150)
	r := run(t, 1, writeEdges(t, "papers.hyperedges", 20000, func() (edge []any) {
		for home, left := rng.IntN(8), 2+sizes.Uint64(); left > 0; left-- {
			edge = append(edge, 8*rng.IntN(500)+(home+rng.IntN(8)*(rng.IntN(10)/9))%8)
		}
		return edge
	}), defaults)
	if r.Communities != 8 || r.Motifs != 1 {
		t.Error(r.Answer)
	}
}

func TestComponentsAreTheTopLevel(t *testing.T) {
	r := run(t, 1, hierarchytest.Model("sbm", "n: 3000, k: 300, within: 0.9, between: 0"), "hierarchy: {max_compared: 4}")
	if r.ARI != 1 || r.Levels != 1 {
		t.Errorf("ARI %v: %s", r.ARI, r.Answer)
	}
}

// runEdges runs a hierarchy on the lines of an edge list.
func runEdges(t *testing.T, edges []string, lines ...string) *result.Result {
	t.Helper()
	return runLines(t, "network.edges", edges, lines...)
}

func runLines(t *testing.T, name string, edges []string, lines ...string) *result.Result {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(strings.Join(edges, "\n")), 0o666); err != nil {
		t.Fatal(err)
	}
	return run(t, 1, append(lines, fmt.Sprintf("data: {files: [%q]}", path))...)
}

// nestedPlanted draws communities of one size. Each is in the group that its place in the list gives.
func nestedPlanted(seed uint64, size int, groups []int, within, inGroup, across float64) (lines []string) {
	random := rand.New(rand.NewPCG(seed, 3))
	for i := range size * len(groups) {
		for j := range i {
			p := across
			if i/size == j/size {
				p = within
			} else if groups[i/size] == groups[j/size] {
				p = inGroup
			}
			if random.Float64() < p {
				lines = append(lines, fmt.Sprint(i, j))
			}
		}
	}
	return lines
}

// The widest gap follows all nine communities, and the groups show only in a few edges between each two.
func TestFaintGroupsOfClearCommunitiesAreTheTopLevel(t *testing.T) {
	groups := []int{0, 0, 0, 0, 1, 1, 1, 2, 2}
	for seed := range uint64(3) {
		if r := runEdges(t, nestedPlanted(seed, 60, groups, 0.3, 0.008, 0.002), "hierarchy: {depth: 1}"); !slices.Equal(r.Sizes, []int{240, 180, 120}) {
			t.Errorf("seed %d: groups of sizes %v", seed, r.Sizes)
		}
		if r := runEdges(t, nestedPlanted(seed, 60, groups, 0.3, 0.004, 0.004), "hierarchy: {depth: 1}"); r.Communities != 9 {
			t.Errorf("seed %d, with no groups: sizes %v", seed, r.Sizes)
		}
	}
}

func TestSparseGroupsAreSplitUnderTheNoiseEdge(t *testing.T) {
	r := runEdges(t, nestedPlanted(1, 200, []int{0, 0, 0, 1, 1, 1}, 0.027, 0.0055, 0.0003), "hierarchy: {depth: 2}")
	if r.Communities != 2 || r.Leaves != 6 {
		t.Error(r.Answer)
	}
}

func TestThePatchesOfAMeshStayWhole(t *testing.T) {
	const side = 100
	var lines []string
	for node := range side * (side - 1) {
		lines = append(lines, fmt.Sprint(node, node+side), fmt.Sprint(node%side*side+node/side, node%side*side+node/side+1))
	}
	if r := runEdges(t, lines, "hierarchy: {min_size: 50, max_compared: 4}"); r.Communities <= 100 || r.Levels != 1 {
		t.Error(r.Answer)
	}
}

func TestACrowdOfCommunitiesIsGroupedDespiteUnevenLinks(t *testing.T) {
	const communities, groups, size = 60, 3, 20
	random := rand.New(rand.NewPCG(1, 4))
	var lines []string
	for c := range communities {
		for d := range c + 1 {
			p := 0.001 * math.Exp(1.5*random.NormFloat64())
			if c == d {
				p = 0.7
			} else if c%groups == d%groups {
				p *= 10
			}
			for pair := range size * size {
				if i, j := c*size+pair/size, d*size+pair%size; i > j && random.Float64() < p {
					lines = append(lines, fmt.Sprint(i, j))
				}
			}
		}
	}
	if r := runEdges(t, lines, "hierarchy: {depth: 1}"); r.Communities < 2 || r.Communities > 2*groups {
		t.Error(r.Answer)
	}
}

func TestAMemberOfAMotifMayHaveFewerBlocksThanTheLargest(t *testing.T) {
	lines := nestedPlanted(1, 200, []int{0, 0, 0, 0, 1, 1}, 0.06, 0.005, 0.0002)
	if r := runEdges(t, lines, "k: 2", "hierarchy: {depth: 2, motifs: {use: linkage, with: {k: 1}}}"); r.Motifs != 1 || r.Leaves != 6 {
		t.Error(r.Answer)
	}
}

func TestModulesOfABipartiteNetworkComeBeforeItsSides(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lines []string
	for person := range 300 {
		for event := range 150 {
			if random.Float64() < 0.03 || person%3 == event%3 && random.Float64() < 0.12 {
				lines = append(lines, fmt.Sprintf("p%d e%d", person, event))
			}
		}
	}
	if r := runEdges(t, lines, "hierarchy: {depth: 1}"); r.Communities != 3 || r.Sizes[2] < 140 {
		t.Error(r.Answer, r.Sizes)
	}
}

func TestEqualLinksMakeOneLevel(t *testing.T) {
	model := hierarchytest.Model("sbm", "sizes: [60, 40, 30, 30, 25, 25, 20, 20, 15, 15, 15, 15], within: 0.6, between: 0.03")
	for seed := range 3 {
		if r := run(t, seed, model, defaults); r.Communities != 12 || r.ARI < 0.98 {
			t.Errorf("seed %d: ARI %v. %s", seed, r.ARI, r.Answer)
		}
	}
}

func TestARingOfSmallCavesIsOneLevel(t *testing.T) {
	var lines []string
	for i := range 72 {
		for j := i / 6 * 6; j < i; j++ {
			if i%6 == 1 { // One edge of each cave leads to the one before.
				lines = append(lines, fmt.Sprint(j, (j+71)%72))
			} else {
				lines = append(lines, fmt.Sprint(j, i))
			}
		}
	}
	if r := runEdges(t, lines, defaults); r.Communities != 12 {
		t.Error(r.Answer)
	}
}

func TestStrongAndWeakNodesAreNoLevel(t *testing.T) {
	for _, k := range []int{1, 5} {
		random, strengths := rand.New(rand.NewPCG(1, 2)), make([]float64, 200)
		var lines []string
		for i := range strengths {
			strengths[i] = math.Exp(1.5 * random.NormFloat64())
			for j := range i {
				rate := 3 * strengths[i] * strengths[j] * float64(4-3*min(1, (i-j)%k))
				lines = append(lines, fmt.Sprint(j, i, distuv.Poisson{Lambda: rate, Src: random}.Rand()))
			}
		}
		if r := runEdges(t, lines, defaults); r.Communities != k {
			t.Errorf("%d planted: %s", k, r.Answer)
		}
	}
}

func TestModulesOfCorrelationsAreOneLevel(t *testing.T) {
	for k, loading := range map[int]float64{1: 0, 3: 1, 7: 0.7, 20: 2} {
		random, series := rand.New(rand.NewPCG(1, 2)), make([][]float64, 210+k)
		var lines []string
		for i := range series {
			series[i] = make([]float64, 150)
			for step := range series[i] {
				series[i][step] = random.NormFloat64()
			}
			if i >= k { // The first k are the modules' own.
				floats.AddScaled(series[i], loading, series[i%k])
			}
			for j := k; j < i; j++ {
				lines = append(lines, fmt.Sprint(j, i, stat.Correlation(series[i], series[j], nil)))
			}
		}
		if r := runEdges(t, lines, defaults); r.Communities != k || r.Leaves != k {
			t.Errorf("%d planted: %s", k, r.Answer)
		}
	}
}

func TestHubsMakeNoCommunities(t *testing.T) {
	random, strengths := rand.New(rand.NewPCG(1, 2)), make([]float64, 100)
	for node := range strengths {
		strengths[node] = math.Pow(float64(1+node), -1.3)
	}
	edges := map[string]bool{}
	for range 1500 {
		urn, edge := sampleuv.NewWeighted(strengths, random), make([]int, 4)
		for i := range edge {
			edge[i], _ = urn.Take()
		}
		slices.Sort(edge)
		edges[strings.Trim(fmt.Sprint(edge), "[]")] = true
	}
	if r := runLines(t, "hubs.hyperedges", slices.Collect(maps.Keys(edges)), defaults); r.Communities != 1 {
		t.Error(r.Answer)
	}
}

func TestFacesMakeNoCommunities(t *testing.T) {
	random, edges := rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for range 1200 {
		e := slices.Sorted(slices.Values(random.Perm(250)[:3]))
		edges[fmt.Sprint(e[0], e[1], e[2])], edges[fmt.Sprint(e[0], e[1])], edges[fmt.Sprint(e[0], e[2])], edges[fmt.Sprint(e[1], e[2])] = true, true, true, true
	}
	if r := runLines(t, "complex.hyperedges", slices.Collect(maps.Keys(edges)), defaults); r.Communities != 1 {
		t.Error(r.Answer)
	}
}

func TestRandomCliquesMakeNoCommunities(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var pairs []string
	for range 200 {
		members := random.Perm(500)[:10]
		for i, node := range members {
			for _, other := range members[:i] {
				pairs = append(pairs, fmt.Sprint(min(node, other), max(node, other)))
			}
		}
	}
	if r := runLines(t, "cliques.edges", pairs, defaults); r.Communities != 1 {
		t.Error(r.Answer)
	}
}

func TestMuchDebrisIsNoLevel(t *testing.T) {
	var lines []string
	for i := range 90 {
		for j := range i {
			if i%3 == j%3 || i == j+1 {
				lines = append(lines, fmt.Sprint(i, j))
			}
		}
		lines = append(lines, fmt.Sprint(1000+i, 2000+i))
	}
	if r := runEdges(t, lines, defaults); !slices.Equal(r.Sizes, []int{30, 30, 30}) {
		t.Errorf("communities of sizes %v", r.Sizes)
	}
}

func TestAGivenCountIsNotSpentOnDebris(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var lines []string
	for i := range 150 {
		for j := range i {
			if i%3 == j%3 || random.Float64() < 0.8 {
				lines = append(lines, fmt.Sprint(i, j))
			}
		}
		lines = append(lines, fmt.Sprint(1000+i/4, 2000+i/4))
	}
	if r := runEdges(t, slices.Compact(slices.Sorted(slices.Values(lines))), defaults, "k: 3"); !slices.Equal(r.Sizes, []int{50, 50, 50}) {
		t.Errorf("communities of sizes %v", r.Sizes)
	}
}

func TestRandomGraphIsOneCommunity(t *testing.T) {
	for _, degree := range []int{8, 60} {
		r := run(t, degree, hierarchytest.Model("sbm", fmt.Sprint("k: 1, n: 1000, degree: ", degree)), defaults)
		if r.Communities != 1 || r.Motifs != 1 || stops(r)[result.NoStructure] != 1 {
			t.Errorf("degree %d: %s", degree, r.Answer)
		}
	}
}

func TestMotifsGetTheirBlocks(t *testing.T) {
	r := run(t, 1, nested(distinct), defaults)
	mustRecover(t, r, 1)
	mustFindBlocks(t, r, 2)
	for number, want := range []struct{ diagonal, shares []float64 }{
		{[]float64{0.7, 0.5}, []float64{0.6, 0.4}}, {[]float64{0.9, 0.7, 0.5}, []float64{0.3, 0.3, 0.4}},
	} {
		motif := r.Tree.Root.Motifs[number]
		for b, density := range want.diagonal {
			at := -1
			for i := range motif.Blocks {
				if math.Abs(motif.Blocks[i][i]-density) < 0.03 && math.Abs(motif.Shares[i]-want.shares[b]) < 0.06 {
					at = i
				}
			}
			if at < 0 {
				t.Fatalf("motif %d has blocks %.2f and shares %.2f; want %v", number, motif.Blocks, motif.Shares, want)
			}
			for _, member := range motif.Members {
				if own := r.Tree.Root.Children[member].Blocks[at][at]; math.Abs(own-density) > 0.05 {
					t.Errorf("child %d of community %d has density %.2f, but %v in its motif", at, member, own, density)
				}
			}
		}
	}
}

func TestThreeLevels(t *testing.T) {
	r := run(t, 1, nested(`sizes: [720, 540, 600], pattern: [3, 4, 3], between: 0.005, library: [
  {blocks: [[0.9, 0.3], [0.3, 0.9]], shares: [0.5, 0.5]}, {blocks: [[0.95, 0.2], [0.2, 0.6]], shares: [0.4, 0.6]},
  {between: 0.04, parts: [1, 1, 2]}, {between: 0.04, parts: [2, 2]}]`), defaults)
	mustRecover(t, r, 1)
	mustRecover(t, r, 2)
	mustFindBlocks(t, r, 3)
	if r.Levels != 3 || r.Leaves != 16 {
		t.Error(r.Answer)
	}
}

func TestStopsBySize(t *testing.T) {
	got := stops(run(t, 1, nested(distinct), "hierarchy: {min_size: 210}"))
	if got[result.TooSmall] != 6 || len(got) != 1 {
		t.Errorf("stops %v; want two communities and the four halves of the others too small", got)
	}
}

func TestRelaxationSplitsUntilNoStructure(t *testing.T) {
	r := run(t, 1, nested("sizes: [200, 200], pattern: [1], library: [{blocks: [[0.6, 0.15], [0.15, 0.6]], shares: [0.5, 0.5]}]"),
		"pipeline: [burer-monteiro, sign]", "hierarchy: {min_size: 10}")
	mustRecover(t, r, 1)
	if got := stops(r); got[result.NoStructure] != 4 || r.Leaves != 4 {
		t.Errorf("stops %v; want four blocks with no structure", got)
	}
}

func TestDirectedNetworkHasMotifs(t *testing.T) {
	r := run(t, 2, nested("directed: true, "+distinct), defaults)
	mustRecover(t, r, 1)
	mustFindBlocks(t, r, 2)
}

func TestWeightsThatSayNothingChangeNoTree(t *testing.T) {
	t.Chdir(t.TempDir())
	plain := run(t, 3, nested(distinct), defaults)
	rng := rand.New(rand.NewPCG(1, 1))
	strengths := make([]float64, plain.Nodes)
	for node := range strengths {
		strengths[node] = math.Exp(0.3 * rng.NormFloat64())
	}
	for name, weight := range map[string]func(a, b int32) float64{
		"heavy":    func(_, _ int32) float64 { return math.Exp(3 * rng.NormFloat64()) },
		"products": func(a, b int32) float64 { return strengths[a] * strengths[b] },
	} {
		var text []byte
		for edge := range slices.Chunk(plain.Data.Network.Layers[0].Members, 2) {
			text = fmt.Appendln(text, edge[0], edge[1], weight(edge[0], edge[1]))
		}
		if err := os.WriteFile(name+".edges", text, 0o666); err != nil {
			t.Fatal(err)
		}
		r := run(t, 3, "data: {files: ["+name+".edges]}", defaults)
		if r.Motifs != plain.Motifs || score.ARI(r.Columns[0].Labels, plain.Columns[0].Labels) < 0.99 {
			t.Errorf("%s: %s Without weights: %s", name, r.Answer, plain.Answer)
		}
	}
}

func TestHypergraphHasMotifs(t *testing.T) {
	r := run(t, 1, hierarchytest.Model("hypergraph-sbm", "n: 400, d: 3, alpha: [40, 2], layers: 2"), defaults)
	if r.ARI != 1 || r.Motifs != 1 || r.Levels != 1 {
		t.Errorf("ARI %v: %s", r.ARI, r.Answer)
	}
}

func TestSameTreeAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	// The many small communities of the second are split side by side.
	for model, settings := range map[string]string{
		nested(distinct): defaults,
		hierarchytest.Model("sbm", "n: 9000, k: 150, degree: 16, mixing: 0.1"): "hierarchy: {min_size: 30, max_compared: 4, structure: [], below: [{use: louvain}]}",
	} {
		var answers []string
		for _, threads := range []int{1, 3} {
			runtime.GOMAXPROCS(threads)
			r := run(t, 4, model, settings)
			text, err := json.Marshal([]any{r.Tree, r.Columns, r.Notes})
			if err != nil || r.Levels < 2 {
				t.Fatal(err, r.Answer)
			}
			answers = append(answers, string(text))
		}
		if answers[0] != answers[1] {
			t.Errorf("%s: the answers differ", model)
		}
	}
}

// mustBeWhole checks that the tree and the paths give one account of every node.
func mustBeWhole(t *testing.T, r *result.Result) {
	t.Helper()
	paths := r.Columns[0]
	ending := map[string]int{}
	for node, path := range paths.Labels {
		name := ""
		if path != network.Unassigned {
			name = paths.Classes[path]
		}
		if top, _, _ := strings.Cut(name, "/"); r.Labels[node] != network.Unassigned && top != fmt.Sprint(r.Labels[node]) {
			t.Fatalf("node %d of community %d has path %q", node, r.Labels[node], name)
		}
		ending[name]++
	}
	r.Tree.Root.Walk(func(s *result.Subgraph, _ int) {
		want := s.Nodes
		if s.Split != nil {
			want = s.Unassigned
		}
		if ending[s.Path] != want || (s.Split == nil) != (s.Stop != "") || s.Nodes == 0 {
			t.Errorf("%q: %d of %d paths end here, want %d; stop %q", s.Path, ending[s.Path], s.Nodes, want, s.Stop)
		}
	})
	if _, err := json.Marshal(r.Tree); err != nil {
		t.Error(err)
	}
}

func TestOddShapes(t *testing.T) {
	edges := func(count int, edge func(i int) string) (lines []string) {
		for i := range count {
			lines = append(lines, edge(i))
		}
		return lines
	}
	for name, lines := range map[string][]string{
		"one edge":   {"a b"},
		"triangle":   {"a b", "b c", "c a"},
		"path":       edges(400, func(i int) string { return fmt.Sprint(i, i+1) }),
		"star":       edges(300, func(i int) string { return fmt.Sprint(0, i+1) }),
		"components": edges(1500, func(i int) string { return fmt.Sprint(i, i/3*3+(i+1)%3) }),
		"grid": edges(760, func(i int) string {
			return fmt.Sprint([]int{i/2/19*20 + i/2%19, i / 2}[i%2], []int{i/2/19*20 + i/2%19 + 1, i/2 + 20}[i%2])
		}),
		"weights": edges(900, func(i int) string { return fmt.Sprint(i%150, (i*i+7*i/150)%151, math.Pow(10, float64(i%13-6))) }),
	} {
		t.Run(name, func(t *testing.T) {
			for _, k := range []string{"k: auto", "k: 2"} {
				mustBeWhole(t, runEdges(t, lines, k, "hierarchy: {min_size: 2, depth: 3, max_compared: 6}"))
			}
		})
	}
}

func TestOnlyTheLargestAreCompared(t *testing.T) {
	r := run(t, 1, nested(distinct), "hierarchy: {max_compared: 3}")
	root := r.Tree.Root
	if last := root.Children[3]; !slices.Equal(root.Compared, []int{0, 1, 2}) || last.Motif != result.NoMotif || last.Split == nil {
		t.Errorf("compared %v; the smallest has motif %d and stop %q", root.Compared, last.Motif, last.Stop)
	}
	if !slices.ContainsFunc(r.Notes, func(note string) bool { return strings.Contains(note, "max_compared") }) {
		t.Errorf("no note says so: %q", r.Notes)
	}
}

func TestRefusalBelowTheTopLeavesALeaf(t *testing.T) {
	picky := framework.NewPartitioner("picky", "", func(context.Context, framework.PartitionInput, framework.NoParams) (framework.Labels, error) {
		return nil, framework.Refuse("not this one")
	})
	r := hierarchytest.Run(t, launch.Local(append(plugins.Builtin(), picky)), 1, nested(distinct), "hierarchy: {below: [picky]}")
	if mustRecover(t, r, 1); stops(r)[result.Refused] != 4 || !strings.Contains(strings.Join(r.Notes, ""), "not this one") {
		t.Errorf("stops %v, notes %q", stops(r), r.Notes)
	}
}

func TestMedullaOnDefaults(t *testing.T) {
	r := run(t, 0, fmt.Sprintf("data: {files: [%q]}", testenv.Public(t, "medulla/bn-fly-drosophila_medulla_1.edges")), defaults)
	if mustBeWhole(t, r); r.Communities < 2 || len(r.S.Names) < 2 || slices.Max(r.S.Values) <= 0 {
		t.Errorf("%s S is %v", r.Answer, r.S.Values)
	}
}

func TestMushroomBodyCellTypes(t *testing.T) {
	data := fmt.Sprintf("data: {files: [%q], truth: [%q], weights: binary}",
		testenv.Public(t, "mushroom-body/right_adjacency.csv"), testenv.Public(t, "mushroom-body/right_cell_labels.csv"))
	for k, least := range map[string]float64{"4": 0.65, "auto": 0.5} {
		var scores []float64
		for seed := range 5 {
			scores = append(scores, run(t, seed, data, "k: "+k, "pipeline: [{use: ase, with: {dim: 3}}, gmm]").ARI)
		}
		if slices.Sort(scores); scores[2] < least {
			t.Errorf("k = %s: ARIs %.2f have a median below %v", k, scores, least)
		}
		t.Logf("k = %s: ARIs %.2f", k, scores)
	}
}
