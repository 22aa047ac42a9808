// Package spectral binds the eigenvector relaxation to the relaxation's role.
package spectral

import (
	"context"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/derived"
	"github.com/coterie/coterie/plugins/internal/spectrum"
	"github.com/coterie/coterie/solvers/spectral"
)

// Component is the relaxation "spectral".
func Component() framework.Component {
	const help = "The eigenvector relaxation for two or more communities, with its looser bound."
	return framework.NewRelaxation("spectral", help, solve).With(framework.ChoosesSign)
}

func solve(ctx context.Context, in framework.RelaxationInput, _ framework.NoParams) (*framework.Solution, error) {
	if err := spectrum.Admit(in.Network.Nodes, in.Problem.K); err != nil {
		return nil, err
	}
	view := derived.Of(in.Network)
	solution, err := spectral.Solver{Tolerance: in.Tolerance, Deadline: in.Deadline, Seed: in.Seed}.Solve(ctx, view.Network, in.Problem)
	if err != nil {
		return nil, err
	}
	if in.Problem.Sign == 0 {
		in.Choose("sign", solution.Problem.Sign)
	}
	return view.Solution(solution), nil
}
