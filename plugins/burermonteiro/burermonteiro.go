// Package burermonteiro serves the low-rank solver of the bisection and max-cut programs.
package burermonteiro

import (
	"context"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/derived"
	"github.com/coterie/coterie/solvers/burermonteiro"
)

type params struct {
	Rank          framework.Auto[int] `min:"1" max:"1024" help:"columns of the first factor, rounded up to a multiple of 8; more are added as needed"`
	MaxIterations int                 `default:"100000" min:"1" help:"sweeps over the nodes, after which the best point so far is given with its bound"`
}

// Component is the relaxation "burer-monteiro".
func Component() framework.Component {
	const help = "The semidefinite program for two communities, through a thin factor, with a proved bound."
	return framework.NewRelaxation("burer-monteiro", help, solve).With(framework.ChoosesSign)
}

func solve(ctx context.Context, in framework.RelaxationInput, p params) (*framework.Solution, error) {
	solver := burermonteiro.Solver{
		Tolerance: in.Tolerance, Rank: p.Rank.Or(0), Sweeps: p.MaxIterations, Deadline: in.Deadline, Seed: in.Seed,
		Trace: func(iterate framework.Iterate) {
			in.Trace(iterate)
			in.Progress("sweeps", iterate.Iteration, 0)
		},
	}
	view := derived.Of(in.Network)
	solution, err := solver.Solve(ctx, view.Network, in.Problem)
	if err != nil {
		return nil, err
	}
	if in.Problem.Sign == 0 {
		in.Choose("sign", solution.Problem.Sign)
	}
	in.Record("rank", solution.Factor.Dim)
	return view.Solution(solution), nil
}
