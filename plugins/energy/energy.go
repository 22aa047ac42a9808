// Package energy is the energy two-sample test, as a dissimilarity.
package energy

import (
	"context"

	"github.com/coterie/coterie/embeddings/twosample"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/pairwise"
)

// Component is the dissimilarity "energy".
func Component() framework.Component {
	return framework.NewDissimilarity("energy", "Energy distance between aligned embeddings.", compare)
}

func compare(ctx context.Context, in framework.DissimilarityInput, p pairwise.UnmatchedParams) (*framework.Dissimilarities, error) {
	return pairwise.Run(ctx, in, p.Test(in.Call, twosample.Energy))
}
