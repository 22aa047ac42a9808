package twosample

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/embeddings/align"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/sbm"
	"github.com/coterie/coterie/solvers/sbm/sbmtest"
)

type comparer interface {
	Compare(context.Context, []Sample) (*Result, error)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func embedded(n *network.Network, dim int) Sample {
	return Sample{n, must(embed(context.Background(), n, dim, n.Directed(), 1))}
}

func sampleOf(m sbmtest.Model, dim int, seed uint64) Sample {
	return embedded(must(m.Sample(context.Background(), seed)), dim)
}

func compared(test comparer, samples ...Sample) *Result {
	r := must(test.Compare(context.Background(), samples))
	if err := r.Validate(len(samples), samples[0].Points.Dim); err != nil {
		panic(err)
	}
	return r
}

var (
	assortative    = sbmtest.Planted(200, 2, .5, .2)
	disassortative = sbmtest.Planted(200, 2, .2, .5)
)

// byDefinition is the unbiased statistic of two sets of points, summed pair by pair.
func byDefinition(x, y *network.Points, kernel func(distance float64) float64) float64 {
	mean := func(p, q *network.Points) float64 {
		var sum, count float64
		for i := range p.Rows {
			for j := range q.Rows {
				if p != q || i != j {
					sum, count = sum+kernel(floats.Distance(p.Row(i), q.Row(j), 2)), count+1
				}
			}
		}
		return sum / count
	}
	return mean(x, x) + mean(y, y) - 2*mean(x, y)
}

func TestStatisticsAndMapsMatchTheirDefinitions(t *testing.T) {
	x, y := sampleOf(assortative, 2, 1), sampleOf(sbmtest.Planted(270, 2, .7, .1), 2, 2)
	for statistic, kernel := range map[Statistic]func(float64) float64{
		MMD:    func(d float64) float64 { return math.Exp(-d * d / (2 * .2 * .2)) },
		Energy: func(d float64) float64 { return -d },
	} {
		test := Unmatched{Statistic: statistic, Bandwidth: .2, Uncorrected: true}
		r := compared(test, x, y)
		forward, back := align.Map(r.Maps[4:8]), align.Map(r.Maps[8:12])
		for _, want := range []float64{byDefinition(x.Points, forward.Apply(y.Points), kernel), byDefinition(back.Apply(x.Points), y.Points, kernel)} {
			if math.Abs(r.S[1]-want) > 1e-5 {
				t.Errorf("statistic %d is %v, want %v", statistic, r.S[1], want)
			}
		}
		test.ExactUpTo = 1
		if linear := compared(test, x, y); math.Abs(linear.S[1]/r.S[1]-1) > .05 || math.Abs(linear.Effects[1]/r.Effects[1]-1) > .05 {
			t.Errorf("statistic %d in linear time is %v with effect %v, want about %v and %v", statistic, linear.S[1], linear.Effects[1], r.S[1], r.Effects[1])
		}
	}
}

func TestNullsAreRarelyRejected(t *testing.T) {
	var pValues []float64
	for i, c := range sbmtest.Nulls() {
		if c.Models[0].LogWeight > 1 {
			continue // such weights must be tempered before they are embedded
		}
		dim := len(c.Models[0].Blocks) + 1
		r := compared(Unmatched{Statistic: Statistic(i / 2 % 2)}, sampleOf(c.Models[0], dim, uint64(2*i)), sampleOf(c.Models[1], dim, uint64(2*i+1)))
		if pValues = append(pValues, r.PValues[1]); r.PValues[1] < .003 || r.S[1] > r.Critical[1] {
			t.Errorf("%s: p = %v, and S = %v against a critical %v", c.Name, r.PValues[1], r.S[1], r.Critical[1])
		}
	}
	if mean := floats.Sum(pValues) / float64(len(pValues)); mean < .4 || mean > .85 {
		t.Errorf("null p-values have mean %.2f: %v", mean, pValues)
	}
}

func TestFaintOrSmallBlocksHubsAndFewEdgesMakeNoDifference(t *testing.T) {
	nulls := sbmtest.Nulls()
	for name, pairs := range map[string]uint64{
		"hidden-block": 60, "edge-block": 60, "small-block": 60, "quiet-block": 60, "nearly-complete": 20,
		"hubs": 10, "no-signal": 10, "few-edges-unequal": 10, "nearly-equal": 20,
	} {
		models := nulls[slices.IndexFunc(nulls, func(c sbmtest.Case) bool { return c.Name == name })].Models
		var rejected uint64
		for seed := range pairs {
			if compared(Unmatched{}, sampleOf(models[0], 2, 2*seed), sampleOf(models[1], 2, 2*seed+1)).PValues[1] <= 0.05 {
				rejected++
			}
		}
		if rejected > 1+pairs/10 {
			t.Errorf("%s: %d of %d true nulls were rejected", name, rejected, pairs)
		}
	}
}

func TestUnequalSizesNeedTheCorrection(t *testing.T) {
	sparse := sbmtest.Planted(300, 1, .05, 0)
	x, y := sampleOf(sparse, 1, 1), sampleOf(sparse.Sized(1200), 1, 2)
	with, without := compared(Unmatched{}, x, y).PValues[1], compared(Unmatched{Uncorrected: true}, x, y).PValues[1]
	if with < .05 || without > .005 {
		t.Errorf("p is %v with the correction and %v without", with, without)
	}
}

func TestOppositeBlocksDifferAtAnyDimension(t *testing.T) {
	for dim := 2; dim <= 5; dim++ {
		x, y := sampleOf(assortative, dim, 1), sampleOf(disassortative, dim, 2)
		for _, test := range []comparer{Unmatched{}, Unmatched{Statistic: Energy, Align: align.Median}, Unmatched{Dim: dim}} {
			if r := compared(test, x, y); r.PValues[1] > .001 || r.S[1] < r.Critical[1] || r.Effects[1] < .02 {
				t.Errorf("dimension %d, %+v: p %v, S %v, critical %v, effect %v", dim, test, r.PValues[1], r.S[1], r.Critical[1], r.Effects[1])
			}
		}
	}
}

func TestPairsLeaveOutColumnsInTheNoise(t *testing.T) {
	heavyEdge := must(assortative.Sample(t.Context(), 3))
	heavyEdge.Layers[0].Weights = slices.Repeat([]float64{1}, heavyEdge.Edges())
	heavyEdge.Layers[0].Weights[0] = 25
	samples := []Sample{sampleOf(assortative, 6, 1), sampleOf(assortative, 6, 2), embedded(heavyEdge, 6), sampleOf(disassortative, 6, 4)}
	if dims := compared(Unmatched{}, samples...).Dims[:4]; !slices.Equal(dims, []int{0, 2, 2, 3}) {
		t.Errorf("the first network was compared in dimensions %v", dims)
	}
	if dim := compared(Unmatched{Dim: 5}, samples[:2]...).Dims[1]; dim != 5 {
		t.Errorf("told 5 dimensions, the pair took %d", dim)
	}
}

func TestPairsDoNotCutBetweenTiedColumnsOfTheLarger(t *testing.T) {
	models := sbmtest.RandomNull(194).Models // The third and fourth eigenvalues are close, and the smaller network may show only one.
	if r := compared(Unmatched{}, sampleOf(models[0], 5, 0), sampleOf(models[1], 5, 1)); r.Dims[1] != 4 || r.PValues[1] < 0.05 {
		t.Errorf("p is %v in %d dimensions", r.PValues[1], r.Dims[1])
	}
}

func TestTheOnlyAxisDoesNotFade(t *testing.T) {
	core := sbmtest.Model{Nodes: 200, Blocks: [][]float64{{.95, .002}, {.002, .002}}, Shares: []float64{.025, .975}}
	x, y := sampleOf(core, 2, 2), sampleOf(sbmtest.Planted(200, 1, .012, 0), 2, 1)
	pair := [2]*sample{newSample(x, 0), newSample(y, 0)}
	if f := newFrame(pair, 0); len(f) != 1 || len(f.fades(pair)) != 1 || f.fades(pair)[0].share < 1 {
		t.Fatalf("the frame %v has the fades %v, want one axis that is wholly lost", f, f.fades(pair))
	}
	if r := compared(Unmatched{}, x, y); r.S[1] == 0 {
		t.Error("a clique among single nodes is no different from a random graph")
	}
}

func TestRewiredRingsInManyDimensionsAreAlike(t *testing.T) {
	const nodes = 500
	ring := func(seed uint64) Sample {
		rng, ends := rand.New(rand.NewPCG(seed, 1)), make([]int32, 0, 10*nodes)
		for e := range int32(5 * nodes) {
			if ends = append(ends, e/5, (e/5+1+e%5)%nodes); rng.IntN(20) == 0 {
				ends[2*e+1] = rng.Int32N(nodes)
			}
		}
		return embedded(network.Graph(nodes, ends, nil).Canonical(), 48)
	}
	for seed := range uint64(8) {
		if r := compared(Unmatched{}, ring(2*seed), ring(2*seed+1)); r.PValues[1] <= 0.05 || r.Dims[1] <= 20 {
			t.Errorf("seed %d: p = %v in %d dimensions", seed, r.PValues[1], r.Dims[1])
		}
	}
}

func TestACrowdOfSmallNetworksIsNotAlignedInManyDimensions(t *testing.T) {
	samples := make([]Sample, 50)
	for i := range samples {
		samples[i] = sampleOf(sbmtest.Planted(150, 14, .95, .01), 14, uint64(i))
	}
	for count, want := range map[int]bool{2: false, len(samples): true} {
		r := compared(Unmatched{Dim: 14, Resamples: NoPValues}, samples[:count]...)
		if byLengths := strings.Contains(strings.Join(r.Notes, " "), "lengths"); byLengths != want || r.Dims[1] != 14 {
			t.Errorf("%d networks in %d dimensions have the notes %q", count, r.Dims[1], r.Notes)
		}
	}
}

func TestManyTiedDimensionsNeedNoAlignment(t *testing.T) {
	many := sbmtest.Planted(880, 22, .8, .02)
	r := compared(Unmatched{}, sampleOf(many, 22, 1), sampleOf(many, 22, 2), sampleOf(sbmtest.Planted(880, 22, .7, .025), 22, 3))
	if r.Dims[1] != 22 || r.S[1] > r.Critical[1] || r.S[2] < r.Critical[2] || len(r.Notes) != 1 {
		t.Errorf("in dimensions %v, S is %v and critical %v; notes %q", r.Dims, r.S, r.Critical, r.Notes)
	}
}

func TestResultsIgnoreThreadsOrderAndCompany(t *testing.T) {
	x, y, z := sampleOf(assortative, 3, 1), sampleOf(assortative.Sized(1500), 3, 2), sampleOf(disassortative, 3, 3)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	alone := compared(Unmatched{}, x, y)
	runtime.GOMAXPROCS(5)
	if threaded := compared(Unmatched{}, x, y); !reflect.DeepEqual(alone, threaded) {
		t.Errorf("one thread gave %+v and five gave %+v", alone, threaded)
	}
	if mixed := compared(Unmatched{}, y, z, x); mixed.S[2] != alone.S[1] || mixed.PValues[2] != alone.PValues[1] {
		t.Errorf("among others the pair has S %v and p %v, but alone %v and %v", mixed.S[2], mixed.PValues[2], alone.S[1], alone.PValues[1])
	}
}

func TestThereAreAlwaysEnoughResamplesToReject(t *testing.T) {
	for _, count := range []int{2, 5, 18} {
		samples := []Sample{sampleOf(disassortative.Sized(120), 2, 99)}
		for seed := range uint64(count - 1) {
			samples = append(samples, sampleOf(assortative.Sized(120), 2, seed))
		}
		r := compared(Unmatched{Resamples: 3}, samples...)
		if len(r.Notes) != 1 || !strings.Contains(r.Notes[0], "esampl") {
			t.Errorf("%d networks: notes %q", count, r.Notes)
		}
		for at, adjusted := range r.Adjusted {
			if differ := (at/count == 0) != (at%count == 0); differ != (adjusted < .05) || adjusted < r.PValues[at] {
				t.Errorf("%d networks: pair %d, %d has p %v, adjusted to %v", count, at/count, at%count, r.PValues[at], adjusted)
			}
		}
	}
	r := compared(Unmatched{Resamples: NoPValues}, sampleOf(assortative, 2, 1), sampleOf(assortative, 2, 2))
	if r.PValues != nil || r.Adjusted != nil || r.Critical[1] <= 0 {
		t.Errorf("without resamples: %+v", r)
	}
}

func TestHolmAdjustment(t *testing.T) {
	r := Result{Count: 3, PValues: []float64{1, .04, .01, .04, 1, .03, .01, .03, 1}, Adjusted: make([]float64, 9)}
	r.adjust([][2]int{{0, 1}, {0, 2}, {1, 2}})
	if want := []float64{0, .06, .03, .06, 0, .06, .03, .06, 0}; !floats.EqualApprox(r.Adjusted, want, 1e-12) {
		t.Errorf("got %v, want %v", r.Adjusted, want)
	}
}

func TestLawOfEqualEigenvaluesIsChiSquared(t *testing.T) {
	// The 1% point of χ² with 2 degrees of freedom is 2 log 100.
	null, point := lawOf([]float64{3, 0, 0, 0, 3, 0, 0, 0, 0}, 3, .5), 1.5*(2*math.Log(100)-2)
	if math.Abs(null.above(.01)-point) > 1e-6 || math.Abs(null.tail(point)-.01) > 1e-9 {
		t.Errorf("%+v has its 1%% point at %v, want %v", null, null.above(.01), point)
	}
}

func TestUnmatchedAllowsForTheNoiseOfCorrelations(t *testing.T) {
	samples := []Sample{correlated(1, 600, 0), correlated(2, 600, 0), correlated(3, 600, 0), correlated(4, 600, 0)}
	weaker := correlated(5, 600, 0).Network
	floats.Scale(0.4, weaker.Layers[0].Weights)
	r := compared(Unmatched{}, append(samples, embedded(weaker, 3))...)
	for other, differs := range []bool{false, false, false, false, true} {
		if differs != (r.Adjusted[other] < .05) || differs != (r.S[other] > r.Critical[other]) {
			t.Errorf("network %d: adjusted p %v, S %v, critical %v", other, r.Adjusted[other], r.S[other], r.Critical[other])
		}
	}
}

func clique(nodes int) *network.Network {
	var ends []int32
	for i := range int32(nodes) {
		for j := range i {
			ends = append(ends, j, i)
		}
	}
	return network.Graph(nodes, ends, nil).Canonical()
}

func TestOddNetworksGiveFiniteAnswersAndEqualThemselves(t *testing.T) {
	wide := must(assortative.Sized(40).Sample(t.Context(), 1))
	for e := range wide.Edges() {
		wide.Layers[0].Weights = append(wide.Layers[0].Weights, math.Pow(10, float64(e%13-6)))
	}
	star := network.Graph(9, []int32{0, 1, 0, 2, 0, 3, 0, 4}, nil)
	hyper := network.Hypergraph(6, [][]int32{{0, 1, 2}, {2, 3, 4, 5}}, nil)
	faint := network.Graph(3, []int32{0, 1, 0, 2, 1, 2}, []float64{1e-200, -2e-200, 3e-200})
	var samples []Sample
	for _, n := range []*network.Network{faint, clique(1), clique(2), clique(3), clique(30), network.Graph(5, nil, nil), star, hyper, wide} {
		s := embedded(n, min(2, n.Nodes))
		if n.Nodes == 1 {
			s.Points = &network.Points{Rows: 1, Dim: 2, Coords: make([]float64, 2), Values: make([]float64, 2)}
		}
		samples = append(samples, s)
		for _, test := range []comparer{Unmatched{}, Unmatched{Statistic: Energy, ExactUpTo: 1}, Matched{Options{Resamples: 20}}} {
			if r := compared(test, s, s); r.PValues[1] < .5 || r.S[1] > r.Critical[1] {
				t.Errorf("%T on %d nodes against itself: p %v, S %v, critical %v", test, n.Nodes, r.PValues[1], r.S[1], r.Critical[1])
			}
		}
	}
	for _, test := range []comparer{Unmatched{}, Unmatched{Statistic: Energy, Dim: 2}} {
		if r := compared(test, samples...); floats.Min(r.Critical) <= 0 || floats.Min(r.S) < 0 || floats.Max(r.Effects) > 1 {
			t.Errorf("got %+v", r)
		}
	}
}

func TestOtherPointsAreComparedWithAWarning(t *testing.T) {
	x, y := sampleOf(assortative, 2, 1), sampleOf(assortative, 2, 2)
	floats.Scale(.01, x.Points.Coords)
	floats.Scale(1e-4, x.Points.Values)
	if notes := compared(Unmatched{}, x, y).Notes; len(notes) != 1 || !strings.Contains(notes[0], "noise is unknown") {
		t.Errorf("notes %q", notes)
	}
}

func TestRefusalsAndCancellation(t *testing.T) {
	x := sampleOf(assortative, 2, 1)
	for _, samples := range [][]Sample{{x}, {x, sampleOf(assortative, 3, 1)}, {x, sampleOf(assortative.Sized(50), 2, 1)}} {
		if _, err := (Matched{}).Compare(t.Context(), samples); !network.Refused(err) {
			t.Errorf("got %v, want a refusal", err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	test := Unmatched{Progress: func(int, int) { cancel() }}
	if _, err := test.Compare(ctx, []Sample{x, x, x}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

// BenchmarkSimulation times S and its critical values for the hierarchical paper's eight subgraphs.
func BenchmarkSimulation(b *testing.B) {
	var samples []Sample
	library := sbm.StandardLibrary()
	for i, nodes := range []int{300, 600, 600, 600, 700, 600, 300, 400} {
		motif := library[[]int{0, 1, 2, 0, 2, 2, 1, 0}[i]]
		samples = append(samples, sampleOf(sbmtest.Model{Nodes: nodes, Blocks: motif.Blocks, Shares: motif.Shares}, 3, uint64(i)))
	}
	for name, options := range map[string]Options{"auto": {Resamples: NoPValues}, "three-dimensions": {Dim: 3, Resamples: NoPValues}, "p-values": {}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				compared(Unmatched{Options: options}, samples...)
			}
		})
	}
}
