package refine

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/score"
)

// In a complete hypergraph every class of edges is just as common as chance has it.
func TestChancesAgreeWithCountingSubsets(t *testing.T) {
	labels := network.Labels{0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2}
	for size := 2; size <= 7; size++ {
		var edges [][]int32
		counts := map[[2]int]float64{}
		for _, subset := range combin.Combinations(len(labels), size) {
			var edge []int32
			var inside [3]int
			for _, node := range subset {
				edge = append(edge, int32(node))
				inside[labels[node]]++
			}
			for r, count := range inside {
				counts[[2]int{r, count}]++
			}
			edges = append(edges, edge)
		}
		f := modelOf(network.Hypergraph(len(labels), edges, nil).Canonical()).fit(labels, separate)
		for r := range 3 {
			for inside := size/2 + 1; inside <= size; inside++ {
				want, observed := counts[[2]int{r, inside}], f.observed[r*f.slots+inside-size/2-1]
				if expected := f.chance(r, 0, inside) * float64(len(edges)); math.Abs(observed-want)+math.Abs(expected-want) > 1e-6 {
					t.Errorf("%d of %d nodes in community %d: observed %v and expected %v, want %v", inside, size, r, observed, expected, want)
				}
			}
		}
		if f.gain > 1e-6 {
			t.Errorf("size %d: gain %v", size, f.gain)
		}
	}
}

// The oracle adds up the Poisson log-likelihood of every pair, under the fit's rates.
func TestNoSingleMoveImprovesARefinedGraph(t *testing.T) {
	for _, s := range []sample{blocks(t, 1, 0.5, 0.12, 30, 20, 10), blocks(t, 2, 0.05, 0.4, 20, 20, 20)} {
		result, err := Refiner{}.Refine(t.Context(), s.Network, s.spoilt(0.3))
		if err != nil {
			t.Fatal(err)
		}
		f := modelOf(s.Network).fit(result.Labels, separate)
		c := f.channels[0]
		if f.evidence <= 0 {
			t.Fatalf("evidence %v", f.evidence)
		}
		posterior := func(labels network.Labels) (sum float64) {
			for i := range int32(s.Nodes) {
				for j := range i {
					mean := f.outside[0]
					if labels[i] == labels[j] {
						mean = f.rates[labels[i]]
					}
					mean *= float64(len(f.neighbours(i))*len(f.neighbours(j))) / (c.volume * (1 - c.grain))
					if sum -= mean / c.unit; slices.Contains(f.neighbours(i), j) {
						sum += math.Log(mean) / c.unit
					}
				}
			}
			for _, size := range labels.Sizes() {
				sum += logFactorial(size)
			}
			return sum
		}
		best := posterior(result.Labels)
		for node := range result.Labels {
			for to := range int32(result.K) {
				moved := slices.Clone(result.Labels)
				if moved[node] = to; posterior(moved) > best+1e-6 {
					t.Errorf("node %d gains %v by moving to %d", node, posterior(moved)-best, to)
				}
			}
		}
	}
}

func TestRefiningMendsLabelsAndNeverLosesLikelihood(t *testing.T) {
	for name, s := range map[string]sample{
		"disassortative hyperedges": paper(t, 1, 1000, []float64{7.3, 18.8, 18.8}),
		"layers that cancel":        paper(t, 2, 400, []float64{18.8, 9.4, 4.7}, []float64{4.7, 9.4, 18.8}),
		"unequal sizes":             blocks(t, 3, 0.15, 0.01, 400, 150, 60),
		"edges of 2 to 60 nodes":    homes(4, 300, 5, 1000, 2, 60, 0.6),
	} {
		var objectives []float64
		refiner := Refiner{Observe: func(_ int, objective float64) { objectives = append(objectives, objective) }}
		result, err := refiner.Refine(t.Context(), s.Network, s.spoilt(0.4))
		if err != nil {
			t.Fatal(err)
		}
		if got := score.Against(result.Labels, s.truth); got.ErrorRate > 0.04 || len(objectives) < 2 || !slices.IsSorted(objectives) {
			t.Errorf("%s: error rate %v, objectives %v", name, got.ErrorRate, objectives)
		}
	}
}

func TestRefiningKeepsEveryCommunity(t *testing.T) {
	s := planted(t, 1, 200, 2, 12, 0.1)
	if result, _ := (Refiner{}).Refine(t.Context(), s.Network, dealt(200, 9)); result.K != 9 || slices.Contains(result.Labels.Sizes(), 0) {
		t.Errorf("sizes %v", result.Labels.Sizes())
	}
}

func TestAFewLabelsSpreadAsFarAsEdgesGo(t *testing.T) {
	s := cliques(3, 5, false)
	labels := slices.Repeat(network.Labels{network.Unassigned}, s.Nodes)
	labels[0], labels[1] = 4, 9
	result, err := Refiner{}.Refine(t.Context(), s.Network, labels)
	if want := slices.Repeat(network.Labels{0, 1, network.Unassigned}, 5); err != nil || !slices.Equal(result.Labels, want) {
		t.Errorf("got %v, %v", result, err)
	}
	if _, err := (Refiner{}).Refine(t.Context(), s.Network, labels[1:]); !network.Refused(err) {
		t.Errorf("too few labels: %v", err)
	}
}

func TestWeightsAreLogOddsRatios(t *testing.T) {
	layer := func(seed uint64, within, between float64) sample {
		return matrix(seed, 600, 2, func(r *rand.Rand, same float64) float64 { return flip(r, between+same*(within-between)) })
	}
	s := stacked(layer(1, 0.06, 0.02), layer(2, 0.02, 0.04), layer(3, 0.04, 0.04),
		layer(4, 0.02, 0.04).weighted(func(*rand.Rand, []int32) float64 { return -5 }))
	weights, err := Weights(s.Network, s.truth)
	if err != nil || len(weights) != 4 {
		t.Fatal(weights, err)
	}
	for i, want := range []float64{math.Log(3), -math.Ln2, 0, math.Ln2} {
		if got := weights[i]; got.Layer != i+1 || got.Size != 2 || math.Abs(got.Weight-want) > 0.08 {
			t.Errorf("got %+v, want weight %v", got, want)
		}
	}
}

func TestLargeEdgesGetSteadyWeights(t *testing.T) {
	for loyalty, positive := range map[float64]bool{0.4: true, 0: false} {
		s := homes(1, 400, 2, 600, 11, 100, loyalty)
		weights, _ := Weights(s.Network, s.truth)
		if len(weights) < 60 {
			t.Fatalf("%d sizes", len(weights))
		}
		for _, w := range weights {
			// A pair agrees with probability (1 + loyalty²) / 2.
			want := math.Log((1+loyalty*loyalty)/(1-loyalty*loyalty)) * 2 / float64(w.Size)
			if math.Abs(w.Weight-want) > 0.25/float64(w.Size) || positive && w.Weight <= 0 {
				t.Errorf("loyalty %v: got %+v, want %v", loyalty, w, want)
			}
		}
	}
}

func TestAnEndedContextIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	s := planted(t, 1, 300, 3, 10, 0.2)
	if _, err := (Refiner{}).Refine(ctx, s.Network, s.truth); !errors.Is(err, context.Canceled) {
		t.Errorf("Refine: %v", err)
	}
	if _, err := (Search{K: 3}).Partition(ctx, s.Network); !errors.Is(err, context.Canceled) {
		t.Errorf("Partition: %v", err)
	}
}

func TestRefiningNoLabelsOfAWeightedNetworkLeavesNone(t *testing.T) {
	n := network.Graph(4, []int32{0, 1, 1, 2, 2, 3}, []float64{1, 2, 3}).Canonical()
	none := network.Labels{network.Unassigned, network.Unassigned, network.Unassigned, network.Unassigned}
	if got, err := (Refiner{}).Refine(t.Context(), n, none); err != nil || got.K != 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}
