// Package admm binds the dense ADMM solver to the relaxation's role.
package admm

import (
	"context"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/memory"
	"github.com/coterie/coterie/solvers/admm"
)

type params struct {
	MaxIterations int `default:"20000" min:"1" help:"iterations after which the best point so far is given with its bound"`
}

// Component is the relaxation "admm".
func Component() framework.Component {
	const help = "The semidefinite program for two or more communities, on dense matrices, with a proved bound."
	return framework.NewRelaxation("admm", help, solve).With(framework.ChoosesSign)
}

func solve(ctx context.Context, in framework.RelaxationInput, p params) (*framework.Solution, error) {
	solver := admm.Solver{
		Tolerance: in.Tolerance, Iterations: p.MaxIterations, Memory: memory.Free(), Deadline: in.Deadline, Seed: in.Seed,
		Trace: func(iterate framework.Iterate) {
			in.Trace(iterate)
			in.Progress("iterations", iterate.Iteration, 0)
		},
	}
	solution, err := solver.Solve(ctx, in.Network, in.Problem)
	if err == nil && in.Problem.Sign == 0 {
		in.Choose("sign", solution.Problem.Sign)
	}
	return solution, err
}
