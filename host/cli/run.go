package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
)

func (a *app) runCommand() *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "run any pipeline, or repeat a result from its manifest.yaml", ArgsUsage: "MANIFEST",
		Flags: runFlags(),
		Action: a.documentAction("", func(c *cli.Context, _ launch.Caller) (*manifest.Document, error) {
			path, err := onlyArgument(c)
			if err != nil {
				return nil, err
			}
			return manifest.Load(path)
		}),
	}
}

func (a *app) generateCommand() *cli.Command {
	return &cli.Command{
		Name: "generate", Usage: "sample a network and its truth from a model", ArgsUsage: "MODEL",
		Description: "MODEL is hypergraph-sbm, hierarchical-sbm, sbm, rdpg, lfr or a plugin's. Give its parameters as\n" +
			"--set NAME=VALUE; \"coterie plugin show MODEL\" lists them.",
		Flags: runFlags(),
		Action: a.documentAction("data.generate.with.", func(c *cli.Context, _ launch.Caller) (*manifest.Document, error) {
			model, err := onlyArgument(c)
			m := &manifest.Manifest{Data: manifest.Data{Generate: &manifest.Step{Use: model}}, Pipeline: []manifest.Step{}}
			return m.Document(), err
		}),
	}
}

// onlyArgument is the argument of a command that takes exactly one.
func onlyArgument(c *cli.Context) (string, error) {
	if c.NArg() != 1 || c.Args().First() == "" {
		return "", network.Refuse("%s takes one %s; see %s --help", strings.TrimPrefix(c.Command.HelpName, c.App.HelpName+" "), c.Command.ArgsUsage, c.Command.HelpName)
	}
	return c.Args().First(), nil
}
