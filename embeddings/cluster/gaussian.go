package cluster

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
)

// priorPoints is the weight, in points, of the spherical prior in a component's
// covariance. Without it a component can shrink onto a few points, or onto the
// plane of the nodes that have edges in one direction only.
const priorPoints = 1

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
	for a := range d {
		g.whiten[a*d+a] = g.whiten[a*d+a]*(1+1e-10) + priorPoints*prior
	}
	floats.Scale(1/(mass+priorPoints), g.whiten)
	factor, _ := lapack64.Potrf(blas64.Symmetric{N: d, Stride: d, Data: g.whiten, Uplo: blas.Lower})
	lapack64.Trtri(factor)
	for a := range d {
		g.logScale += math.Log(g.whiten[a*d+a])
	}
	return g
}

// logDensity leaves out the constant that all components share.
func (g *gaussian) logDensity(x, offset []float64) float64 {
	d, square := len(x), 0.0
	for a := range x {
		offset[a] = x[a] - g.mean[a]
		var z float64
		for b, w := range g.whiten[a*d:][:a+1] {
			z += w * offset[b]
		}
		square += z * z
	}
	return g.logScale - square/2
}
