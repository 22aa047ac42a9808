package score

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/coterie/coterie/framework/network"
)

func near(a, b float64) bool { return math.Abs(a-b) < 1e-9 }

func randomLabels(r *rand.Rand, nodes, least, k int) network.Labels {
	labels := make(network.Labels, nodes)
	for i := range labels {
		labels[i] = int32(least + r.IntN(k-least))
	}
	return labels
}

func TestAgreesWithScikitLearn(t *testing.T) {
	for _, c := range []struct {
		nodes, k, classes, every int
		ari, ami, nmi            float64
	}{
		{12, 3, 2, 4, 0.8774373259053, 0.8447439636732, 0.8669330093918},
		{1000, 7, 5, 3, 0.4777237521651, 0.4288758163994, 0.4329101663515},
		{20000, 300, 120, 5, 0.7111933468866, 0.768106358527, 0.7989551236395},
		{50000, 2, 3, 9, 0.4619727308769, 0.5089922680268, 0.5090034892839},
	} {
		labels, truth := make(network.Labels, c.nodes), make(network.Labels, c.nodes)
		for i := range truth {
			truth[i] = int32((i*i/7 + i/3) % c.classes)
			if labels[i] = truth[i] % int32(c.k); i%c.every == 0 {
				labels[i] = int32(i * 31 / 11 % c.k)
			}
		}
		if got := Against(labels, truth); !near(got.ARI, c.ari) || !near(got.AMI, c.ami) || !near(got.NMI, c.nmi) || ARI(labels, truth) != got.ARI {
			t.Errorf("got %+v, want %+v", got, c)
		}
	}
}

func TestDegenerateLabels(t *testing.T) {
	for _, c := range []struct {
		labels, truth network.Labels
		want          Agreement
	}{
		{nil, nil, Agreement{}},
		{network.Labels{0, 1}, network.Labels{-1, -1}, Agreement{}},
		{network.Labels{0}, network.Labels{0}, Agreement{1, 1, 1, 0, 0, 1}},
		{network.Labels{2, 0, 1}, network.Labels{0, 1, 2}, Agreement{1, 1, 1, 0, 0, 3}},
		{network.Labels{0, 0, 0, 1}, network.Labels{0, 0, 0, -1}, Agreement{1, 1, 1, 0, 0, 3}},
		{network.Labels{0, 0, 0, 0}, network.Labels{0, 0, 1, 1}, Agreement{0, 0, 0, 2, 0.5, 4}},
		{network.Labels{-1, -1, -1, -1}, network.Labels{0, 0, 1, 1}, Agreement{0, 0, 0, 4, 1, 4}},
	} {
		if got := Against(c.labels, c.truth); got != c.want {
			t.Errorf("%v against %v: got %+v, want %+v", c.labels, c.truth, got, c.want)
		}
	}
	if got := Against(network.Labels{0, 0, 0, -1, -1, -1}, network.Labels{0, 0, 0, 1, 1, 1}); got.ARI > 0.6 || got.AMI > 0.6 || got.Errors != 3 {
		t.Errorf("leaving a whole class out scores %+v", got)
	}
}

func TestMatchingIsOptimal(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		nodes := 1 + r.IntN(80)
		labels, truth := randomLabels(r, nodes, -1, 1+r.IntN(6)), randomLabels(r, nodes, 0, 1+r.IntN(6))
		var shared [6][6]int
		for i, label := range labels {
			if label >= 0 {
				shared[label][truth[i]]++
			}
		}
		var best func(row, taken int) int
		best = func(row, taken int) (most int) {
			for column := 0; row < 6 && column < 6; column++ {
				if taken>>column&1 == 0 {
					most = max(most, shared[row][column]+best(row+1, taken|1<<column))
				}
			}
			return most
		}
		matched, taken := 0, map[int32]bool{}
		for row, column := range Match(labels, truth) {
			if column >= 0 && !taken[column] {
				matched, taken[column] = matched+shared[row][column], true
			}
		}
		if want := best(0, 0); matched != want || Against(labels, truth).Errors != nodes-want {
			t.Fatalf("%v against %v: matched %d, brute force %d", labels, truth, matched, want)
		}
	}
}

func randomHypergraph(r *rand.Rand, nodes, count int) *network.Network {
	edges, weights := make([][]int32, count), make([]float64, count)
	for e := range edges {
		for _, node := range r.Perm(nodes)[:2+r.IntN(4)] {
			edges[e] = append(edges[e], int32(node))
		}
		weights[e] = 5 * r.Float64()
	}
	return network.Hypergraph(nodes, edges, weights)
}

func TestQualityAgreesWithDenseW(t *testing.T) {
	const nodes, k = 12, 3
	r := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		n, labels := randomHypergraph(r, nodes, 30), randomLabels(r, nodes, 0, k)
		copy(labels, network.Labels{0, 1, 2})
		var w [nodes][nodes]float64
		var degree [nodes]float64
		var total float64
		for e, weight := range n.Layers[0].Weights {
			for _, i := range n.Layers[0].Edge(e) {
				for _, j := range n.Layers[0].Edge(e) {
					if i != j {
						w[i][j], degree[i], total = w[i][j]+weight, degree[i]+weight, total+weight
					}
				}
			}
		}
		var want Quality
		var volume, leaving [k]float64
		for i := range nodes {
			volume[labels[i]] += degree[i]
			for j := range nodes {
				if labels[i] == labels[j] {
					want.Modularity += (w[i][j] - degree[i]*degree[j]/total) / total
				} else {
					want.Cut += w[i][j] / 2
					leaving[labels[i]] += w[i][j]
				}
			}
		}
		for c := range k {
			want.Conductance += leaving[c] / min(volume[c], total-volume[c]) / k
		}
		if got := Of(n, labels); !near(got.Modularity, want.Modularity) || !near(got.Conductance, want.Conductance) || !near(got.Cut, want.Cut) {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestQualityOfOddWeights(t *testing.T) {
	path, halves := []int32{0, 1, 1, 2, 2, 3}, network.Labels{0, 0, 1, 1}
	for _, c := range []struct {
		weights []float64
		want    Quality
	}{
		{[]float64{0, 0, 0}, Quality{}},
		{[]float64{1, -2, 1}, Quality{0.5, 0.5, -2}},
		{[]float64{1e308, 1e308, 1e308}, Quality{1.0 / 6, 1.0 / 3, 1e308}},
		{[]float64{5e-324, 5e-324, 5e-324}, Quality{1.0 / 6, 1.0 / 3, 5e-324}},
	} {
		got := Of(network.Graph(4, path, c.weights), halves)
		if !near(got.Modularity, c.want.Modularity) || !near(got.Conductance, c.want.Conductance) || got.Cut != c.want.Cut {
			t.Errorf("weights %v: got %+v, want %+v", c.weights, got, c.want)
		}
	}
	if got := Of(&network.Network{Nodes: 1}, network.Labels{-1}); got != (Quality{}) {
		t.Errorf("no edges: got %+v", got)
	}
}

func TestQualityIgnoresThreads(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	n, labels := randomHypergraph(r, 20, 80000), randomLabels(r, 20, -1, 4)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := Of(n, labels)
	runtime.GOMAXPROCS(3)
	if three := Of(n, labels); one != three {
		t.Errorf("%+v with one thread, %+v with three", one, three)
	}
}

// Unrelated labels are the hardest to match.
func BenchmarkAgainstMillion(b *testing.B) {
	for _, k := range [][2]int{{2, 2}, {1000, 1000}, {5000, 5000}, {5000, 1000}, {200000, 20}} {
		r := rand.New(rand.NewPCG(7, 8))
		labels, truth := randomLabels(r, 1e6, 0, k[0]), randomLabels(r, 1e6, 0, k[1])
		b.Run(fmt.Sprint(k), func(b *testing.B) {
			for b.Loop() {
				Against(labels, truth)
			}
		})
	}
}

func ExampleAgainst() {
	a := Against(network.Labels{1, 1, 1, 0, 0, 1}, network.Labels{0, 0, 0, 1, 1, 1})
	fmt.Printf("ARI %.3f, %d error\n", a.ARI, a.Errors)
	// Output: ARI 0.324, 1 error
}
