package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/report"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/study"
)

// maxPrintedRows bounds a table on the terminal.
const maxPrintedRows = 120

func (a *app) studyCommand() *cli.Command {
	const category = "Running"
	flags := runFlags(
		&cli.BoolFlag{Category: category, Name: "dry-run", Usage: "count the trials that would run, and write nothing"},
		&cli.IntFlag{Category: category, Name: "jobs", Aliases: []string{"j"}, Usage: "run `N` trials at once", DefaultText: "cores / threads"},
		&cli.BoolFlag{Category: category, Name: "retry", Usage: "also run the trials that failed, timed out or were refused"},
		&cli.BoolFlag{Category: category, Name: "slurm", Usage: "submit the missing trials as a job array, or collect them when none is missing"},
		&cli.StringFlag{Category: category, Name: "shard", Usage: "run only part `I/N` of the trials, for any scheduler"},
	)
	for _, flag := range flags {
		switch flag.Names()[0] {
		case "threads":
			flag.(*cli.IntFlag).Usage, flag.(*cli.IntFlag).DefaultText = "give each trial `N` threads", "1"
		case "timeout":
			flag.(*cli.StringFlag).Usage = "stop each trial after `TIME`, in seconds or as 1h30m"
		case "output":
			flag.(*cli.StringFlag).DefaultText = "coterie-study-NAME, for the manifest NAME.yaml"
		}
	}
	return &cli.Command{
		Name: "study", Usage: "compare methods over a grid and repeats; the same command resumes", ArgsUsage: "MANIFEST",
		Flags: flags, Action: a.study,
		Subcommands: []*cli.Command{a.studyStatusCommand(), a.studyCancelCommand()},
	}
}

// studyFolder is the same for the same command, so that it resumes.
func studyFolder(c *cli.Context, path string) string {
	if dir := c.String("output"); dir != "" {
		return dir
	}
	return "coterie-study-" + strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

func (a *app) study(c *cli.Context) error {
	path, err := onlyArgument(c)
	if err != nil {
		return err
	}
	options, err := a.studyOptions(c)
	if err != nil {
		return err
	}
	dir := studyFolder(c, path)
	plan, err := a.plan(c, path, dir)
	if err != nil {
		return err
	}
	if !c.IsSet("jobs") {
		options.Workers = max(1, runtime.GOMAXPROCS(0)/plan.Threads())
	}
	if c.Bool("dry-run") {
		status, err := plan.Status(c.Context, options)
		if err != nil {
			return err
		}
		return a.printStatus(c, status)
	}
	if err := plan.Claim(c.Context, c.Bool("overwrite")); err != nil {
		return err
	}
	if c.Bool("slurm") {
		return a.submit(c, plan, dir)
	}
	return a.runTrials(c, plan, options, dir)
}

func (a *app) studyOptions(c *cli.Context) (options study.Options, err error) {
	options = study.Options{Workers: c.Int("jobs"), Retry: c.Bool("retry"), NewPool: func() (study.Pool, error) { return a.pool(c) }}
	switch {
	case c.IsSet("jobs") && (options.Workers < 1 || options.Workers > 4096):
		err = network.Refuse("--jobs is %d, but must be from 1 to 4096", options.Workers)
	case c.Bool("slurm") && (c.IsSet("shard") || c.IsSet("jobs")):
		err = network.Refuse("--slurm sets --shard and --jobs itself; give slurm.shards and slurm.cpus in the manifest")
	case c.IsSet("shard"):
		options.Shard, err = study.ParseShard(c.String("shard"))
	}
	return options, err
}

func (a *app) plan(c *cli.Context, path, dir string) (*study.Plan, error) {
	document, err := manifest.Load(path)
	if err != nil {
		return nil, err
	}
	if err := applyFlags(c, document, ""); err != nil {
		return nil, err
	}
	pool, err := a.pool(c)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	s, err := document.Study(c.Context, pool)
	if err != nil {
		return nil, err
	}
	return study.NewPlan(c.Context, s, pool, dir)
}

func (a *app) runTrials(c *cli.Context, plan *study.Plan, options study.Options, dir string) error {
	bar := a.progress(c.Bool("verbose"))
	options.Progress = func(done, total int, left time.Duration) {
		bar.show(fmt.Sprintf("%s of %s, %v left", result.Grouped(done), result.Count(total, "trial"), left.Round(time.Second)), int64(done), int64(total))
	}
	ran, err := plan.Run(c.Context, options)
	bar.close()
	if err != nil {
		return err
	}
	if !c.Bool("json") {
		fmt.Fprintf(a.stdout, "Ran %s.\n", result.Count(ran, "trial"))
	}
	// Of the shards, the one that completes the study collects it.
	if options.Shard.Count > 0 {
		status, err := plan.Status(c.Context, study.Options{})
		if err != nil {
			return err
		} else if status.Missing > 0 {
			return a.printStatus(c, status)
		}
	}
	return a.collect(c, plan, dir)
}

func (a *app) collect(c *cli.Context, plan *study.Plan, dir string) error {
	page := func(s *study.Summary) []result.File { return []result.File{report.StudyPage(s)} }
	if c.Bool("no-report") {
		page = nil
	}
	summary, err := plan.Collect(c.Context, page)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		if !c.IsSet("output") {
			fmt.Fprintln(a.stderr, "Results are in", dir)
		}
		return a.printJSON(summary)
	}
	a.printStudy(summary)
	fmt.Fprintln(a.stdout, "Results are in", dir)
	return nil
}

func (a *app) printStudy(s *study.Summary) {
	fmt.Fprintln(a.stdout, s.Answer)
	if s.Missing == s.Trials {
		return
	}
	for _, table := range s.Tables() {
		fmt.Fprintf(a.stdout, "\n%s:\n", table.Title)
		a.printTable(append([][]string{table.Header}, table.Rows[:min(len(table.Rows), maxPrintedRows)]...))
		if more := len(table.Rows) - maxPrintedRows; more > 0 {
			fmt.Fprintf(a.stdout, "  and %s in summary.md\n", result.Count(more, "more row"))
		}
	}
	fmt.Fprintln(a.stdout)
	told := map[string]bool{}
	for _, row := range s.Rows {
		if row.Message != "" && !told[row.Method] {
			told[row.Method] = true
			fmt.Fprintln(a.stdout, printable(fmt.Sprintf("The first trial of %s without an answer: %s", row.Method, row.Message)))
		}
	}
}

// submit hands Slurm this same command, and collects what has run so far.
func (a *app) submit(c *cli.Context, plan *study.Plan, dir string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	path := c.Args().First()
	if !filepath.IsAbs(path) {
		path = "./" + path
	}
	command := []string{program, "study", path, "--output=" + dir}
	for _, flag := range []string{"seed", "threads", "timeout", "max-memory", "retry", "no-report", "verbose"} {
		if c.IsSet(flag) {
			command = append(command, fmt.Sprintf("--%s=%v", flag, c.Value(flag)))
		}
	}
	for _, flag := range []string{"set", "plugin"} {
		for _, value := range c.StringSlice(flag) {
			command = append(command, "--"+flag+"="+value)
		}
	}
	submission, err := plan.Submit(c.Context, command, c.Bool("retry"))
	if err != nil {
		return err
	}
	out := a.stdout
	if c.Bool("json") {
		out = a.stderr
	}
	if submission.Waiting > 0 {
		fmt.Fprintf(out, "Slurm still has %s of this study.\n", result.Count(submission.Waiting, "task"))
	}
	if submission.Job != "" {
		fmt.Fprintf(out, "Submitted job %s, with %s. Follow it with \"coterie study status\"; this command collects and resubmits.\n",
			submission.Job, result.Count(submission.Tasks, "task"))
	}
	return a.collect(c, plan, dir)
}
