package cli

import "github.com/urfave/cli/v2"

func (a *app) formatsCommands() []*cli.Command {
	return []*cli.Command{a.infoCommand(), a.convertCommand()}
}
