package refine_test

import (
	"context"
	"fmt"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/refine"
)

// Two cliques of four nodes, joined by one edge.
var barbell = network.Graph(8, []int32{0, 1, 0, 2, 0, 3, 1, 2, 1, 3, 2, 3, 3, 4, 4, 5, 4, 6, 4, 7, 5, 6, 5, 7, 6, 7}, nil)

func ExampleSearch() {
	result, err := refine.Search{}.Partition(context.Background(), barbell)
	if err != nil {
		panic(err)
	}
	fmt.Println(result.K, result.Sign, result.Labels.BySize())
	// Output: 2 1 [0 0 0 0 1 1 1 1]
}

func ExampleRefiner() {
	result, err := refine.Refiner{}.Refine(context.Background(), barbell, network.Labels{0, 0, 0, 0, 0, 1, 1, 1})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Labels)
	// Output: [0 0 0 0 1 1 1 1]
}
