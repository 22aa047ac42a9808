// Package cli is the coterie command. Each command builds a manifest and hands
// it to the one runner.
package cli

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/launch/spawn"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
)

// Exit statuses.
const (
	exitDone        = 0
	exitFailed      = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// Config is what the binary holds beside the host.
type Config struct {
	Builtin func() []framework.Component
	// Peers holds the Python plugins that "plugin add peers" installs.
	Peers fs.FS
	// Standby, unless nil, is a copy of the binary that has started already.
	Standby *spawn.Standby
}

type app struct {
	Config
	stdin          io.Reader
	stdout, stderr io.Writer
}

// Main runs the command line of this process and gives its exit status.
func Main(config Config) int {
	if launch.ServeIfAsked(config.Builtin) {
		return exitDone
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	// A second Ctrl-C ends the process at once. Plugins follow when their pipe closes.
	context.AfterFunc(ctx, stop)
	a := &app{config, os.Stdin, os.Stdout, os.Stderr}
	err := a.run(ctx, os.Args)
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		fmt.Fprintln(a.stderr, "coterie: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(a.stderr, "coterie:", err)
	if network.Refused(err) {
		return exitBadInput
	}
	return exitFailed
}

func (a *app) commands() []*cli.Command {
	return []*cli.Command{
		a.demoCommand(), a.detectCommand(), a.solveCommand(), a.hierarchyCommand(), a.embedCommand(), a.compareCommand(),
		a.scoreCommand(), a.infoCommand(), a.reportCommand(), a.generateCommand(), a.thresholdCommand(), a.convertCommand(),
		a.runCommand(), a.studyCommand(), a.pluginCommand(), a.schemaCommand(), a.completionCommand(),
	}
}

func (a *app) run(ctx context.Context, args []string) error {
	commands := a.commands()
	refuseMisuse(commands)
	program := &cli.App{
		Name:                      "coterie",
		Usage:                     "find communities in graphs and multilayer hypergraphs",
		Version:                   result.Release(),
		Commands:                  commands,
		Action:                    unknownCommand,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {},
		EnableBashCompletion:      true,
		DisableSliceFlagSeparator: true,
		Reader:                    a.stdin,
		Writer:                    a.stdout,
		ErrWriter:                 a.stderr,
	}
	rest, err := flagsFirst(&cli.Command{Subcommands: commands}, args[1:])
	if err != nil {
		return err
	}
	err = program.RunContext(ctx, append(args[:1:1], rest...))
	if _, fromLibrary := err.(cli.ExitCoder); fromLibrary { //nolint:errorlint // the library's own errors arrive bare
		return network.Refuse("%w", err)
	}
	return err
}

// refuseMisuse gives every mistake of usage the exit status of bad input.
func refuseMisuse(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError = usageError
		// Otherwise a file named "help" or "h" would be taken for a subcommand.
		command.HideHelpCommand = true
		if command.Action == nil {
			command.Action = unknownCommand
		}
		refuseMisuse(command.Subcommands)
	}
}

func usageError(c *cli.Context, err error, _ bool) error {
	return network.Refuse("%w; see %s --help", err, c.Command.HelpName)
}

func unknownCommand(c *cli.Context) error {
	if !c.Args().Present() && c.Command.Name == c.App.Name {
		return cli.ShowAppHelp(c)
	} else if !c.Args().Present() {
		return cli.ShowSubcommandHelp(c)
	}
	var names []string
	for _, command := range c.Command.VisibleCommands() {
		names = append(names, command.Name)
	}
	return network.Refuse("no command %q; %s", c.Args().First(), manifest.Suggest(c.Args().First(), names))
}
