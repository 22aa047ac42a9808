package refine

import (
	"math"
	"slices"
	"testing"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/score"
)

func TestClosureCountsOnlyTheTrianglesThatCommunitiesLeave(t *testing.T) {
	for name, c := range map[string]struct {
		sample
		want float64
	}{
		"dense communities": {planted(t, 1, 1000, 25, 20, 0.2), 0.95}, // It errs low, by about one over the degree.
		"cliques of 4":      {homes(2, 3000, 1, 1000, 4, 4, 0).projected(), 2},
		"cliques of 6":      {homes(3, 6000, 1, 1000, 6, 6, 0).projected(), 3},
	} {
		if got := modelOf(c.Network).fit(c.truth, separate).closure(); math.Abs(got-c.want) > 0.06*c.want {
			t.Errorf("%s: closure %v, want %v", name, got, c.want)
		}
	}
}

// Friends of friends meet, twice over.
func TestCirclesOfFriendsDoNotSplitTheirCommunities(t *testing.T) {
	c, random := planted(t, 1, 1500, 4, 2.5, 0.03), randomOf(2)
	for range 2 {
		m, ends := modelOf(c.Network), slices.Clone(c.Layers[0].Members)
		for node := range int32(c.Nodes) {
			if around := m.neighbours(node); len(around) > 1 {
				for range 3 {
					ends = append(ends, around[random.IntN(len(around))], around[random.IntN(len(around))])
				}
			}
		}
		c.Network = network.Graph(c.Nodes, ends, nil).Canonical()
		c.Layers[0].Weights = nil
	}
	if got := search(t, Search{}, c.Network); score.ARI(got.Labels, c.truth) < 0.6 {
		t.Errorf("ARI %v with %d communities", score.ARI(got.Labels, c.truth), got.K)
	}
}
