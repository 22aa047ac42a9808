// Package linkage binds agglomerative clustering to the clusterer's role.
package linkage

import (
	"context"

	"github.com/coterie/coterie/embeddings/cluster"
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/clusterer"
)

// maxMerges bounds the dendrogram that a result stores.
const maxMerges = 512

type params struct {
	Method cluster.Method `default:"average" choices:"average,complete,single,ward" help:"how far apart two clusters are"`
}

// Component is the clusterer "linkage".
func Component() framework.Component {
	const help = "Agglomerative clustering of points, or of networks into motifs that differ by more than chance."
	return framework.NewClusterer("linkage", help, run).With(framework.ClustersDissimilarities)
}

func run(ctx context.Context, in framework.ClusterInput, p params) (labels framework.Labels, err error) {
	method := cluster.Linkage{K: in.K, Method: p.Method, Seed: in.Seed}
	var tree cluster.Dendrogram
	if in.Dissimilarities != nil {
		labels, tree, err = method.Group(ctx, in.Dissimilarities)
	} else {
		labels, tree, err = method.Cluster(ctx, in.Points)
	}
	if len(tree) > 0 && len(tree) <= maxMerges {
		in.Record("dendrogram", tree)
	}
	clusterer.Report(in, labels)
	return labels, err
}
