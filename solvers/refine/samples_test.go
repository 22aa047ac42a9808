package refine

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
	"gonum.org/v1/gonum/stat/sampleuv"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/sbm"
	"github.com/coterie/coterie/solvers/sbm/sbmtest"
)

// A sample is a network and its truth, which is nil when it has no structure.
type sample struct {
	*network.Network
	truth network.Labels
}

func randomOf(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 7)) }

// dealt puts node i in community i mod k.
func dealt(nodes, k int) network.Labels {
	labels := make(network.Labels, nodes)
	for i := range labels {
		labels[i] = int32(i % k)
	}
	return labels
}

func blocks(t testing.TB, seed uint64, within, between float64, sizes ...int) sample {
	root := sbm.Block{P: between}
	for _, size := range sizes {
		root.Size, root.Parts = root.Size+size, append(root.Parts, sbm.Block{Size: size, P: within})
	}
	return drawn(t, seed, root)
}

func blockMatrix(t testing.TB, seed uint64, sizes []int, rates [][]float64) sample {
	root, err := sbm.FromMatrix(sizes, rates)
	if err != nil {
		t.Fatal(err)
	}
	return drawn(t, seed, root)
}

func drawn(t testing.TB, seed uint64, root sbm.Block) sample {
	n, truth, err := sbm.Sampler{Seed: seed}.Blockmodel(t.Context(), sbm.Blockmodel{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	return sample{n.Canonical(), truth[0].Labels}
}

func planted(t testing.TB, seed uint64, nodes, k int, degree, mixing float64) sample {
	size := nodes / k
	return blocks(t, seed, degree*(1-mixing)/float64(size-1), degree*mixing/float64(max(1, nodes-size)), slices.Repeat([]int{size}, k)...)
}

// paper has a layer of the hypergraph model, with edges of four nodes, for each list of rates.
func paper(t testing.TB, seed uint64, nodes int, alphas ...[]float64) sample {
	var layers []sbm.Rates
	for _, alpha := range alphas {
		layers = append(layers, sbm.Rates{D: 4, Alpha: alpha})
	}
	n, truth, err := sbm.Sampler{Seed: seed}.Hypergraph(t.Context(), nodes, layers)
	if err != nil {
		t.Fatal(err)
	}
	return sample{n.Canonical(), truth}
}

// homes has edges of least to most nodes, each drawn from the edge's home community with probability loyalty.
func homes(seed uint64, nodes, k, edges, least, most int, loyalty float64) sample {
	random, lists := randomOf(seed), make([][]int32, edges)
	for e := range lists {
		home := random.IntN(k)
		for size := int(float64(least) * math.Pow(float64(most+1)/float64(least), random.Float64())); len(lists[e]) < size; {
			node := random.IntN(nodes)
			if random.Float64() < loyalty {
				node = node/k*k + home
			}
			if !slices.Contains(lists[e], int32(node)) {
				lists[e] = append(lists[e], int32(node))
			}
		}
	}
	return sample{network.Hypergraph(nodes, lists, nil).Canonical(), dealt(nodes, k)}
}

// matrix draws a weight, which may be 0, for every pair. Same is 1 within a community and 0 between.
func matrix(seed uint64, nodes, k int, weight func(r *rand.Rand, same float64) float64) sample {
	random := randomOf(seed)
	var ends []int32
	var weights []float64
	for i := range int32(nodes) {
		for j := range i {
			ends, weights = append(ends, i, j), append(weights, weight(random, float64(1-min(1, int(i-j)%k))))
		}
	}
	return sample{network.Graph(nodes, ends, weights).Canonical(), dealt(nodes, k)}
}

// joined has an edge between two nodes with the probability that chance gives them.
func joined(seed uint64, nodes, k int, chance func(i, j int) float64) sample {
	random := randomOf(seed)
	var ends []int32
	for i := range nodes {
		for j := range i {
			if random.Float64() < chance(i, j) {
				ends = append(ends, int32(j), int32(i))
			}
		}
	}
	return sample{network.Graph(nodes, ends, nil).Canonical(), dealt(nodes, k)}
}

// oneIf is 1 or 0.
func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// counts has Poisson weights, in proportion to two log-normal strengths, and four times as high within one of several communities.
func counts(seed uint64, nodes, k int, spread float64) sample {
	random, strengths := randomOf(seed), make([]float64, nodes)
	var ends []int32
	var weights []float64
	for i := range nodes {
		strengths[i] = math.Exp(spread * random.NormFloat64())
		for j := range i {
			rate := 3 * strengths[i] * strengths[j] * float64(4-3*min(1, (i-j)%k))
			ends, weights = append(ends, int32(i), int32(j)), append(weights, distuv.Poisson{Lambda: rate, Src: random}.Rand())
		}
	}
	return sample{network.Graph(nodes, ends, weights).Canonical(), dealt(nodes, k)}
}

// series gives the correlations of random series of this length. Each is noise, plus its community's own series times loading, plus one common to all.
func series(seed uint64, nodes, k, length int, loading, common float64) sample {
	random, x := randomOf(seed), mat.NewDense(length, nodes, nil)
	for step := range length {
		own := make([]float64, k+1)
		for r := range own {
			own[r] = random.NormFloat64()
		}
		for node := range nodes {
			x.Set(step, node, random.NormFloat64()+loading*own[node%k]+common*own[k])
		}
	}
	var correlations mat.SymDense
	stat.CorrelationMatrix(&correlations, x, nil)
	whole := matrix(seed, nodes, k, func(*rand.Rand, float64) float64 { return 1 })
	return whole.weighted(func(_ *rand.Rand, edge []int32) float64 { return correlations.At(int(edge[0]), int(edge[1])) })
}

// hubbed has edges of one size, whose nodes are drawn in proportion to log-normal strengths.
func hubbed(seed uint64, nodes, edges, size int, spread float64) sample {
	random, strengths, lists := randomOf(seed), make([]float64, nodes), make([][]int32, edges)
	for node := range strengths {
		strengths[node] = math.Exp(spread * random.NormFloat64())
	}
	for e := range lists {
		urn := sampleuv.NewWeighted(strengths, random)
		for range size {
			node, _ := urn.Take()
			lists[e] = append(lists[e], int32(node))
		}
	}
	return sample{network.Hypergraph(nodes, lists, nil).Canonical(), dealt(nodes, 1)}
}

// closed adds every subset of each edge.
func (s sample) closed() sample {
	var edges [][]int32
	for e := range s.Layers[0].Edges() {
		for mask, edge := 0, s.Layers[0].Edge(e); mask < 1<<len(edge); mask++ {
			edges = append(edges, slices.DeleteFunc(slices.Clone(edge), func(node int32) bool { return mask>>slices.Index(edge, node)&1 == 0 }))
		}
	}
	n := network.Hypergraph(s.Nodes, edges, nil).Canonical()
	n.Layers[0].Weights = nil
	return sample{n, s.truth}
}

// projected has an edge for each pair in an edge, weighted by their count.
func (s sample) projected() sample {
	groups := make([][]int32, s.Layers[0].Edges())
	for e := range groups {
		groups[e] = s.Layers[0].Edge(e)
	}
	return sample{sbmtest.Project(s.Nodes, groups), s.truth}
}

// flip is 1 with probability p, and otherwise 0.
func flip(r *rand.Rand, p float64) float64 { return math.Floor(r.Float64() + p) }

// cliques joins each to the next by one edge if ring is set.
func cliques(k, size int32, ring bool) sample {
	var ends []int32
	for c := range k {
		for i := range size {
			for j := range i {
				ends = append(ends, i*k+c, j*k+c)
			}
		}
		if ring && (k > 2 || c == 0) {
			ends = append(ends, c, k+(c+1)%k)
		}
	}
	return sample{network.Graph(int(k*size), ends, nil).Canonical(), dealt(int(k*size), int(k))}
}

// powerLaw matches stubs at random, and erases loops and repeats.
func powerLaw(seed uint64, nodes int, exponent float64) sample {
	random := randomOf(seed)
	var ends []int32
	for node := range int32(nodes) {
		degree := min(float64(nodes), 3*math.Pow(1-random.Float64(), 1/(1-exponent)))
		ends = append(ends, slices.Repeat([]int32{node}, int(degree))...)
	}
	random.Shuffle(len(ends), func(i, j int) { ends[i], ends[j] = ends[j], ends[i] })
	n := network.Graph(nodes, ends[:len(ends)/2*2], nil).Canonical()
	n.Layers[0].Weights = nil
	return sample{Network: n}
}

// stacked has the layers of all the samples, and the first one's truth.
func stacked(samples ...sample) sample {
	n := &network.Network{Nodes: samples[0].Nodes}
	for _, s := range samples {
		n.Layers = append(n.Layers, s.Layers...)
	}
	return sample{n, samples[0].truth}
}

func (s sample) weighted(weight func(r *rand.Rand, edge []int32) float64) sample {
	random, layer := randomOf(3), s.Layers[0]
	layer.Weights = make([]float64, layer.Edges())
	for e := range layer.Weights {
		layer.Weights[e] = weight(random, layer.Edge(e))
	}
	return sample{&network.Network{Nodes: s.Nodes, Layers: []network.Layer{layer}}, s.truth}
}

// spoilt is the truth with a share of the labels drawn again.
func (s sample) spoilt(share float64) network.Labels {
	random, labels, k := randomOf(4), slices.Clone(s.truth), slices.Max(s.truth)+1
	for node := range labels {
		if random.Float64() < share {
			labels[node] = random.Int32N(k)
		}
	}
	return labels
}

func search(t testing.TB, s Search, n *network.Network) *Result {
	t.Helper()
	result, err := s.Partition(t.Context(), n)
	if err == nil {
		err = result.Labels.Validate(n.Nodes)
	}
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func modelOf(n *network.Network) *model { return new(Layout).of(n).starred().model }
