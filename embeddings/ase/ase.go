// Package ase is the adjacency spectral embedding (Sussman, Tang, Fishkind and
// Priebe, 2012): the rows of V sqrt(|Λ|), for the eigenvalues of largest magnitude.
package ase

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/embeddings/dimension"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// ASE embeds a network by its similarity matrix W. A directed network is
// embedded by the singular vectors of its adjacency matrix, as left and right
// halves of Dim columns each.
type ASE struct {
	dimension.Choice
	// Augment puts degree / (n - 1) on the diagonal, in place of the loops that a network lacks.
	Augment bool
	// SkipNoise leaves the noise edge at 0, which saves its estimate. It suits a given Dim that is not Rough.
	SkipNoise bool
}

// An Embedding is points, and how their dimension was settled.
type Embedding struct {
	*network.Points
	// Scree holds the signed eigenvalues, or the singular values, that were looked at.
	Scree     []float64
	NoiseEdge float64
	// Capped says that the rule stopped looking above the noise edge.
	Capped bool
	// Converged is false when the eigensolver ran out of steps.
	Converged bool
}

// Embed embeds the undirected network n, whose similarity matrix is w.
func (a ASE) Embed(ctx context.Context, n *network.Network, w linalg.Operator) (*Embedding, error) {
	if a.Augment {
		w = linalg.Shift(w, 1, loops(w))
	}
	m := dimension.Matrix{Operator: w, End: linalg.LargestMagnitude}
	if !a.SkipNoise {
		m.Edge = dimension.NoiseEdge(n, nil)
	}
	spectrum, err := a.Solve(ctx, m)
	if err != nil {
		return nil, err
	}
	return FromSpectrum(n, spectrum, m.Edge), nil
}

// EmbedDirected embeds n as U sqrt(Σ) beside V sqrt(Σ), where its adjacency matrix is U Σ V'.
func (a ASE) EmbedDirected(ctx context.Context, n *network.Network) (*Embedding, error) {
	forth, back := linalg.Adjacency(n)
	// A A' is worked in units of the largest degree, so that it stays finite.
	unit, diagonal := cmp.Or(floats.Norm(linalg.Degrees(forth), math.Inf(1)), 1), make([]float64, n.Nodes)
	if a.Augment {
		floats.ScaleTo(diagonal, 0.5/unit, loops(linalg.Sum(forth, back)))
	}
	forth, back = linalg.Shift(forth, 1/unit, diagonal), linalg.Shift(back, 1/unit, diagonal)
	var edge float64
	if !a.SkipNoise {
		edge = dimension.DirectedNoiseEdge(n)
	}
	spectrum, err := a.Solve(ctx, dimension.Matrix{Operator: linalg.Product(forth, back), Edge: edge / unit, Squared: true})
	if err != nil {
		return nil, err
	}
	floats.Scale(unit, spectrum.Scree)
	dim := len(spectrum.Values)
	values := spectrum.Scree[:dim]
	points := network.NewPoints(n.Nodes, 2*dim)
	points.Values, points.Halves = slices.Concat(values, values), true
	coords := linalg.DenseOf(n.Nodes, 2*dim, points.Coords)
	tidy(n, spectrum.Vectors, values)
	linalg.Copy(coords.Slice(0, n.Nodes, 0, dim), spectrum.Vectors)
	right := make([]float64, n.Nodes)
	for j, value := range values {
		if value > 0 {
			back.Apply(right, spectrum.Vectors.Column(j))
			floats.Scale(unit/value, right)
			linalg.Copy(coords.Slice(0, n.Nodes, dim+j, dim+j+1), linalg.DenseOf(n.Nodes, 1, right))
		}
	}
	// A node that no edge leaves has a left point of zero. Its entries are only the eigensolver's error.
	for node, sends := range senders(n) {
		if !sends && !a.Augment {
			clear(points.Row(node)[:dim])
		}
	}
	return &Embedding{points, spectrum.Scree, edge, spectrum.Capped, spectrum.Converged}, nil
}

// FromSpectrum scales the eigenvectors of a matrix on n's nodes by the roots of their values, in place.
func FromSpectrum(n *network.Network, spectrum *dimension.Spectrum, edge float64) *Embedding {
	tidy(n, spectrum.Vectors, spectrum.Values)
	points := &network.Points{Rows: n.Nodes, Dim: len(spectrum.Values), Coords: spectrum.Vectors.Data, Values: spectrum.Values}
	return &Embedding{points, spectrum.Scree, edge, spectrum.Capped, spectrum.Converged}
}

func loops(w linalg.Operator) []float64 {
	degrees := linalg.Degrees(w)
	floats.Scale(1/float64(max(1, len(degrees)-1)), degrees)
	return degrees
}

// senders marks the nodes that some edge leaves.
func senders(n *network.Network) []bool {
	sends := make([]bool, n.Nodes)
	for _, layer := range n.Layers {
		for at, node := range layer.Members {
			sends[node] = sends[node] || !layer.Directed || at%2 == 0
		}
	}
	return sends
}
