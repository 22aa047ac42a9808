package cluster

import (
	"math"
	"slices"
	"testing"

	"github.com/coterie/coterie/framework/network"
)

// apart is the distance of two clusters, from each method's definition.
func apart(method Method, c cloud, a, b []int) float64 {
	var distances []float64
	var sum float64
	for _, i := range a {
		for _, j := range b {
			distances = append(distances, math.Sqrt(squaredDistance(c.at(i), c.at(j))))
			sum += distances[len(distances)-1]
		}
	}
	mean := func(members []int) []float64 {
		part := newCloud(c.pick(members))
		return part.centres(part.whole(), 1).Coords
	}
	return map[Method]float64{
		Average: sum / float64(len(distances)), Complete: slices.Max(distances), Single: slices.Min(distances),
		Ward: math.Sqrt(2 * wardFactor(len(a), len(b)) * squaredDistance(mean(a), mean(b))),
	}[method]
}

func TestEachMergeJoinsTheClosestPair(t *testing.T) {
	for _, method := range []Method{Average, Complete, Single, Ward} {
		points, _ := blobs(9, 3, 1, 20)
		c := newCloud(points)
		_, tree, _ := Linkage{K: 1, Method: method}.Cluster(t.Context(), points)
		members := map[int][]int{}
		for i := range points.Rows {
			members[i] = []int{i}
		}
		for m, got := range tree {
			want := Merge{Height: math.Inf(1)}
			for a := range members {
				for b := range members {
					if height := apart(method, c, members[a], members[b]); a < b && height < want.Height {
						want = Merge{a, b, height}
					}
				}
			}
			if got.Left != want.Left || got.Right != want.Right || math.Abs(got.Height-want.Height) > 1e-9 {
				t.Fatalf("%s: merge %d is %v, want %v", method, m, got, want)
			}
			members[points.Rows+m] = slices.Concat(members[want.Left], members[want.Right])
			delete(members, want.Left)
			delete(members, want.Right)
		}
		if len(members) != 1 {
			t.Errorf("%s: %d clusters are left", method, len(members))
		}
	}
}

func TestGroup(t *testing.T) {
	pairs := []float64{0, 9, -1, 8, 9, 0, 7, 1, -1, 7, 0, 9, 8, 1, 9, 0}
	even := []float64{0, 8, 7, 8, 8, 0, 7, 9, 7, 7, 0, 9, 8, 9, 9, 0}
	critical := func(value float64) []float64 { return slices.Repeat([]float64{value}, 16) }
	for name, c := range map[string]struct {
		s, critical []float64
		k           int
		want        network.Labels
	}{
		"two differ":         {pairs, critical(2), 0, network.Labels{0, 1, 0, 1}},
		"none differs":       {pairs, critical(20), 0, network.Labels{0, 0, 0, 0}},
		"all differ":         {even, critical(2), 0, network.Labels{0, 1, 2, 3}},
		"no noise":           {pairs, critical(0), 0, network.Labels{0, 1, 0, 2}},
		"told":               {pairs, critical(20), 3, network.Labels{0, 1, 0, 2}},
		"told too many":      {pairs, nil, 7, network.Labels{0, 1, 2, 3}},
		"clear silhouette":   {pairs, nil, 0, network.Labels{0, 1, 0, 1}},
		"unclear silhouette": {even, nil, 0, network.Labels{0, 0, 0, 0}},
	} {
		got, _, _ := Linkage{K: c.k}.Group(t.Context(), &network.Dissimilarities{Count: 4, S: c.s, Critical: c.critical})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
