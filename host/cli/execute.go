package cli

import (
	"fmt"
	"runtime"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/report"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/runner"
)

// pool starts the built-in components and finds the plugins that pluginFlags allow. Close it.
func (a *app) pool(c *cli.Context) (*launch.Pool, error) {
	options := launch.Options{Builtin: a.Builtin(), Plugins: c.StringSlice("plugin"), Threads: c.Int("threads")}
	var err error
	if options.MaxMemory, err = bytesOf(c.String("max-memory")); err != nil {
		return nil, err
	}
	if c.Bool("verbose") {
		options.Log = a.stderr
	}
	return launch.NewPool(options)
}

// action makes a command that runs the manifest that build gives, after runFlags.
func (a *app) action(build func(*cli.Context, launch.Caller) (*manifest.Manifest, error)) cli.ActionFunc {
	return a.documentAction("", func(c *cli.Context, components launch.Caller) (*manifest.Document, error) {
		m, err := build(c, components)
		if err != nil {
			return nil, err
		}
		return m.Document(), nil
	})
}

// documentAction is action for a manifest as written. Each --set has setPrefix before its path.
func (a *app) documentAction(setPrefix string, build func(*cli.Context, launch.Caller) (*manifest.Document, error)) cli.ActionFunc {
	return func(c *cli.Context) error {
		pool, err := a.pool(c)
		if err != nil {
			return err
		}
		defer pool.Close()
		pool.Warm(a.Standby)
		document, err := build(c, pool)
		if err != nil {
			return err
		}
		summary, err := a.execute(c, pool, document, setPrefix, c.String("output"))
		if err != nil || !c.Bool("json") {
			return err
		}
		return a.printJSON(summary)
	}
}

// execute checks and runs a manifest, stores the result in dir or a new folder, and says so.
func (a *app) execute(c *cli.Context, components launch.Caller, document *manifest.Document, setPrefix, dir string) (*result.Summary, error) {
	if err := applyFlags(c, document, setPrefix); err != nil {
		return nil, err
	}
	m, err := document.Resolve(c.Context, components)
	if err != nil {
		return nil, err
	}
	if dir != "" {
		if err := result.CheckFree(dir, c.Bool("overwrite"), result.SummaryFile, result.ManifestFile, "labels.csv"); err != nil {
			return nil, err
		}
	}
	if m.Threads > 0 {
		runtime.GOMAXPROCS(m.Threads)
	}
	bar := a.progress(c.Bool("verbose"))
	outcome, err := runner.Run(c.Context, m, runner.Options{Caller: components, Stdin: a.stdin, Observe: bar.observe})
	bar.close()
	if err != nil {
		return nil, err
	}
	defer outcome.Close()
	if dir == "" {
		if dir, err = result.NewFolder(c.Command.Name); err != nil {
			return nil, err
		}
	}
	storage := result.Storage{Dir: dir, Overwrite: c.Bool("overwrite"), Arrays: result.Arrays(c.String("arrays")),
		Extra: report.Files(outcome.Result, !c.Bool("no-report"))}
	if err := outcome.Store(c.Context, storage); err != nil {
		return nil, err
	}
	switch {
	case !c.Bool("json"):
		a.printResult(outcome.Result, dir)
	case !c.IsSet("output"):
		fmt.Fprintln(a.stderr, "Results are in", dir)
	}
	return &outcome.Summary, nil
}

func (a *app) printJSON(value any) error { return result.JSON("", value).Write(a.stdout) }

func (a *app) printResult(r *result.Result, dir string) {
	fmt.Fprintln(a.stdout, printable(r.Answer))
	a.printLines(r.Lines())
	a.printNotes(r.Notes)
	fmt.Fprintln(a.stdout, "Results are in", dir)
}

// printLines prints names and texts in two columns.
func (a *app) printLines(lines []result.Line) {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, line := range lines {
		fmt.Fprintf(table, "  %s\t%s\n", printable(line.Name), printable(line.Text))
	}
	table.Flush()
}

// printable keeps a name from a file from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
