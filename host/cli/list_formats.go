package cli

import "github.com/urfave/cli/v2"

func (a *app) formatsCommands() []*cli.Command { return nil }
