package refine

import (
	"math"
	"reflect"
	"runtime"
	"testing"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/score"
	"github.com/coterie/coterie/solvers/linalg"
)

func TestLargeEdgesShowWhatASampleOfTheirPairsDoesNot(t *testing.T) {
	topics := homes(1, 1000, 8, 160, 100, 200, 0.25)
	for name, s := range map[string]sample{
		"alone":                  topics,
		"beside random pairs":    stacked(topics, planted(t, 2, 1000, 1, 10, 0)),
		"beside random hundreds": stacked(topics, homes(3, 1000, 1, 200, 100, 400, 0)),
	} {
		got := search(t, Search{}, s.Network)
		refined, err := Refiner{}.Refine(t.Context(), s.Network, got.Labels)
		if err != nil || got.K != 8 || score.ARI(got.Labels, s.truth) < 0.65 || score.ARI(refined.Labels, s.truth) < 0.65 {
			t.Errorf("%s: k = %d with ARI %v, and %v refined (%v)", name, got.K, score.ARI(got.Labels, s.truth), score.ARI(refined.Labels, s.truth), err)
		}
	}
}

// Each random edge favours some community by chance, which must neither cost evidence nor draw its members there.
func TestManyRandomLargeEdgesSpoilNoCommunity(t *testing.T) {
	pairs := planted(t, 1, 200, 2, 8, 0.15)
	alone := score.ARI(search(t, Search{}, pairs.Network).Labels, pairs.truth)
	got := search(t, Search{}, stacked(pairs, homes(2, 200, 1, 1000, 12, 20, 0)).Network)
	if ari := score.ARI(got.Labels, pairs.truth); alone < 0.8 || ari < alone-0.05 {
		t.Errorf("ARI %v alone, and %v beside them", alone, ari)
	}
}

func TestLargeEdgesMayMixCommunities(t *testing.T) {
	const nodes = 200
	random, teams := randomOf(1), make([][]int32, 3000)
	for e := range teams {
		for i, place := range random.Perm(nodes / 2)[:12] {
			teams[e] = append(teams[e], int32(2*place+i%2))
		}
	}
	n := network.Hypergraph(nodes, teams, nil).Canonical()
	got := search(t, Search{}, n)
	refined, err := Refiner{}.Refine(t.Context(), n, got.Labels)
	if err != nil || refined.Sign != -1 || score.ARI(refined.Labels, dealt(nodes, 2)) < 0.95 {
		t.Errorf("k = %d with sign %d (%v)", refined.K, refined.Sign, err)
	}
}

// A pair agrees with probability (1 + loyalty²) / 2.
func TestStarsGiveTheWeightsOfPairs(t *testing.T) {
	const loyalty = 0.5
	for _, w := range search(t, Search{}, homes(1, 2000, 2, 600, 30, 100, loyalty).Network).Weights {
		if want := math.Log((1+loyalty*loyalty)/(1-loyalty*loyalty)) * 2 / float64(w.Size); math.Abs(w.Weight/want-1) > 0.15 {
			t.Fatalf("got %+v, want %v", w, want)
		}
	}
}

func TestTheNoiseOfStarsEndsAtOne(t *testing.T) {
	for name, s := range map[string]sample{
		"sparse":       homes(1, 4000, 1, 2000, 12, 20, 0),
		"few and huge": homes(2, 4000, 1, 100, 300, 600, 0),
		"dense":        homes(3, 600, 1, 300, 100, 150, 0),
		"with pairs":   stacked(homes(4, 4000, 1, 500, 30, 60, 0), planted(t, 5, 4000, 1, 6, 0)),
	} {
		m := modelOf(s.Network)
		op, _ := m.hessian(m.priorBonds(1, -1))
		pairs, err := linalg.Eigen{Count: 1}.Solve(t.Context(), op)
		if err != nil || pairs.Values[0] < 0.97 || pairs.Values[0] > 1.02 {
			t.Errorf("%s: %v (%v)", name, pairs.Values, err)
		}
	}
}

func TestStarsThatShareMembersAreNoTree(t *testing.T) {
	treelike := func(communities int) bool {
		m := modelOf(homes(1, 60000, communities, 10000, 12, 16, 0.9).Network)
		return m.flatten(m.priorBonds(1, -1)).treelike()
	}
	if !treelike(2) || treelike(1000) {
		t.Errorf("treelike: %v with large communities, and %v with small ones", treelike(2), treelike(1000))
	}
}

func TestStarsAgreeAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	s := homes(1, 20000, 10, 6000, 2, 100, 0.7)
	one := search(t, Search{}, s.Network)
	runtime.GOMAXPROCS(5)
	if five := search(t, Search{}, s.Network); one.K != 10 || len(one.Labels) != s.Nodes || !reflect.DeepEqual(one, five) {
		t.Errorf("k = %d; evidence %v on one thread, and %v on five", one.K, one.Evidence, five.Evidence)
	}
}
