package spectral_test

import (
	"context"
	"fmt"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/spectral"
)

func ExampleSolver_Solve() {
	// Two triangles, joined by the edge 2-3.
	net := network.Graph(6, []int32{0, 1, 0, 2, 1, 2, 2, 3, 3, 4, 3, 5, 4, 5}, nil).Canonical()
	s, _ := spectral.Solver{}.Solve(context.Background(), net, network.Problem{Kind: network.Bisection, Sign: 1, K: 2})
	fmt.Printf("objective %.2f, bound %.2f\n", s.Objective, s.Bound)
	// Output: objective 5.00, bound 5.20
}
