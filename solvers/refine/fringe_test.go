package refine

import (
	"testing"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/score"
)

// Each basket has some staples, mostly from one aisle, and three things that nobody else buys. A club always buys from its own short list.
func TestAWideFringeHidesNoCommunities(t *testing.T) {
	const staples, club = 600, 12
	baskets, random := homes(1, staples, 4, 1500, 5, 5, 0.62), randomOf(2)
	var edges [][]int32
	nodes := int32(staples + club)
	for e := range baskets.Edges() {
		edges, nodes = append(edges, append([]int32{nodes, nodes + 1, nodes + 2}, baskets.Layers[0].Edge(e)...)), nodes+3
	}
	for range 60 {
		edge := []int32{random.Int32N(staples)}
		for _, item := range random.Perm(club)[:7] {
			edge = append(edge, int32(staples+item))
		}
		edges = append(edges, edge)
	}
	for _, k := range []int{0, 5} {
		got := search(t, Search{K: k}, network.Hypergraph(int(nodes), edges, nil).Canonical())
		if ari := score.ARI(got.Labels[:staples], baskets.truth); ari < 0.7 {
			t.Errorf("K = %d: ARI %v with %d communities", k, ari, got.K)
		}
	}
}
