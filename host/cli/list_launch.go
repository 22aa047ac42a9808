package cli

import "github.com/urfave/cli/v2"

func (a *app) launchCommands() []*cli.Command { return []*cli.Command{a.pluginCommand()} }
