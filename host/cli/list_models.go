package cli

import "github.com/urfave/cli/v2"

func (a *app) modelsCommands() []*cli.Command {
	return []*cli.Command{a.thresholdCommand(), a.scoreCommand(), a.studyCommand()}
}
