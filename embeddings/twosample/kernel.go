package twosample

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// A Statistic is a distance between two distributions of points.
type Statistic int

const (
	// MMD is the unbiased squared maximum mean discrepancy with the kernel
	// exp(-|x - y|² / (2 σ²)) (Gretton and others, 2012).
	MMD Statistic = iota
	// Energy is 2 E|X - Y| - E|X - X'| - E|Y - Y'| (Székely and Rizzo, 2013),
	// which is the same with the kernel -|x - y|.
	Energy
)

// stripe is how many terms a sum in single precision takes.
const stripe = 4 * linalg.CloudTile

// A kernel works on points in units of the bandwidth.
type kernel struct {
	radial linalg.Radial
	// weights is all 1, or all -1 for Energy.
	weights []float32
	// atZero is the kernel between a point and itself.
	atZero float64
	// unit converts a statistic back to the points' own scale.
	unit  float64
	space *gramSpace
}

func (s Statistic) kernel(bandwidth float64, space *gramSpace) kernel {
	if s == Energy {
		return kernel{linalg.Distance, slices.Repeat([]float32{-1}, stripe), 0, bandwidth, space}
	}
	return kernel{linalg.Gaussian, slices.Repeat([]float32{1}, stripe), 1, 1, space}
}

// A cloud is points in units of the bandwidth, in random order.
type cloud struct {
	coords []float32
	dim    int
}

func newCloud(p *network.Points, bandwidth float64) cloud {
	return cloud{linalg.Narrow(p.Coords, 1/bandwidth), p.Dim}
}

func (c cloud) rows() int { return len(c.coords) / c.dim }

// slice is the points from lo up to hi, or to the end.
func (c cloud) slice(lo, hi int) cloud {
	return cloud{c.coords[min(lo, c.rows())*c.dim : min(hi, c.rows())*c.dim], c.dim}
}

func (c cloud) targets() linalg.Cloud { return linalg.NewCloud(c.coords, c.dim) }

// add adds to totals the kernel between each target and all the sources. Single
// precision carries only short sums. Scratch is as long as totals.
func (k kernel) add(totals []float64, scratch []float32, targets linalg.Cloud, sources cloud) {
	for lo := 0; lo < sources.rows(); lo += stripe {
		part := sources.slice(lo, lo+stripe)
		clear(scratch)
		k.radial.Add(scratch, targets, part.coords, k.weights[:part.rows()])
		for t, v := range scratch {
			totals[t] += float64(v)
		}
	}
}

func (k kernel) sum(x, y cloud) float64 {
	totals := make([]float64, x.rows())
	k.add(totals, make([]float32, x.rows()), x.targets(), y)
	return floats.Sum(totals)
}

// between is the mean kernel from x to y.
func (k kernel) between(x, y cloud) float64 {
	sum := parallel.Sum(x.rows(), 8*stripe, func(lo, hi int) float64 { return k.sum(x.slice(lo, hi), y) })
	return sum / float64(x.rows()) / float64(y.rows())
}

// within is the mean kernel between different points of x.
func (k kernel) within(x cloud) float64 {
	n := x.rows()
	if n == 1 {
		return k.atZero
	}
	const band = 2 * linalg.CloudTile
	sum := parallel.Sum(n, 8*stripe, func(from, to int) (sum float64) {
		for lo := from; lo < to; lo += band {
			part := x.slice(lo, lo+band)
			sum += k.sum(part, part) + 2*k.sum(part, x.slice(0, lo))
		}
		return sum
	})
	return (sum/float64(n) - k.atZero) / float64(n-1)
}

// A gramSpace holds one matrix at a time, in both precisions.
type gramSpace struct {
	narrow linalg.Dense[float32]
	wide   []float64
}

// grams lends them. Fresh memory for each pair would cost more than filling it.
var grams = sync.Pool{New: func() any { return new(gramSpace) }}

// gram is the kernel between all the points of x, centred in rows and columns. It overwrites the last one.
func (k kernel) gram(x cloud) []float64 {
	n := x.rows()
	k.space.wide = slices.Grow(k.space.wide[:0], n*n)[:n*n]
	gram, means := k.space.wide, make([]float64, n)
	k.space.narrow = k.radial.Matrix(k.space.narrow.Data, x.targets(), x.coords)
	for i := range n {
		row, sign := gram[i*n:][:n], float64(k.weights[0])
		for j, v := range k.space.narrow.Row(i) {
			row[j] = sign * float64(v)
		}
		means[i] = floats.Sum(row) / float64(n)
	}
	mean := floats.Sum(means) / float64(n)
	for i := range n {
		floats.Sub(gram[i*n:][:n], means)
		floats.AddConst(mean-means[i], gram[i*n:][:n])
	}
	return gram
}

// bandwidthOf is σ for points of this dimension and typical distance. A narrow
// kernel sees a block move that a wide one would blur. In many dimensions no two
// points are near, so it widens.
func bandwidthOf(typical float64, dim int) float64 {
	return typical * min(max(0.15*math.Sqrt(float64(dim)), 0.27), 0.5)
}

// typicalDistance is that between two points of one sample, which no alignment
// changes. The samples are in random order. It is a trimmed mean: hubs would sway
// a mean, and a median jumps when half of the pairs lie within blocks.
//
// It is at least the share finest of the points' length.
func typicalDistance(x, y *network.Points, finest float64) float64 {
	const pairs = 128
	var distances []float64
	var norm float64
	for _, p := range []*network.Points{x, y} {
		norms := make([]float64, 0, pairs)
		for i := range pairs {
			a := p.Row(i % p.Rows)
			if d := floats.Distance(a, p.Row((i+pairs+1+i/p.Rows)%p.Rows), 2); d > 0 {
				distances = append(distances, d)
			}
			norms = append(norms, floats.Norm(a, 2))
		}
		norm = max(norm, trimmedMean(norms))
	}
	typical := max(trimmedMean(distances), finest*norm)
	if typical < 1e-150 || math.IsInf(typical, 0) {
		return 1
	}
	return typical
}

// finestOf is the least difference worth resolving between points, as a share of their length. Points that coincide but for rounding must
// not set the scale. Nor must one edge more or less: in a nearly complete graph that leaves a lattice, which chance shifts as a whole.
func finestOf(pair [2]*sample) float64 {
	degree := math.Inf(1)
	for _, s := range pair {
		degree = min(degree, float64(s.Network.Incidences())/float64(s.rows()))
	}
	return max(3e-3, min(0.08, 4/degree))
}

func trimmedMean(values []float64) float64 {
	slices.Sort(values)
	kept := values[:len(values)-len(values)/10]
	return floats.Sum(kept) / float64(max(len(kept), 1))
}
