// Package procrustes is the test for networks on the same nodes, as a dissimilarity.
package procrustes

import (
	"context"

	"github.com/coterie/coterie/embeddings/twosample"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/pairwise"
)

// Component is the dissimilarity "procrustes".
func Component() framework.Component {
	return framework.NewDissimilarity("procrustes", "Distance between the embeddings of networks on the same nodes, node by node.", compare)
}

func compare(ctx context.Context, in framework.DissimilarityInput, p pairwise.Params) (*framework.Dissimilarities, error) {
	return pairwise.Run(ctx, in, twosample.Matched{Options: p.Options(in.Call)})
}
