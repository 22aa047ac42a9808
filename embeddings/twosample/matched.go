package twosample

import (
	"cmp"
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/embeddings/align"
	"github.com/coterie/coterie/embeddings/ase"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// Matched tests whether networks on the same nodes give each node the same
// latent position (Tang, Athreya, Sussman, Lyzinski, Park and Priebe, 2017).
//
// The statistic is the mean squared distance between a node's two points after
// Procrustes alignment. The effect is what noise does not explain of it, over
// the two points' mean squared lengths. A resample exchanges each edge between
// the networks with probability one half and embeds both again, which assumes
// nothing of the edges but independence. Sample correlations, and edges that
// come in clumps, lack that, so their p-values come from a limit law.
type Matched struct{ Options }

// largestResampled bounds the edges, with ten for each node, of a network that is
// resampled unasked. Each resample embeds it again.
const largestResampled = 100_000

// Compare tests every pair of samples.
func (t Matched) Compare(ctx context.Context, samples []Sample) (*Result, error) {
	mostPairs := 10
	for i, s := range samples {
		if s.Network.Edges()+10*s.Network.Nodes > largestResampled {
			mostPairs = 0
		}
		if nodes := samples[0].Network.Nodes; s.Network.Nodes != nodes {
			return nil, network.Refuse("networks 1 and %d have %d and %d nodes, but a matched test needs the same nodes in each; use mmd or energy",
				i+1, nodes, s.Network.Nodes)
		}
	}
	return t.comparePairs(ctx, samples, 199, mostPairs, t.judge)
}

func (t Matched) judge(ctx context.Context, pair [2]*sample, resamples int) (verdict, error) {
	f := newFrame(pair, t.Dim)
	d, note := f.dependenceOf(pair)
	if d != nil {
		f = f.above(pair, d, t.Dim)
	}
	distance, length, turn := f.procrustes(pair)
	v := verdict{statistic: distance, null: f.noiseLaw(pair, length), turn: f.widen(turn, pair), dim: len(f)}
	if d != nil {
		if wider := f.dependentLaw(pair, d); wider.mean > v.null.mean {
			v.null, v.dependent = wider, note
		}
	}
	if distance > v.null.mean {
		v.effect = (distance - v.null.mean) / length
	}
	if v.p = v.null.tail(distance); resamples <= 0 || v.dependent != "" {
		return v, nil
	}
	dim := max(t.Dim, 1)
	for _, s := range pair {
		supported := func(sign int) int { return s.supported(s.candidates(sign, s.rows()), s.rows(), clearly) }
		dim = max(dim, supported(1)+supported(-1))
	}
	var err error
	v.p, err = exchangeTest(ctx, pair, min(dim, pair[0].width()), resamples)
	return v, err
}

// procrustes gives the mean squared distance between aligned points, their mean squared lengths, and the map.
func (f frame) procrustes(pair [2]*sample) (distance, length float64, turn align.Map) {
	nodes := pair[0].rows()
	x, y := f.points(pair, 0, pair[0].order, false), f.points(pair, 1, pair[0].order, false)
	turn = align.Procrustes(x, y)
	distance = floats.Distance(x.Coords, turn.Apply(y).Coords, 2)
	return distance * distance / float64(nodes), (floats.Dot(x.Coords, x.Coords) + floats.Dot(y.Coords, y.Coords)) / float64(nodes), turn
}

// noiseLaw approximates the distance between two networks of one model: the sum
// of the noise in their columns, spread over the nodes that carry it. That noise
// is an estimate, and good to first order only, so the law takes more of it and
// half the freedom. The margins come from simulation.
func (f frame) noiseLaw(pair [2]*sample, length float64) law {
	var total, squares float64
	for _, a := range f {
		var noise float64
		for side, s := range pair {
			if c := a.columns[side]; c != absent {
				share := s.columns[c].noise * (1.1 + s.columns[c].noise/2)
				if e := a.columns[1-side]; e != absent && pair[1-side].columns[e].hides(s.columns[c]) {
					share = 1
				}
				noise += s.columns[c].size * min(share, 1) * float64(s.halves()) / float64(s.rows())
			}
		}
		total, squares = total+noise, squares+noise*noise
	}
	floor := max(resolution*length, 1e-300)
	if squares == 0 {
		return law{mean: floor, freedom: 1}
	}
	freedom := max(1, min(pair[0].carriers, pair[1].carriers)*total*total/squares/2)
	return law{mean: total + floor, scale: total / freedom, freedom: freedom}
}

// hides reports whether c is noise about as large as the other column, which may then have missed
// its place by chance. All of the other column would pass for a difference.
func (c column) hides(other column) bool { return c.noise >= 1 && c.size > tied*other.size }

// exchangeTest is the p-value (1 + count) / (1 + resamples) of exchanging edges.
// The networks as given pass through the same embedding as the resamples.
func exchangeTest(ctx context.Context, pair [2]*sample, dim, resamples int) (float64, error) {
	seed := pairSeed(pair)
	distances, failures := make([]float64, 1+resamples), make([]error, 1+resamples)
	var slack float64
	parallel.Each(len(distances), func(_, b int) {
		if ctx.Err() != nil {
			return
		}
		networks := [2]*network.Network{pair[0].Network, pair[1].Network}
		if b > 0 {
			networks = exchange(networks, parallel.Derive(seed, "exchange", b))
		}
		var again [2]*sample
		for side, n := range networks {
			var p *network.Points
			if p, failures[b] = embed(ctx, n, dim, pair[0].Points.Halves, seed); failures[b] != nil {
				return
			}
			again[side] = bareSample(Sample{n, p})
		}
		again[0].order = pair[0].order
		var length float64
		if distances[b], length, _ = newFrame(again, dim).procrustes(again); b == 0 {
			slack = resolution * length
		}
	})
	count := floats.Count(func(d float64) bool { return d >= distances[0]-slack }, distances)
	return float64(count) / float64(len(distances)), cmp.Or(ctx.Err(), errors.Join(failures...))
}

// embed needs only a rough answer: the test is exact for any one way of embedding.
func embed(ctx context.Context, n *network.Network, dim int, halves bool, seed uint64) (*network.Points, error) {
	method := ase.ASE{Dim: dim, Residual: 1e-3, Seed: seed, SkipNoise: true}
	var embedding *ase.Embedding
	var err error
	if halves {
		embedding, err = method.EmbedDirected(ctx, n)
	} else {
		embedding, err = method.Embed(ctx, n, linalg.Unformed(n))
	}
	if err != nil {
		return nil, err
	}
	return embedding.Points, nil
}

// exchange moves each edge to the other network on the toss of a coin. The coin
// depends on the edge's layer and nodes, so an edge that both hold trades places.
func exchange(given [2]*network.Network, seed uint64) [2]*network.Network {
	mixed := [2]*network.Network{{Nodes: given[0].Nodes}, {Nodes: given[0].Nodes}}
	for side, n := range given {
		for at := range n.Layers {
			for coin, part := range deal(&n.Layers[at], parallel.Derive(seed, "layer", at)) {
				mixed[side^coin].Layers = append(mixed[side^coin].Layers, part)
			}
		}
	}
	return mixed
}

func deal(layer *network.Layer, seed uint64) (parts [2]network.Layer) {
	for coin := range parts {
		parts[coin] = network.Layer{Size: layer.Size, Directed: layer.Directed, Members: make([]int32, 0, len(layer.Members)*9/16)}
		if layer.Size == 0 {
			parts[coin].Offsets = []int64{0}
		}
	}
	for e := range layer.Edges() {
		edge, hash := layer.Edge(e), seed
		for i, node := range edge {
			if layer.Directed && edge[0] > edge[1] { // An edge is often returned, so both directions go together.
				node = edge[1-i]
			}
			hash = (hash ^ hash>>32 ^ uint64(node)) * 0x9e3779b97f4a7c15
		}
		part := &parts[(hash^hash>>32)*0xd6e8feb86659fd93>>63]
		part.Members = append(part.Members, edge...)
		if layer.Weights != nil {
			part.Weights = append(part.Weights, layer.Weights[e])
		}
		if layer.Size == 0 {
			part.Offsets = append(part.Offsets, int64(len(part.Members)))
		}
	}
	return parts
}
