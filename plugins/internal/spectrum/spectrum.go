// Package spectrum holds what the spectral embeddings' components share.
package spectrum

import (
	"fmt"

	"github.com/coterie/coterie/embeddings/ase"
	"github.com/coterie/coterie/embeddings/dimension"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/memory"
)

// shownValues is the most eigenvalues that a report draws.
const shownValues = 200

// Params are the parameters of every spectral embedding.
type Params struct {
	Dim      framework.Auto[int] `min:"1" max:"10000" help:"dimension; auto takes k if that is known, and else follows the rule"`
	Elbow    int                 `default:"2" min:"1" help:"which elbow the rule elbow takes"`
	MaxDim   framework.Auto[int] `min:"1" max:"10000" help:"most eigenvalues that the rule looks at"`
	Residual float64             `default:"1e-5" min:"1e-13" max:"0.01" help:"largest residual of an eigenpair, as a share of the largest eigenvalue; from 0.001, vectors in the noise stay rough"`
}

// Choice is the choice of dimension for this input. It refuses one that memory cannot hold.
func (p Params) Choice(in framework.EmbeddingInput, rule dimension.Rule) (dimension.Choice, error) {
	choice := dimension.Choice{
		Dim: p.Dim.Or(in.K), Rough: !p.Dim.Given || p.Residual >= 1e-3, Rule: rule, Elbow: p.Elbow, Max: p.MaxDim.Or(0), Residual: p.Residual, Seed: in.Seed,
	}
	return choice, Admit(in.Network.Nodes, max(choice.Dim, choice.Max))
}

// Admit refuses more eigenvectors than memory can hold. The eigensolver keeps seven blocks in single precision, and then the answer in double.
func Admit(nodes, vectors int) error {
	vectors = min(nodes, vectors)
	return memory.Admit(36*float64(nodes)*float64(vectors), fmt.Sprintf("%d dimensions of %d nodes", vectors, nodes), "ask for fewer")
}

// Report tells the host how the embedding came about, and gives its points.
func (p Params) Report(in framework.EmbeddingInput, e *ase.Embedding) *framework.Points {
	dim := e.Width()
	in.Record("spectrum", e.Scree[:min(len(e.Scree), shownValues)])
	in.Record("noise_edge", e.NoiseEdge)
	if !p.Dim.Given {
		in.Choose("dim", dim)
	} else if dim < p.Dim.Value {
		in.Note("A network of %d nodes has only %d dimensions, not %d.", e.Rows, dim, p.Dim.Value)
	}
	if e.Capped {
		in.Record("capped", true)
		in.Note("All of the first %d eigenvalues lie above the noise; raise max_dim to look at more.", len(e.Scree))
	}
	if !e.Converged {
		in.Note("The eigenvalues lie too close together to separate in the steps allowed, so the points are approximate.")
	}
	return e.Points
}
