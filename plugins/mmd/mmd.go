// Package mmd is the kernel two-sample test of the hierarchical paper, as a dissimilarity.
package mmd

import (
	"context"

	"github.com/coterie/coterie/embeddings/twosample"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/pairwise"
)

type params struct {
	pairwise.UnmatchedParams
	Bandwidth framework.Auto[float64] `min:"1e-100" help:"the Gaussian kernel's sigma; auto follows the distances between each pair's points"`
}

// Component is the dissimilarity "mmd".
func Component() framework.Component {
	return framework.NewDissimilarity("mmd", "Maximum mean discrepancy between aligned embeddings, with a Gaussian kernel.", compare)
}

func compare(ctx context.Context, in framework.DissimilarityInput, p params) (*framework.Dissimilarities, error) {
	test := p.Test(in.Call, twosample.MMD)
	test.Bandwidth = p.Bandwidth.Value
	return pairwise.Run(ctx, in, test)
}
