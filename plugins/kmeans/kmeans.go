// Package kmeans binds k-means to the clusterer's role.
package kmeans

import (
	"context"

	"github.com/coterie/coterie/embeddings/cluster"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/clusterer"
)

type params struct {
	Starts framework.Auto[int] `min:"1" max:"10000" help:"most starts; they end once two agree"`
}

// Component is the clusterer "kmeans".
func Component() framework.Component {
	return framework.NewClusterer("kmeans", "k-means; chooses k by the silhouette.", run)
}

func run(ctx context.Context, in framework.ClusterInput, p params) (framework.Labels, error) {
	labels, err := cluster.KMeans{K: in.K, Starts: p.Starts.Or(0), Seed: in.Seed}.Cluster(ctx, in.Points)
	clusterer.Report(in, labels)
	return labels, err
}
