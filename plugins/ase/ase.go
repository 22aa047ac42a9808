// Package ase binds the adjacency spectral embedding to the embedding's role.
package ase

import (
	"context"

	"github.com/coterie/coterie/embeddings/ase"
	"github.com/coterie/coterie/embeddings/dimension"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/derived"
	"github.com/coterie/coterie/plugins/internal/spectrum"
)

type params struct {
	spectrum.Params
	Rule    dimension.Rule `default:"noise" choices:"noise,elbow" help:"choose dim by the eigenvalues above the noise edge, or by Zhu and Ghodsi's elbows"`
	Augment bool           `default:"false" help:"put degree / (n - 1) on the diagonal"`
}

// Component is the embedding "ase".
func Component() framework.Component {
	return framework.NewEmbedding("ase", "Adjacency spectral embedding; left and right points for a directed network.", run)
}

func run(ctx context.Context, in framework.EmbeddingInput, p params) (*framework.Points, error) {
	choice, err := p.Choice(in, p.Rule)
	if err != nil {
		return nil, err
	}
	view := derived.Of(in.Network)
	var embedding *ase.Embedding
	if method := (ase.ASE{Choice: choice, Augment: p.Augment}); in.Network.Directed() {
		embedding, err = method.EmbedDirected(ctx, view.Network)
	} else {
		embedding, err = method.Embed(ctx, view.Network, view.Operator())
	}
	if err != nil {
		return nil, err
	}
	return view.Points(p.Report(in, embedding)), nil
}
