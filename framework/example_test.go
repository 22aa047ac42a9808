package framework_test

import (
	"context"
	"fmt"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
)

// A plugin passes its component to Serve. A test runs it in place, as here.
func ExampleNewPartitioner() {
	type params struct {
		MinSize int `default:"2" min:"1" help:"smaller components stay unassigned"`
	}
	components := framework.NewPartitioner("components", "Connected components.",
		func(_ context.Context, in framework.PartitionInput, p params) (framework.Labels, error) {
			labels := in.Network.Components()
			sizes := labels.Sizes()
			for node, label := range labels {
				if sizes[label] < p.MinSize {
					labels[node] = network.Unassigned
				}
			}
			return labels, nil
		})

	request := &framework.Request{Network: network.Graph(6, []int32{0, 1, 1, 2, 3, 4}, nil)}
	response, err := components.Run(context.Background(), request, nil)
	fmt.Println(response.Labels, err)
	// Output: [0 0 0 1 1 -1] <nil>
}
