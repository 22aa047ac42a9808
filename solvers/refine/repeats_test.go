package refine

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/score"
)

// snapshots has so many layers, each with four fifths of the edges of s and some random ones.
func (s sample) snapshots(count int) sample {
	random, layers := randomOf(9), make([]sample, count)
	for i := range layers {
		passing := homes(uint64(100+i), s.Nodes, 1, s.Edges()/5, 2, 5, 0)
		var edges [][]int32
		for e := range s.Edges() {
			if random.Float64() < 0.8 {
				edges = append(edges, s.Layers[0].Edge(e))
			}
		}
		for e := range passing.Edges() {
			edges = append(edges, passing.Layers[0].Edge(e))
		}
		layers[i] = sample{network.Hypergraph(s.Nodes, edges, nil).Canonical(), s.truth}
	}
	return stacked(layers...)
}

func TestEdgesThatLastAreNoCommunities(t *testing.T) {
	if got := search(t, Search{}, homes(1, 600, 1, 700, 3, 6, 0).snapshots(6).Network); got.K != 1 {
		t.Errorf("%d communities among random groups", got.K)
	}
	s := homes(2, 600, 3, 700, 3, 6, 0.8).snapshots(6)
	if got := search(t, Search{}, s.Network); got.K != 3 || score.ARI(got.Labels, s.truth) < 0.75 {
		t.Errorf("%d communities of 3, with ARI %v", got.K, score.ARI(got.Labels, s.truth))
	}
}

func TestTheWeightsOfAllCopiesTell(t *testing.T) {
	skeleton, subjects := planted(t, 1, 600, 1, 12, 0), make([]sample, 12)
	random, truth := randomOf(2), dealt(600, 3)
	for i := range subjects {
		subjects[i] = skeleton.weighted(func(_ *rand.Rand, e []int32) float64 {
			return random.ExpFloat64() * (1 + 4*oneIf(truth[e[0]] == truth[e[1]]))
		})
	}
	if got := search(t, Search{}, stacked(subjects...).Network); score.ARI(got.Labels, truth) < 0.6 {
		t.Errorf("%d communities of 3, with ARI %v", got.K, score.ARI(got.Labels, truth))
	}
}

func TestARepeatedEdgeKeepsOneCopyAndAllItsWeight(t *testing.T) {
	merged := func(n *network.Network) network.Layer {
		var edges [][]int32
		var weights []float64
		for _, layer := range n.Layers {
			for e := range layer.Edges() {
				edges, weights = append(edges, layer.Edge(e)), append(weights, layer.Weight(e))
			}
		}
		return network.Hypergraph(n.Nodes, edges, weights).Canonical().Layers[0]
	}
	given := homes(1, 5000, 1, 300, 3, 14, 0).snapshots(4).Network
	once, all := withoutRepeats(given), merged(given)
	if !reflect.DeepEqual(merged(once), all) || once.Edges() != all.Edges() {
		t.Errorf("%d edges are left of %d, of which %d differ", once.Edges(), given.Edges(), all.Edges())
	}
	if slices.ContainsFunc(once.Layers, func(l network.Layer) bool { return l.Edges() < all.Edges()/6 }) {
		t.Error("the layers did not take turns")
	}
	if apart := stacked(planted(t, 1, 200, 2, 40, 0.2), planted(t, 2, 200, 2, 40, 0.2)).Network; withoutRepeats(apart) != apart {
		t.Error("edges that chance repeats were merged")
	}
}
