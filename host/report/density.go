package report

import (
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	maxBins = 240
	// maxPairs bounds the entries of W that are looked at: a few for each cell.
	maxPairs = 300_000
)

// A density is the matrix W, ordered by community and shrunk to a grid of shades.
type density struct {
	Nodes int `json:"nodes"`
	Bins  int `json:"bins"`
	// Shades runs row after row, from 0 for no weight to 255.
	Shades []byte `json:"shades"`
	// Ends has where each of the largest communities ends, in nodes.
	Ends    []int `json:"ends"`
	Sampled bool  `json:"sampled"`
}

// densityOf orders nodes by group, then by subgroup, which may be nil.
func densityOf(n *network.Network, groups, subgroups network.Labels) *density {
	d := &density{Nodes: n.Nodes, Bins: min(n.Nodes, maxBins)}
	order := make([]int32, n.Nodes)
	for node := range order {
		order[node] = int32(node)
	}
	if subgroups != nil {
		order, _ = sortedBy(order, subgroups)
	}
	order, ends := sortedBy(order, groups)
	d.Ends = ends[:min(len(ends), maxBins)]
	bin, width := make([]uint8, n.Nodes), make([]float64, d.Bins)
	for position, node := range order {
		bin[node] = uint8(int64(position) * int64(d.Bins) / int64(n.Nodes))
		width[bin[node]]++
	}
	cells := make([]float64, d.Bins*d.Bins)
	d.Sampled = eachPair(n, func(i, j int32, weight float64) {
		a, b := int(bin[i]), int(bin[j])
		weight = math.Abs(weight) / (width[a] * width[b])
		cells[a*d.Bins+b] += weight
		cells[b*d.Bins+a] += weight
	})
	d.Shades = shades(cells)
	return d
}

// sortedBy is a stable counting sort of nodes by label, the unassigned last. It also gives where each label ends.
func sortedBy(nodes []int32, labels network.Labels) (sorted []int32, ends []int) {
	ends = labels.Sizes()
	next := make([]int, len(ends)+1)
	for label, size := range ends {
		next[label+1] = next[label] + size
		ends[label] = next[label+1]
	}
	sorted = make([]int32, len(nodes))
	for _, node := range nodes {
		label := int(labels[node])
		if label == network.Unassigned {
			label = len(ends)
		}
		sorted[next[label]] = node
		next[label]++
	}
	return sorted, ends
}

// eachPair visits the pairs within edges, or an unbiased sample of about
// maxPairs of them with their weights scaled up. It reports whether it sampled.
func eachPair(n *network.Network, visit func(i, j int32, weight float64)) (sampled bool) {
	rng := parallel.Stream(0, "density", 0)
	stride := parallel.Chunks(n.Edges(), maxPairs/3)
	for l := range n.Layers {
		layer := &n.Layers[l]
		for start := 0; start < layer.Edges(); start += stride {
			span := min(stride, layer.Edges()-start)
			e := start + rng.IntN(span)
			edge, weight := layer.Edge(e), layer.Weight(e)*float64(span)
			pairs, allowed := len(edge)*(len(edge)-1)/2, maxPairs*stride/n.Edges()+1
			if pairs <= allowed {
				for at, i := range edge {
					for _, j := range edge[:at] {
						visit(i, j, weight)
					}
				}
				continue
			}
			sampled = true
			for range allowed {
				at := rng.IntN(len(edge))
				visit(edge[at], edge[(at+1+rng.IntN(len(edge)-1))%len(edge)], weight*float64(pairs)/float64(allowed))
			}
		}
	}
	return sampled || stride > 1
}

// shades scales cells so that a few heavy ones do not wash out the rest, and the lightest still shows.
func shades(cells []float64) []byte {
	var sample []float64
	for _, at := range spread(len(cells), 4001) {
		if cells[at] > 0 {
			sample = append(sample, cells[at])
		}
	}
	darkest := slices.Max(append(slices.Clip(cells), 0))
	if slices.Sort(sample); len(sample) > 0 {
		darkest = sample[len(sample)*95/100]
	}
	var curve [1024]byte // A power for each cell would take longer than all the rest.
	for i := range curve {
		curve[i] = byte(20 + 235*math.Pow(float64(i)/float64(len(curve)-1), 0.8))
	}
	shades := make([]byte, len(cells))
	for i, cell := range cells {
		if cell > 0 {
			shades[i] = curve[uint(min(1, cell/darkest)*float64(len(curve)-1))%uint(len(curve))]
		}
	}
	return shades
}
