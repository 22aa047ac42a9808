// Package angle binds the hierarchical paper's clustering by angles to the clusterer's role.
package angle

import (
	"context"

	"github.com/coterie/coterie/embeddings/cluster"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/clusterer"
)

type params struct {
	Polish bool `default:"true" help:"finish with k-means on the sphere, since the seeds tend to be outliers"`
}

// Component is the clusterer "angle".
func Component() framework.Component {
	return framework.NewClusterer("angle", "Seeds at wide angles, as in the hierarchical paper; chooses k by the silhouette.", run)
}

func run(ctx context.Context, in framework.ClusterInput, p params) (framework.Labels, error) {
	labels, err := cluster.Angle{K: in.K, Rough: !p.Polish, Seed: in.Seed}.Cluster(ctx, in.Points)
	clusterer.Report(in, labels)
	return labels, err
}
