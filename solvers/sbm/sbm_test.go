package sbm

import (
	"context"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/coterie/coterie/framework/network"
)

func TestThresholdsOfThePapersScenarios(t *testing.T) {
	for _, c := range []struct {
		alpha []float64
		want  Threshold
	}{
		{[]float64{18.8, 7.3, 7.3}, Threshold{4.3125, 0.277347, 0.334, 4}},
		{[]float64{7.3, 18.8, 18.8}, Threshold{-4.3125, 0.219434, 0.334, 5}},
		{[]float64{18.8, 9.4, 4.7}, Threshold{5.2875, 0.389610, 0.504, 3}},
		{[]float64{4.7, 9.4, 18.8}, Threshold{-5.2875, 0.545359, 0.706, 2}},
		// For graphs both informations are (sqrt(a) - sqrt(b))^2 / 2.
		{[]float64{9, 1}, Threshold{4, 2, 2, 1}},
		{[]float64{0, 3}, Threshold{-1.5, 1.5, 1.5, 1}},
	} {
		for _, copies := range []float64{1, 3} {
			got, err := ThresholdOf([]Rates{{2*len(c.alpha) - 2, c.alpha}}, int(copies))
			if err != nil || math.Abs(got.Xi/copies-c.want.Xi) > 1e-12 || math.Abs(got.Information/copies-c.want.Information) > 5e-7 ||
				math.Abs(got.Full/copies-c.want.Full) > 5e-4 || got.LayersNeeded != c.want.LayersNeeded {
				t.Errorf("%v layers of %v: got %+v (%v), want %+v each", copies, c.alpha, got, err, c.want)
			}
		}
	}
	got, _ := ThresholdOf([]Rates{{4, []float64{18.8, 9.4, 4.7}}, {4, []float64{4.7, 9.4, 18.8}}}, 1)
	if math.Abs(got.Full-1.210) > 1e-3 || got != (Threshold{Full: got.Full}) {
		t.Errorf("layers that cancel in W: got %+v", got)
	}
}

// checkFrequencies compares counts over so many trials with their probabilities.
func checkFrequencies[K comparable](t *testing.T, trials float64, counts, chances map[K]float64) {
	t.Helper()
	for key, count := range counts {
		if _, possible := chances[key]; !possible {
			t.Errorf("%v is impossible, but came %v times", key, count)
		}
	}
	for key, p := range chances {
		if math.Abs(counts[key]-trials*p) > 4.5*math.Sqrt(trials*p*(1-p)) {
			t.Errorf("%v came %v times, expected %v", key, counts[key], trials*p)
		}
	}
}

// places gives each node its place in the sampler's order.
func places(s Sampler, nodes int) []int {
	at := make([]int, nodes)
	for place, node := range s.shuffled(nodes) {
		at[node] = place
	}
	return at
}

func TestEverySetHasItsProbability(t *testing.T) {
	const nodes, trials = 9, 3000
	for _, layer := range []Rates{{2, []float64{2, 0}}, {3, []float64{50, 4}}, {4, []float64{20, 1, 8}}, {7, []float64{1, 1, 2, 9}}} {
		chances, counts, variance := map[uint]float64{}, map[uint]float64{}, 0.0
		for set := range uint(1 << nodes) {
			if first := bits.OnesCount(set & 31); bits.OnesCount(set) == layer.D {
				p := min(1, layer.Alpha[min(first, layer.D-first)]*math.Log(nodes)/float64(combin.Binomial(nodes-1, layer.D-1)))
				chances[set], variance = p, variance+p*(1-p)
			}
		}
		var totals []float64
		for seed := range uint64(trials) {
			s := Sampler{Seed: seed}
			n, _, err := s.Hypergraph(t.Context(), nodes, []Rates{layer})
			if err != nil {
				t.Fatal(err)
			}
			at := places(s, nodes)
			for e := range n.Edges() {
				var set uint
				for _, node := range n.Layers[0].Edge(e) {
					set |= 1 << at[node]
				}
				counts[set]++
			}
			totals = append(totals, float64(n.Edges()))
		}
		checkFrequencies(t, trials, counts, chances)
		if got := stat.Variance(totals, nil); math.Abs(got/variance-1) > 0.12 {
			t.Errorf("d = %d: the count has variance %v, independent edges %v", layer.D, got, variance)
		}
	}
}

func TestMoreSetsThanFloat64Counts(t *testing.T) {
	const nodes, d = 5000, 200
	alpha := make([]float64, d/2+1)
	for r := range alpha {
		alpha[r] = 10
	}
	n, _, err := Sampler{}.Hypergraph(t.Context(), nodes, []Rates{{d, alpha}})
	if want := 10 * math.Log(nodes) * nodes / d; err != nil || math.Abs(float64(n.Edges())-want) > 4*math.Sqrt(want) {
		t.Errorf("%d hyperedges (%v), expected %v", n.Edges(), err, want)
	}
}

func countPairs(counts map[[2]int]float64, n *network.Network, name func(node int32) int) {
	for e := range n.Edges() {
		i, j := name(n.Layers[0].Edge(e)[0]), name(n.Layers[0].Edge(e)[1])
		if !n.Directed() && i > j {
			i, j = j, i
		}
		counts[[2]int{i, j}]++
	}
}

func pairChances(nodes int, directed bool, chance func(i, j int) float64) map[[2]int]float64 {
	chances := map[[2]int]float64{}
	for i := range nodes {
		for j := range nodes {
			if i < j || directed && i != j {
				chances[[2]int{i, j}] = chance(i, j)
			}
		}
	}
	return chances
}

func TestEveryPairOfNestedBlocksHasItsProbability(t *testing.T) {
	const trials = 3000
	for _, directed := range []bool{false, true} {
		back := map[bool]float64{false: 0.6, true: 0}[directed]
		inner, _ := FromMatrix([]int{2, 3}, [][]float64{{1, 0.6}, {back, 0.3}})
		root := Block{Size: 9, P: 0.1, Parts: []Block{inner, {Size: 3, P: 0.8}, {Size: 1}}}
		leaf := []int{0, 0, 1, 1, 1, 2, 2, 2, 3}
		flat := [][]float64{{1, 0.6, 0.1, 0.1}, {back, 0.3, 0.1, 0.1}, {0.1, 0.1, 0.8, 0.1}, {0.1, 0.1, 0.1, 0}}
		counts := map[[2]int]float64{}
		for seed := range uint64(trials) {
			s := Sampler{Seed: seed}
			n, truth, err := s.Blockmodel(t.Context(), Blockmodel{Root: root, Directed: directed})
			if err != nil {
				t.Fatal(err)
			}
			at := places(s, 9)
			for node, label := range truth[1].Labels {
				if int(label) != leaf[at[node]] {
					t.Fatalf("leaves are %v at places %v", truth[1].Labels, at)
				}
			}
			countPairs(counts, n, func(node int32) int { return at[node] })
		}
		checkFrequencies(t, trials, counts, pairChances(9, directed, func(i, j int) float64 { return flat[leaf[i]][leaf[j]] }))
	}
}

func TestThinningKeepsEveryInnerProduct(t *testing.T) {
	const trials = 4000
	x := &network.Points{Rows: 7, Dim: 2, Coords: []float64{1.5, 0, 0.9, 0.2, 0.6, -0.5, 0.3, 0.1, 0.05, 0, 0, 0, 0.1, 0.7}}
	for _, directed := range []bool{false, true} {
		counts := map[[2]int]float64{}
		for seed := range uint64(trials) {
			n, rows, err := Sampler{Seed: seed}.DotProduct(t.Context(), DotProduct{x, 1, 0.9, directed})
			if err != nil {
				t.Fatal(err)
			}
			countPairs(counts, n, func(node int32) int { return int(rows[node]) })
		}
		checkFrequencies(t, trials, counts, pairChances(7, directed, func(i, j int) float64 {
			return max(0, min(1, 0.9*(x.Row(i)[0]*x.Row(j)[0]-x.Row(i)[1]*x.Row(j)[1])))
		}))
	}
}

func TestTasksCoverEachPairOnce(t *testing.T) {
	const nodes = 400
	n, _, err := Sampler{}.Blockmodel(t.Context(), Blockmodel{Root: Block{Size: nodes, P: 1}})
	if err != nil {
		t.Fatal(err)
	}
	counts := map[[2]int]float64{}
	countPairs(counts, n, func(node int32) int { return int(node) })
	checkFrequencies(t, 1, counts, pairChances(nodes, false, func(_, _ int) float64 { return 1 }))
}

func TestAnEmptyBlockHasNoEdges(t *testing.T) {
	for _, sizes := range [][]int{{0, 5}, {5, 0}} {
		root, err := FromMatrix(sizes, [][]float64{{1, 1}, {1, 1}})
		if err != nil {
			t.Fatal(err)
		}
		if n, _, err := (Sampler{}).Blockmodel(t.Context(), Blockmodel{Root: root}); err != nil || n.Edges() != 10 {
			t.Errorf("sizes %v gave %v, %v", sizes, n, err)
		}
	}
}

func TestPowerLaw(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, exponent := range []float64{0.5, 1, 2, 3} {
		law, values, tail := PowerLawWithMean(exponent, 20, 50), make([]float64, 40000), 0.0
		for i := range values {
			if values[i] = law.draw(r); values[i] > 30 {
				tail += 1 / float64(len(values))
			}
		}
		rise := 1.000001 - exponent
		want := (math.Pow(50, rise) - math.Pow(30, rise)) / (math.Pow(50, rise) - math.Pow(law.Min, rise))
		if mean := stat.Mean(values, nil); math.Abs(mean-20) > 0.3 || math.Abs(tail-want) > 0.01 {
			t.Errorf("%+v: mean %v, tail %v for %v", law, mean, tail, want)
		}
	}
}

func TestLFR(t *testing.T) {
	for _, mixing := range []float64{0, 0.1, 0.6} {
		m := LFR{2000, PowerLawWithMean(2, 20, 50), PowerLaw{1, 20, 100}, mixing}
		n, truth, err := Sampler{Seed: 3}.LFR(t.Context(), m)
		if err != nil {
			t.Fatal(err)
		}
		for _, size := range truth.Sizes() {
			if size < 20 || size > 100 {
				t.Errorf("a community has %d nodes", size)
			}
		}
		counts, degree, leaving := map[[2]int]float64{}, make([]float64, m.Nodes), make([]float64, m.Nodes)
		countPairs(counts, n, func(node int32) int { return int(node) })
		for pair, count := range counts {
			if count > 1 || pair[0] == pair[1] {
				t.Fatalf("edge %v came %v times", pair, count)
			}
			for _, node := range pair {
				if degree[node]++; truth[pair[0]] != truth[pair[1]] {
					leaving[node]++
				}
			}
		}
		var deviation float64
		for node := range degree {
			deviation += math.Abs(leaving[node]-mixing*degree[node]) / float64(m.Nodes)
		}
		if mean := stat.Mean(degree, nil); math.Abs(mean-20) > 0.7 || deviation > 0.5 {
			t.Errorf("mixing %v: mean degree %v, and a node's edges out are off by %v", mixing, mean, deviation)
		}
	}
}

func ExampleSampler_Hypergraph() {
	layers := []Rates{{D: 3, Alpha: []float64{14, 1}}}
	threshold, _ := ThresholdOf(layers, 1)
	_, truth, _ := Sampler{Seed: 1}.Hypergraph(context.Background(), 100, layers)
	fmt.Printf("I = %.2f, communities of %v\n", threshold.Information, truth.Sizes())
	// Output: I = 1.88, communities of [50 50]
}
