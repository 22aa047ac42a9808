package cli

import "github.com/urfave/cli/v2"

func (a *app) hierarchyCommands() []*cli.Command { return []*cli.Command{a.hierarchyCommand()} }
