package network

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestSplitAgreesWithAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 300 {
		nodes, edges := 1+rng.IntN(40), rng.IntN(200)
		if trial < 3 {
			edges = 140000
		}
		n := &Network{Nodes: nodes, Layers: []Layer{messyLayer(rng, nodes, edges, trial%6)}}
		labels := make(Labels, nodes)
		for i := range labels {
			labels[i] = int32(rng.IntN(4) - 1)
		}
		parts, members := n.Split(labels)
		for c, size := range labels.Sizes() {
			if parts[c].Nodes != size || len(members[c]) != size {
				t.Fatalf("part %d has %d nodes, want %d", c, parts[c].Nodes, size)
			}
			checkCanonical(t, parts[c], tally(&n.Layers[0], func(node int32) (int32, bool) {
				at, _ := slices.BinarySearch(members[c], node)
				return int32(at), labels[node] == int32(c)
			}))
		}
	}
}

func TestComponentsAgreeWithPropagation(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for trial := range 300 {
		nodes, edges := 1+rng.IntN(60), rng.IntN(30)
		if trial < 2 {
			nodes, edges = 100000, 140000
		}
		n := &Network{Nodes: nodes, Layers: []Layer{messyLayer(rng, nodes, edges, rng.IntN(6)), messyLayer(rng, nodes, 3, 2)}}
		want := make(Labels, nodes)
		for i := range want {
			want[i] = int32(i)
		}
		for changed := true; changed; {
			changed = false
			for _, l := range n.Layers {
				for e := range l.Edges() {
					for _, node := range l.Edge(e) {
						if first := l.Edge(e)[0]; want[node] != want[first] {
							least := min(want[node], want[first])
							want[node], want[first], changed = least, least, true
						}
					}
				}
			}
		}
		if !slices.Equal(n.Components(), want.BySize()) {
			t.Fatalf("trial %d: the components differ", trial)
		}
	}
}
