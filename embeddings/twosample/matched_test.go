package twosample

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/sbm/sbmtest"
)

func TestMatchedSeesWhichNodeIsWhich(t *testing.T) {
	model := assortative.Sized(100)
	model.Matched = true
	x, y, shuffled := sampleOf(model, 3, 1), sampleOf(model, 3, 2), sampleOf(assortative.Sized(100), 3, 3)
	model.Blocks = disassortative.Blocks
	r := compared(Matched{Options{Resamples: 120}}, x, y, shuffled, sampleOf(model, 3, 4))
	for other, differs := range []bool{false, false, true, true} {
		if differs != (r.Adjusted[other] < .05) || differs != (r.S[other] > r.Critical[other]) || differs != (r.Effects[other] > .05) {
			t.Errorf("network %d: adjusted p %v, S %v, critical %v, effect %v", other, r.Adjusted[other], r.S[other], r.Critical[other], r.Effects[other])
		}
	}
}

func TestMatchedAllowsForAColumnThatNoiseHasDisplaced(t *testing.T) {
	model := sbmtest.RandomNull(93).Models[0] // Its fourth eigenvalue is about as large as the noise's.
	model.Matched = true
	samples := make([]Sample, 16)
	for i := range samples {
		samples[i] = sampleOf(model, 4, uint64(i))
	}
	pValues := compared(Matched{}, samples...).PValues
	if rejected := floats.Count(func(p float64) bool { return p <= 0.05 }, pValues); rejected > len(pValues)/8 {
		t.Errorf("%d of %d true nulls were rejected", rejected, len(pValues))
	}
}

// correlated gives the correlations of series in three modules, after so many have moved to the next.
func correlated(seed uint64, nodes, moved int) Sample {
	const length = 200
	random, series := rand.New(rand.NewPCG(seed, 1)), make([][]float64, 3+nodes)
	var ends []int32
	var weights []float64
	for i := range series {
		series[i] = make([]float64, length)
		for step := range length {
			series[i][step] = random.NormFloat64()
		}
		if module := i % 3; i >= 3 {
			if i < 3+moved {
				module = (module + 1) % 3
			}
			floats.AddScaled(series[i], 0.8, series[module])
		}
		for j := 3; j < i; j++ {
			ends, weights = append(ends, int32(j-3), int32(i-3)), append(weights, stat.Correlation(series[i], series[j], nil))
		}
	}
	return embedded(network.Graph(nodes, ends, weights).Canonical(), 3)
}

func TestMatchedAllowsForTheNoiseOfCorrelations(t *testing.T) {
	r := compared(Matched{}, correlated(1, 90, 0), correlated(2, 90, 0), correlated(3, 90, 0), correlated(4, 90, 9))
	for other, differs := range []bool{false, false, false, true} {
		if differs != (r.Adjusted[other] < .05) || differs != (r.S[other] > r.Critical[other]) {
			t.Errorf("network %d: adjusted p %v, S %v, critical %v", other, r.Adjusted[other], r.S[other], r.Critical[other])
		}
	}
}

func TestExchangeKeepsEveryEdge(t *testing.T) {
	edges := [][]int32{{0, 1, 2}, {0, 3}, {1, 2, 3, 4}, {1, 4}, {2, 4}, {3, 4}}
	given := [2]*network.Network{network.Hypergraph(5, edges, []float64{1, 2, 3, 4, 5, 6}), network.Hypergraph(5, edges, []float64{-1, -2, -3, -4, -5, -6})}
	for _, n := range exchange(given, 1) {
		weights := slices.Concat(n.Layers[0].Weights, n.Layers[1].Weights)
		if err := n.Validate(); err != nil || len(weights) != 6 || floats.Norm(weights, 1) != 21 || math.Abs(floats.Sum(weights)) == 21 {
			t.Errorf("a network has weights %v, want each of 1 to 6 once, from both sides (%v)", weights, err)
		}
	}
}

func TestExchangeKeepsAnEdgeWithItsReverse(t *testing.T) {
	ends := clique(12).Layers[0].Members
	back := slices.Clone(ends)
	slices.Reverse(back)
	mutual := &network.Network{Nodes: 12, Layers: []network.Layer{{Size: 2, Directed: true, Members: slices.Concat(ends, back)}}}
	half := exchange([2]*network.Network{mutual, {Nodes: 12}}, 1)[0]
	if span := half.Undirected().Layers[0].WeightRange(); span.Least != 2 || half.Edges() == mutual.Edges() {
		t.Errorf("%d of %d edges stayed, and pairs have %+v of them", half.Edges(), mutual.Edges(), span)
	}
}

// meetings counts how often pairs meet in groups of so many, each mostly from one of two modules, after so many nodes have changed module.
func meetings(seed uint64, size, moved int) Sample {
	const nodes = 240
	random, groups := rand.New(rand.NewPCG(seed, 2)), make([][]int32, 800)
	for group, members := range groups {
		for len(members) < size {
			node := random.Int32N(nodes)
			if home := (int(node)+group)%2 == 0 != (int(node) < moved); (home || random.IntN(8) == 0) && !slices.Contains(members, node) {
				members = append(members, node)
			}
		}
		groups[group] = members
	}
	return embedded(sbmtest.Project(nodes, groups), 4)
}

func TestSkewIsTheSizeOfCliquesLessTwo(t *testing.T) {
	for size := 2; size <= 5; size++ {
		pair := [2]*sample{newSample(meetings(1, size, 0), 1), newSample(meetings(2, size, 0), 1)}
		c, likely := newFrame(pair, 0).clumpsOf(pair)
		if want := float64(size - 2); math.Abs(c.skew-want) > 0.1+want/5 || likely != (size > 2) {
			t.Errorf("cliques of %d have the skew %v ± %v, and clumps are likely: %v", size, c.skew, c.doubt, likely)
		}
	}
}

func TestMatchedAllowsForEdgesThatComeInClumps(t *testing.T) {
	r := compared(Matched{}, meetings(1, 5, 0), meetings(2, 5, 0), meetings(3, 5, 0), meetings(4, 5, 40))
	for other, differs := range []bool{false, false, false, true} {
		if differs != (r.Adjusted[other] < .05) || differs != (r.S[other] > r.Critical[other]) {
			t.Errorf("network %d: adjusted p %v, S %v, critical %v", other, r.Adjusted[other], r.S[other], r.Critical[other])
		}
	}
}
