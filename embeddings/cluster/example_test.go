package cluster_test

import (
	"context"
	"fmt"

	"github.com/coterie/coterie/embeddings/cluster"
	"github.com/coterie/coterie/framework/network"
)

func ExampleKMeans() {
	points := &network.Points{Rows: 6, Dim: 2, Coords: []float64{
		1, 0.1, 0.1, 1, 0.9, 0, 0, 0, 0, 1.1, 1.1, 0,
	}}
	labels, _ := cluster.KMeans{K: 2}.Cluster(context.Background(), points)
	fmt.Println(labels)
	// Output: [0 1 0 -1 1 0]
}

func ExampleLinkage_Group() {
	d := &network.Dissimilarities{
		Count:    3,
		S:        []float64{0, 0.3, 0.01, 0.3, 0, 0.5, 0.01, 0.5, 0},
		Critical: []float64{0, 0.02, 0.02, 0.02, 0, 0.02, 0.02, 0.02, 0},
	}
	labels, tree, _ := cluster.Linkage{}.Group(context.Background(), d)
	fmt.Println(labels, tree)
	// Output: [0 1 0] [{0 2 0.5} {1 3 20}]
}
