// Package gmm binds the Gaussian mixture to the clusterer's role.
package gmm

import (
	"context"

	"github.com/coterie/coterie/embeddings/cluster"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/clusterer"
)

type params struct {
	Starts int `default:"10" min:"1" max:"1000" help:"starts of EM"`
}

// Component is the clusterer "gmm".
func Component() framework.Component {
	return framework.NewClusterer("gmm", "A Gaussian mixture with full covariances; chooses k by BIC.", run)
}

func run(ctx context.Context, in framework.ClusterInput, p params) (framework.Labels, error) {
	labels, err := cluster.Mixture{K: in.K, Starts: p.Starts, Seed: in.Seed}.Cluster(ctx, in.Points)
	clusterer.Report(in, labels)
	return labels, err
}
