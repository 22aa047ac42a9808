package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/study"
)

// onStudyFolder is a command that takes a study's folder, or the manifest that led to it.
func onStudyFolder(name, usage string, action func(c *cli.Context, dir string) error) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, ArgsUsage: "DIR|MANIFEST",
		Flags: []cli.Flag{jsonFlag(), &cli.StringFlag{Category: "Output", Name: "output", Aliases: []string{"o"}, Usage: "the study's results go to `DIR`"}},
		Action: func(c *cli.Context) error {
			if dir := c.String("output"); dir != "" {
				return action(c, dir)
			}
			path, err := onlyArgument(c)
			if err != nil {
				return err
			}
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				path = studyFolder(c, path)
			}
			return action(c, path)
		},
	}
}

func (a *app) studyStatusCommand() *cli.Command {
	return onStudyFolder("status", "count a study's trials, and its tasks in Slurm", func(c *cli.Context, dir string) error {
		status, err := study.ReadStatus(c.Context, dir)
		if err != nil {
			return err
		}
		return a.printStatus(c, status)
	})
}

func (a *app) studyCancelCommand() *cli.Command {
	return onStudyFolder("cancel", "end a study's tasks in Slurm, keeping the trials that they finished", func(c *cli.Context, dir string) error {
		tasks, err := study.Cancel(c.Context, dir)
		if err != nil {
			return err
		}
		if c.Bool("json") {
			return a.printJSON(map[string]int{"cancelled": tasks})
		}
		fmt.Fprintf(a.stdout, "Cancelled %s.\n", result.Count(tasks, "Slurm task"))
		return nil
	})
}

func (a *app) printStatus(c *cli.Context, s study.Status) error {
	if c.Bool("json") {
		return a.printJSON(s)
	}
	fmt.Fprintln(a.stdout, s.Sentence())
	if c.Bool("dry-run") {
		fmt.Fprintf(a.stdout, "This command would run %s.\n", result.Count(s.Due, "trial"))
	}
	if s.SecondsLeft >= 1 {
		fmt.Fprintf(a.stdout, "One at a time, they would take about %v.\n", time.Duration(s.SecondsLeft)*time.Second)
	}
	if s.Running+s.Queued > 0 {
		fmt.Fprintf(a.stdout, "Slurm is running %s, and has %s queued.\n", result.Count(s.Running, "task"), result.Grouped(s.Queued))
	}
	return nil
}
