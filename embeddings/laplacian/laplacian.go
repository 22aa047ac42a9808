// Package laplacian is the regularised Laplacian spectral embedding (Qin and
// Rohe, 2013): the adjacency embedding of (D + τ)^(-1/2) W (D + τ)^(-1/2).
package laplacian

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/embeddings/ase"
	"github.com/coterie/coterie/embeddings/dimension"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// Laplacian embeds a network, without its directions. D holds the degrees by absolute weights.
type Laplacian struct {
	dimension.Choice
	// Regularization is τ as a share of the mean degree, from 0. See DefaultRegularization.
	Regularization float64
	// Sign is 1 to take the largest eigenvalues, and -1 for the largest in magnitude.
	// With 0, negative ones are taken only from beyond the noise edge.
	Sign int
}

// DefaultRegularization makes τ the degree that log(n) edges give a node, or the
// mean degree if that is less. So many edges make a row concentrate (Le, Levina
// and Vershynin, 2017), and more would only shrink the small communities' eigenvalues.
func DefaultRegularization(n *network.Network) float64 {
	return min(1, float64(n.Nodes)*math.Log(float64(n.Nodes+1))/float64(1+n.Incidences()))
}

// Embed embeds n, whose similarity matrix is w.
func (l Laplacian) Embed(ctx context.Context, n *network.Network, w linalg.Operator) (*ase.Embedding, error) {
	scale, err := l.scale(n, w)
	if err != nil {
		return nil, err
	}
	m := dimension.Matrix{Operator: linalg.Scale(w, scale), Edge: dimension.NoiseEdge(n, scale)}
	if l.Sign != 1 {
		m.End = linalg.LargestMagnitude
	}
	spectrum, err := l.Solve(ctx, m)
	if err == nil && l.Sign == 0 && slices.ContainsFunc(spectrum.Values, func(v float64) bool { return -m.Edge <= v && v < 0 }) {
		err = l.preferPositive(ctx, m, spectrum)
	}
	if err != nil {
		return nil, err
	}
	return ase.FromSpectrum(n, spectrum, m.Edge), nil
}

// Communities is how many the embedding of n shows. One column usually tells only of the degrees, but
// where negative weights cancel them, every column above the noise tells one community more from the rest.
func Communities(n *network.Network, e *ase.Embedding) int {
	signed := slices.ContainsFunc(n.Layers, func(l network.Layer) bool { return l.WeightRange().Least < 0 })
	if !signed || math.Abs(e.Values[0]) <= e.NoiseEdge {
		return e.Dim
	}
	// spanned is the share of the constant vector that lies in the columns' span.
	var spanned float64
	for j, value := range e.Values {
		sum := floats.Sum(linalg.DenseOf(e.Rows, e.Dim, e.Coords).Column(j))
		spanned += sum * sum / math.Abs(value) / float64(e.Rows)
	}
	if spanned < 0.5 {
		return e.Dim + 1
	}
	return e.Dim
}

// preferPositive replaces the pairs under the noise edge by the next largest.
func (l Laplacian) preferPositive(ctx context.Context, m dimension.Matrix, spectrum *dimension.Spectrum) error {
	strong, negative := 0, 0
	for ; math.Abs(spectrum.Values[strong]) > m.Edge; strong++ {
		if spectrum.Values[strong] < 0 {
			negative++
		}
	}
	dim := len(spectrum.Values)
	l.Dim, m.End = dim-negative, linalg.Largest
	largest, err := l.Solve(ctx, m)
	if err != nil {
		return err
	}
	copy(spectrum.Values[strong:], largest.Values[strong-negative:])
	copy(spectrum.Scree, spectrum.Values)
	linalg.Copy(spectrum.Vectors.Slice(0, m.Size(), strong, dim), largest.Vectors.Slice(0, m.Size(), strong-negative, l.Dim))
	spectrum.Converged = spectrum.Converged && largest.Converged
	return nil
}

// scale is the diagonal of (D + τ)^(-1/2), with 0 for an isolated node.
func (l Laplacian) scale(n *network.Network, w linalg.Operator) ([]float64, error) {
	absolute := &network.Network{Nodes: n.Nodes, Layers: slices.Clone(n.Layers)}
	for i, layer := range n.Layers {
		if layer.WeightRange().Least < 0 {
			weights := make([]float64, len(layer.Weights))
			for e, weight := range layer.Weights {
				weights[e] = math.Abs(weight)
			}
			absolute.Layers[i].Weights, w = weights, nil
		}
	}
	if w == nil {
		w = linalg.Unformed(absolute)
	}
	scale := linalg.Degrees(w)
	var mean float64
	for _, degree := range scale {
		mean += degree / float64(n.Nodes)
	}
	if math.IsInf(mean, 1) {
		return nil, network.Refuse("a node's weights are too large to add up; scale the weights down")
	}
	for i, degree := range scale {
		if degree > 0 {
			scale[i] = 1 / math.Sqrt(degree+l.Regularization*mean)
		}
	}
	return scale, nil
}
