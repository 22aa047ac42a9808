package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
)

func (a *app) embedCommand() *cli.Command {
	return &cli.Command{
		Name: "embed", Usage: "give each node a point", ArgsUsage: "FILE...",
		Flags: runFlags(append(dataFlags(), truthFlag(),
			&cli.StringFlag{Name: "method", Usage: "use embedding `NAME`: ase, laplacian, sphere or a plugin's", Value: "ase"},
			&cli.StringFlag{Name: "dim", Usage: "embed in `D` dimensions (default: choose)"},
		)...),
		Action: a.action(func(c *cli.Context, components launch.Caller) (*manifest.Manifest, error) {
			method, err := stepIn(c, components, "method", framework.Embedding)
			if err != nil {
				return nil, err
			}
			steps := []manifest.Step{method}
			if entry, err := components.Describe(c.Context, method.Use); err == nil && entry.Has(framework.NeedsPoints) {
				steps = []manifest.Step{manifest.Use("ase"), method}
			}
			steps[0] = withFlags(c, steps[0], "dim")
			data, err := dataOf(c, c.Args().Slice())
			return &manifest.Manifest{Data: data, Pipeline: steps}, err
		}),
	}
}
