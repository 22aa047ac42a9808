package hierarchy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	// maxBlocks is the most communities whose blocks are counted, and maxStored the most that the tree shows.
	maxBlocks, maxStored = 1024, 256
	// A layer is read in at most maxStripes stripes, of at least minStripe edges.
	maxStripes, minStripe = 16, 1 << 15
)

// blocks holds the weight from each of k communities to each. An undirected pair counts in both directions.
type blocks struct {
	sizes []float64
	// weights and pairs are k by k: the total weight, and the ordered pairs of nodes that it lies on.
	weights, pairs []float64
	// stated is weights before any tempering.
	stated []float64
	// unit is the weight of a typical edge: the variance of a total is about unit times its mean.
	unit float64
}

func newBlocks(k int) *blocks {
	return &blocks{sizes: make([]float64, k), weights: make([]float64, k*k), pairs: make([]float64, k*k), stated: make([]float64, k*k)}
}

// blocksOf is nil for more than maxBlocks communities.
func blocksOf(n *network.Network, labels network.Labels) *blocks {
	sizes := labels.Sizes()
	k := len(sizes)
	if k > maxBlocks {
		return nil
	}
	b := newBlocks(k)
	for c, size := range sizes {
		for d, other := range sizes {
			b.pairs[c*k+d] = float64(size) * float64(other)
		}
		b.sizes[c] = float64(size)
		b.pairs[c*k+c] -= float64(size)
	}
	var sum, length float64 // The weights' squares could overflow or vanish.
	for i := range n.Layers {
		layer := &n.Layers[i]
		b.add(layer, labels)
		if layer.Weights == nil {
			sum, length = sum+float64(layer.Edges()), math.Hypot(length, math.Sqrt(float64(layer.Edges())))
		}
		sum, length = sum+floats.Norm(layer.Weights, 1), math.Hypot(length, floats.Norm(layer.Weights, 2))
	}
	b.unit = length * (length / sum)
	copy(b.stated, b.weights)
	return b
}

func (b *blocks) add(layer *network.Layer, labels network.Labels) {
	k, edges := len(b.sizes), layer.Edges()
	tallies := make([][]float64, min(maxStripes, 1+edges/max(minStripe, k*k)))
	parallel.Each(len(tallies), func(_, s int) {
		tallies[s] = tally(layer, labels, k, edges*s/len(tallies), edges*(s+1)/len(tallies))
	})
	for _, weights := range tallies {
		for at, weight := range weights {
			if b.weights[at] += weight; !layer.Directed {
				b.weights[at%k*k+at/k] += weight
			}
		}
	}
}

// tally adds up edges lo to hi by the communities of their pairs, each pair once.
func tally(layer *network.Layer, labels network.Labels, k, lo, hi int) []float64 {
	weights := make([]float64, k*k, k*k+8) // The spare keeps threads off each other's cache lines.
	var (
		counts  = make([]float64, k, k+8)
		present []int
	)
	for e := lo; e < hi; e++ {
		edge, weight := layer.Edge(e), layer.Weight(e)
		if len(edge) == 2 {
			if from, to := labels[edge[0]], labels[edge[1]]; from|to >= 0 {
				weights[int(from)*k+int(to)] += weight
			}
			continue
		}
		present = present[:0]
		for _, node := range edge {
			if c := labels[node]; c != network.Unassigned {
				if counts[c]++; counts[c] == 1 {
					present = append(present, int(c))
				}
			}
		}
		for i, c := range present {
			weights[c*k+c] += weight * counts[c] * (counts[c] - 1) / 2
			for _, d := range present[i+1:] {
				weights[c*k+d] += weight * counts[c] * counts[d]
			}
			counts[c] = 0
		}
	}
	return weights
}

// joined is the blocks after each community has taken a new number.
func (b *blocks) joined(numbers network.Labels) *blocks {
	k := int(slices.Max(numbers)) + 1
	out := newBlocks(k)
	out.unit = b.unit
	for c, to := range numbers {
		out.sizes[to] += b.sizes[c]
		for d, other := range numbers {
			out.weights[int(to)*k+int(other)] += b.weights[c*len(numbers)+d]
			out.stated[int(to)*k+int(other)] += b.stated[c*len(numbers)+d]
			out.pairs[int(to)*k+int(other)] += b.pairs[c*len(numbers)+d]
		}
	}
	return out
}

// only is the stated block of community c with itself.
func (b *blocks) only(c int) *blocks {
	at := c*len(b.sizes) + c
	return &blocks{sizes: b.sizes[c : c+1], stated: b.stated[at : at+1], pairs: b.pairs[at : at+1]}
}

// pooledBlocks adds up the stated blocks of several networks whose communities correspond.
func pooledBlocks(all []*blocks) *blocks {
	total := newBlocks(len(all[0].sizes))
	for _, b := range all {
		floats.Add(total.sizes, b.sizes)
		floats.Add(total.stated, b.stated)
		floats.Add(total.pairs, b.pairs)
	}
	return total
}

// densities is the mean weight of a pair in each block, or nil when there are too many to store.
func (b *blocks) densities() [][]float64 {
	if b == nil || len(b.sizes) == 0 || len(b.sizes) > maxStored {
		return nil
	}
	means := make([]float64, len(b.stated))
	for at, weight := range b.stated {
		means[at] = weight / max(1, b.pairs[at])
	}
	return rows(means, len(b.sizes))
}

func (b *blocks) shares() []float64 {
	return floats.ScaleTo(make([]float64, len(b.sizes)), 1/floats.Sum(b.sizes), b.sizes)
}

// onlyRanks reports whether there is a core, which is denser within than towards any other community, while each of those is denser towards it than within.
func (b *blocks) onlyRanks() bool {
	if b == nil || len(b.sizes) < 2 {
		return false
	}
	k := len(b.sizes)
	return network.Ranked(k, func(c, d int) float64 { return (b.weights[c*k+d] + b.weights[d*k+c]) / max(1, 2*b.pairs[c*k+d]) })
}

// hollow reports whether there are communities, and next to none of the weight lies within them.
func (b *blocks) hollow() bool {
	if b == nil || len(b.sizes) < 2 {
		return false
	}
	var within float64
	for c := range b.sizes {
		within += math.Abs(b.weights[c*len(b.sizes)+c])
	}
	return within < floats.Norm(b.weights, 1)/50
}

// likelihood is the profile log-likelihood of the degree-corrected blockmodel
// (Karrer and Newman, 2011), up to a constant. Blocks without positive weight add nothing.
func (b *blocks) likelihood() (sum float64) {
	k := len(b.sizes)
	out, in := make([]float64, k), make([]float64, k)
	for at, weight := range b.weights {
		out[at/k] += max(0, weight)
		in[at%k] += max(0, weight)
	}
	for at, weight := range b.weights {
		if weight > 0 {
			sum += weight * math.Log(weight/out[at/k]/in[at%k])
		}
	}
	return sum
}
