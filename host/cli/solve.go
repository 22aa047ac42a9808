package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
)

func tolFlag() cli.Flag {
	return &cli.StringFlag{Name: "tol", Usage: "stop a relaxation at relative gap `X` (default: 1e-4)"}
}

func (a *app) solveCommand() *cli.Command {
	return &cli.Command{
		Name: "solve", Usage: "solve the semidefinite program itself: objective, bound and rounded cut", ArgsUsage: "FILE...",
		Flags: runFlags(append(dataFlags(), signFlag(), tolFlag(), truthFlag(),
			&cli.StringFlag{Name: "problem", Usage: "the program's `NAME`: bisection or maxcut", Value: string(network.Bisection)},
			&cli.StringFlag{Name: "solver", Usage: "use relaxation `NAME`: burer-monteiro, admm, spectral or a plugin's", Value: "burer-monteiro"},
		)...),
		Action: a.action(func(c *cli.Context, components launch.Caller) (*manifest.Manifest, error) {
			solver, err := stepIn(c, components, "solver", framework.Relaxation)
			if err != nil {
				return nil, err
			}
			data, err := dataOf(c, c.Args().Slice())
			steps := []manifest.Step{withFlags(c, solver, "problem", "sign", "tol"), manifest.Use("hyperplane")}
			// A cut has every node on one side or the other.
			return &manifest.Manifest{Data: data, Pipeline: steps, KeepIsolated: true}, err
		}),
	}
}

// stepIn is a step of the component that a flag names, which must have the role.
// The manifest's check explains a name that is unknown.
func stepIn(c *cli.Context, components launch.Caller, flag string, role framework.Role) (manifest.Step, error) {
	if entry, err := components.Describe(c.Context, c.String(flag)); err == nil && entry.Role != role {
		return manifest.Step{}, network.Refuse("--%s takes a component of role %s, and %s has role %s; see coterie plugin list", flag, role, entry.Name, entry.Role)
	}
	return manifest.Use(c.String(flag)), nil
}
