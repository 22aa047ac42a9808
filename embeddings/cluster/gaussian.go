package cluster

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// leastRidge is the least share of the prior variance in a component's
// covariance. It is small, since a flat component can be real: the nodes that no
// edge reaches have right points of zero.
const leastRidge = 1e-4

// A gaussian is one weighted component of a mixture.
type gaussian struct {
	mean []float64
	// whiten is the inverse of the covariance's lower Cholesky factor.
	whiten []float64
	// logScale is the logarithm of the weight over the root of the determinant.
	logScale float64
}

// fitGaussian fits the points, each weighted by its share.
func fitGaussian(c cloud, shares []float64, prior float64) gaussian {
	d, mass := c.dim(), floats.Sum(shares)
	g := gaussian{mean: make([]float64, d), whiten: make([]float64, d*d), logScale: math.Log(mass / float64(c.size()))}
	for i, share := range shares {
		if share > 0 {
			floats.AddScaled(g.mean, share/mass, c.at(i))
		}
	}
	offset := make([]float64, d)
	for i, share := range shares {
		if share > 0 {
			for a, x := range floats.SubTo(offset, c.at(i), g.mean) {
				row, scale := g.whiten[a*d:][:a+1], share*x
				for b := range row {
					row[b] += scale * offset[b]
				}
			}
		}
	}
	// The prior rules a component with too few points to span the space, which would otherwise collapse onto them.
	ridge := prior * max(leastRidge, math.Exp(-mass/float64(d+1)))
	floats.Scale(1/max(1, mass), g.whiten)
	for a := range d {
		g.whiten[a*d+a] = g.whiten[a*d+a]*(1+1e-10) + ridge
	}
	factor, _ := lapack64.Potrf(blas64.Symmetric{N: d, Stride: d, Data: g.whiten, Uplo: blas.Lower})
	lapack64.Trtri(factor)
	for a := range d {
		g.logScale += math.Log(g.whiten[a*d+a])
	}
	return g
}

// logDensities calls visit, on all threads, with each place and the logarithm of
// each component's weighted density there, less a constant that they share.
func (c cloud) logDensities(components []gaussian, visit func(i int, logs []float64)) {
	d, k := c.dim(), len(components)
	// Column j*d+a gives coordinate a of a point whitened by component j.
	whitener := ruler{c, k * d, make([]float64, (d+2)*k*d)}
	for j, g := range components {
		for a := range d {
			for b, w := range g.whiten[a*d:][:a+1] {
				whitener.columns[b*k*d+j*d+a] = w
				whitener.columns[(d+1)*k*d+j*d+a] -= w * (g.mean[b] - c.mean[b])
			}
		}
	}
	whitener.each(func(i int, whitened []float64) {
		for j := range components {
			var square float64
			for _, z := range whitened[j*d:][:d] {
				square += z * z
			}
			whitened[j] = components[j].logScale - square/2
		}
		visit(i, whitened[:k])
	})
}
