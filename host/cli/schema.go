package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/host/manifest"
)

func (a *app) schemaCommand() *cli.Command {
	return &cli.Command{
		Name: "schema", Usage: "print the JSON Schema of manifests, with your plugins in it", Flags: pluginFlags(),
		Action: func(c *cli.Context) error {
			pool, err := a.pool(c)
			if err != nil {
				return err
			}
			defer pool.Close()
			components, err := pool.Entries(c.Context)
			if err != nil {
				return err
			}
			return a.printJSON(manifest.Schema(components))
		},
	}
}
