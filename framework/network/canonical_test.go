package network

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// messyLayer has loops, repeats and weights that cancel. Its nodes crowd towards 0.
func messyLayer(rng *rand.Rand, nodes, edges, size int) Layer {
	l := Layer{Size: size}
	l.Directed = l.Size == 2 && rng.IntN(2) == 0
	if l.Size == 0 {
		l.Offsets = []int64{0}
	}
	weighted, skew := rng.IntN(2) == 0, 1+rng.IntN(2)*20
	for range edges {
		size := l.Size
		if size == 0 {
			size = rng.IntN(8)
			l.Offsets = append(l.Offsets, int64(len(l.Members)+size))
		}
		for range size {
			l.Members = append(l.Members, int32(rng.IntN(nodes)>>rng.IntN(skew)))
		}
		if weighted {
			l.Weights = append(l.Weights, float64(rng.IntN(4)-1))
		}
	}
	return l
}

// tally is the total weight of each edge that has one, found with a map.
func tally(l *Layer, keep func(node int32) (int32, bool)) map[[8]int32]float64 {
	totals := map[[8]int32]float64{}
	for e := range l.Edges() {
		var edge []int32
		for _, node := range l.Edge(e) {
			if to, ok := keep(node); ok {
				edge = append(edge, to+1)
			}
		}
		if !l.Directed {
			slices.Sort(edge)
		}
		if edge = slices.Compact(edge); len(edge) >= 2 {
			var key [8]int32
			copy(key[:], edge)
			if totals[key] += l.Weight(e); totals[key] == 0 {
				delete(totals, key)
			}
		}
	}
	return totals
}

func everyNode(node int32) (int32, bool) { return node, true }

func checkCanonical(t *testing.T, n *Network, want map[[8]int32]float64) {
	t.Helper()
	l := &n.Layers[0]
	if err := n.Validate(); err != nil {
		t.Fatal(err)
	}
	if l.Edges() != len(want) || !reflect.DeepEqual(tally(l, everyNode), want) {
		t.Fatalf("%d edges differ from the %d wanted", l.Edges(), len(want))
	}
	for e := 1; e < l.Edges(); e++ {
		if slices.Compare(l.Edge(e-1), l.Edge(e)) >= 0 {
			t.Fatalf("edge %v comes before %v", l.Edge(e-1), l.Edge(e))
		}
	}
	if n.Canonical() != n {
		t.Fatal("a canonical network was copied")
	}
}

func TestCanonicalAgreesWithAMap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 400 {
		nodes, edges := []int{1, 2, 3, 9, 300, 70000, MaxNodes}[rng.IntN(7)], rng.IntN(1<<rng.IntN(11))
		size := rng.IntN(6)
		if trial < 4 {
			nodes, edges, size = 5000, 140000, []int{2, 2, 2, 0}[trial]
		}
		n := &Network{Nodes: nodes, Layers: []Layer{messyLayer(rng, nodes, edges, size)}}
		before := slices.Clone(n.Layers[0].Members)
		want := tally(&n.Layers[0], everyNode)
		checkCanonical(t, n.Canonical(), want)
		if !slices.Equal(before, n.Layers[0].Members) || !reflect.DeepEqual(want, tally(&n.Layers[0], everyNode)) {
			t.Fatal("the receiver changed")
		}
	}
}

func TestRoundingDoesNotDependOnOrder(t *testing.T) {
	ends := []int32{0, 1, 1, 0, 0, 1}
	a := Graph(2, ends, []float64{0.1, 0.2, 0.3}).Canonical()
	b := Graph(2, ends, []float64{0.3, 0.2, 0.1}).Canonical()
	if !reflect.DeepEqual(a, b) {
		t.Errorf("%v and %v differ", a, b)
	}
}

func TestCanonicalizeCountsItsChanges(t *testing.T) {
	n := Hypergraph(4, [][]int32{{1, 1}, {2}, {0, 1, 0}, {1, 0}, {2, 3}, {1, 3}, {3, 1}}, []float64{1, 1, 1, 1, 0, 2, -2})
	if got, want := n.Layers[0].Canonicalize(4), (Changes{Loops: 2, Zeros: 2, RepeatedEdges: 2, RepeatedNodes: 1}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func ExampleNetwork_Undirected() {
	n := Graph(3, []int32{2, 1, 1, 2, 0, 0, 1, 0}, nil)
	n.Layers[0].Directed = true
	l := n.Undirected().Layers[0]
	fmt.Println(l.Members, l.Weights)
	// Output: [0 1 1 2] [1 2]
}

func BenchmarkCanonicalize(b *testing.B) {
	const nodes, edges = 1000000, 20000000
	rng := rand.New(rand.NewPCG(1, 2))
	members := make([]int32, 3*edges)
	for b.Loop() {
		b.StopTimer()
		for i := range members {
			members[i] = int32(i%3 + 3*rng.IntN(nodes/3))
		}
		b.StartTimer()
		(&Layer{Size: 3, Members: members}).Canonicalize(nodes)
	}
}

func TestSortedKeysAgreeWithAStableSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, count := range []int{0, 1, 300, 70_000} {
		given, want := make([]uint64, count), make([]uint64, count)
		for i := range given {
			given[i], want[i] = rng.Uint64N(40)<<(6*rng.UintN(10)), uint64(i)
		}
		slices.SortStableFunc(want, func(a, b uint64) int { return cmp.Compare(given[a], given[b]) })
		keys, items := SortedKeys(count, func(i int) uint64 { return given[i] })
		if !slices.Equal(items, want) || !slices.Equal(keys, slices.Sorted(slices.Values(given))) {
			t.Errorf("%d keys are out of order", count)
		}
	}
}
