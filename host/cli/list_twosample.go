package cli

import "github.com/urfave/cli/v2"

func (a *app) twosampleCommands() []*cli.Command { return []*cli.Command{a.compareCommand()} }
