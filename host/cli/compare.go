package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
)

func (a *app) compareCommand() *cli.Command {
	return &cli.Command{
		Name: "compare", Usage: "test whether networks share a structure", ArgsUsage: "FILE FILE...",
		Flags: runFlags(append(dataFlags(),
			&cli.StringFlag{Name: "test", Usage: "use dissimilarity `NAME`: mmd, energy, procrustes or a plugin's (default: mmd)"},
			&cli.StringFlag{Name: "dim", Usage: "compare in `D` dimensions (default: those above the noise)"},
			&cli.StringFlag{Name: "resamples", Usage: "resample `B` times for each pair; 0 leaves out p-values (default: enough to reject)"},
			&cli.BoolFlag{Name: "matched", Usage: "nodes of one name are the same node, so compare node by node"},
			&cli.StringFlag{Name: "groups", Usage: "test whether S separates the groups in `FILE`, whose rows are network,group"},
		)...),
		Action: a.action(comparisonOf),
	}
}

func comparisonOf(c *cli.Context, components launch.Caller) (*manifest.Manifest, error) {
	if c.NArg() < 2 {
		return nil, network.Refuse("compare needs at least two network files; see %s --help", c.Command.HelpName)
	}
	data, err := dataOf(c, c.Args().Slice())
	if err != nil {
		return nil, err
	}
	compare := &manifest.Compare{Matched: c.Bool("matched"), Groups: c.String("groups")}
	for _, file := range data.Files {
		one := data
		one.Files = []manifest.File{file}
		compare.Networks = append(compare.Networks, one)
	}
	if c.IsSet("test") {
		if compare.Test, err = stepIn(c, components, "test", framework.Dissimilarity); err != nil {
			return nil, err
		}
	}
	compare.Test = withFlags(c, compare.Test, "resamples")
	if given := valueOf(c, "dim"); given != nil {
		one := 1.0
		dim, err := framework.Param{Name: "--dim", Type: framework.Int, Auto: true, Min: &one}.Check(given)
		if err != nil {
			return nil, err
		}
		compare.Dim, _ = dim.(int) // auto leaves it out
	}
	return &manifest.Manifest{Compare: compare}, nil
}
