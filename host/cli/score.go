package cli

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/report"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/runner"
	"github.com/coterie/coterie/host/score"
)

func (a *app) scoreCommand() *cli.Command {
	return &cli.Command{
		Name: "score", Usage: "score labels made anywhere", ArgsUsage: "FILE LABELS...",
		Description: "Each LABELS is a file, FILE:COLUMN or a node attribute. With -o, the first also gets a result folder.",
		Flags: runFlags(append(dataFlags(), truthFlag(),
			&cli.StringSliceFlag{Category: "Input", Name: "layer", Usage: "read `FILE` as a further layer; may be repeated"},
		)...),
		Action: a.score,
	}
}

// scored is the figures of one set of labels.
type scored struct {
	Name string `json:"name"`
	*result.Partition
	*score.Agreement
	// Between has its ARI with each set of labels, when there are several.
	Between []float64 `json:"ari_with,omitempty"`
}

func (a *app) score(c *cli.Context) error {
	if c.NArg() < 2 {
		return network.Refuse("score needs a network file and then labels; see %s --help", c.Command.HelpName)
	}
	pool, err := a.pool(c)
	if err != nil {
		return err
	}
	defer pool.Close()
	m, err := scoreManifest(c, pool)
	if err != nil {
		return err
	}
	data, err := (&pipeline.Runner{Caller: pool}).Load(c.Context, m.Data, m.Seed, a.stdin)
	if err != nil {
		return err
	}
	defer data.Close()
	first, all, err := scoreEach(c, pool, m, data)
	if err != nil {
		return err
	}
	if dir := c.String("output"); dir != "" {
		storage := result.Storage{Dir: dir, Overwrite: c.Bool("overwrite"), Extra: report.Files(first, !c.Bool("no-report"))}
		if err := first.Store(c.Context, storage); err != nil {
			return err
		}
	}
	if c.Bool("json") {
		return a.printJSON(struct {
			*result.Summary
			Scores []scored `json:"scores"`
		}{&first.Summary, all})
	}
	a.printScores(all)
	a.printNotes(first.Notes)
	return nil
}

// scoreManifest is a run with no steps, which starts from the first labels and keeps them.
func scoreManifest(c *cli.Context, components launch.Caller) (*manifest.Manifest, error) {
	data, err := dataOf(c, slices.Concat(c.Args().Slice()[:1], c.StringSlice("layer")))
	if err != nil {
		return nil, err
	}
	data.Init = c.Args().Get(1)
	document := (&manifest.Manifest{Data: data, Pipeline: []manifest.Step{}, KeepIsolated: true}).Document()
	if err := applyFlags(c, document, ""); err != nil {
		return nil, err
	}
	return document.Resolve(c.Context, components)
}

func scoreEach(c *cli.Context, components launch.Caller, m *manifest.Manifest, data *pipeline.Dataset) (first *result.Result, all []scored, err error) {
	var labellings []network.Labels
	for i, spec := range c.Args().Tail() {
		if i > 0 {
			labelling, _, err := data.ReadLabels(spec)
			if err != nil {
				return nil, nil, err
			}
			data.Init = labelling.Labels.BySize()
		}
		outcome, err := runner.Run(c.Context, m, runner.Options{Caller: components, Dataset: data})
		if err != nil {
			return nil, nil, err
		}
		if i == 0 {
			first = outcome.Result
		}
		all, labellings = append(all, scored{Name: spec, Partition: outcome.Partition, Agreement: outcome.Agreement}), append(labellings, data.Init)
	}
	for i := 0; len(all) > 1 && i < len(all); i++ {
		for _, other := range labellings {
			all[i].Between = append(all[i].Between, score.ARI(labellings[i], other))
		}
	}
	return first, all, nil
}

func (a *app) printScores(all []scored) {
	rows := [][]string{{"labels", "communities", "unassigned", "modularity", "conductance", "cut"}}
	if all[0].Agreement != nil {
		rows[0] = append(rows[0], "ari", "ami", "nmi", "errors")
	}
	if len(all) > 1 {
		rows[0] = append(rows[0], "ari with the first")
	}
	share := func(x float64) string { return fmt.Sprintf("%.4f", x) }
	for _, s := range all {
		row := []string{s.Name, result.Grouped(s.Communities), result.Grouped(s.Unassigned), share(s.Modularity), share(s.Conductance), fmt.Sprintf("%.10g", s.Cut)}
		if s.Agreement != nil {
			row = append(row, share(s.ARI), share(s.AMI), share(s.NMI), result.Grouped(s.Errors)+" of "+result.Grouped(s.Scored))
		}
		if len(all) > 1 {
			row = append(row, share(s.Between[0]))
		}
		rows = append(rows, row)
	}
	a.printTable(rows)
}
