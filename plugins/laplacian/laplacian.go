// Package laplacian binds the regularised Laplacian embedding to the embedding's role.
package laplacian

import (
	"context"

	"github.com/coterie/coterie/embeddings/dimension"
	"github.com/coterie/coterie/embeddings/laplacian"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/derived"
	"github.com/coterie/coterie/plugins/internal/spectrum"
)

type params struct {
	spectrum.Params
	Rule           dimension.Rule          `default:"gap" choices:"gap,noise,elbow" help:"choose dim, and k with it, by the largest gap; or dim alone by the noise edge or the elbows"`
	Regularization framework.Auto[float64] `min:"0" max:"1000" help:"share of the mean degree that is added to each degree; auto adds that of log(n) edges, and at most 1"`
}

// Component is the embedding "laplacian".
func Component() framework.Component {
	return framework.NewEmbedding("laplacian", "Regularised Laplacian spectral embedding; can choose k.", run)
}

func run(ctx context.Context, in framework.EmbeddingInput, p params) (*framework.Points, error) {
	choice, err := p.Choice(in, p.Rule)
	if err != nil {
		return nil, err
	}
	method := laplacian.Laplacian{Choice: choice, Sign: in.Sign, Regularization: p.Regularization.Or(laplacian.DefaultRegularization(in.Network))}
	view := derived.Of(in.Network)
	embedding, err := method.Embed(ctx, view.Network, view.Operator())
	if err != nil {
		return nil, err
	}
	if !p.Regularization.Given {
		in.Choose("regularization", method.Regularization)
	}
	if choice.Dim == 0 && p.Rule == dimension.Gap {
		in.Choose("k", laplacian.Communities(view.Network, embedding))
	}
	return view.Points(p.Report(in, embedding)), nil
}
