package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

func (a *app) thresholdCommand() *cli.Command {
	return &cli.Command{
		Name: "threshold", Usage: "say whether a hypergraph model allows exact recovery, and with how many layers",
		Description: "Give the parameters of hypergraph-sbm, as in: --set d=4 --set 'alpha=[18.8, 9.4, 4.7]' --set layers=2\n" +
			"Nothing is sampled, and result.json is written only with -o.",
		Flags: runFlags(), Action: a.threshold,
	}
}

func (a *app) threshold(c *cli.Context) error {
	if c.Args().Present() {
		return network.Refuse("threshold takes no %q; give the model's parameters as --set NAME=VALUE", c.Args().First())
	}
	facts, err := a.modelFacts(c)
	if err != nil {
		return err
	}
	xi, _ := framework.Number(facts["xi"])
	if xi != 0 {
		facts["sign"] = map[bool]int{true: 1, false: -1}[xi > 0]
	}
	facts["version"], facts["answer"] = result.Version, thresholdAnswer(facts)
	if dir := c.String("output"); dir != "" {
		if err := result.WriteFiles(c.Context, dir, c.Bool("overwrite"), result.JSON(result.SummaryFile, facts)); err != nil {
			return err
		}
	}
	if c.Bool("json") {
		return a.printJSON(facts)
	}
	fmt.Fprintln(a.stdout, facts["answer"])
	a.printLines([]result.Line{
		{Name: "assortativity xi", Text: fmt.Sprintf("%.6f", xi)},
		{Name: "information I", Text: fmt.Sprintf("%.6f", facts["information"])},
		{Name: "with hyperedges known", Text: fmt.Sprintf("%.6f", facts["information_full"])},
	})
	return nil
}

// modelFacts asks the generator for its facts, without a sample.
func (a *app) modelFacts(c *cli.Context) (map[string]any, error) {
	pool, err := a.pool(c)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	model := manifest.Use("hypergraph-sbm")
	document := (&manifest.Manifest{Data: manifest.Data{Generate: &model}, Pipeline: []manifest.Step{}}).Document()
	if err := applyFlags(c, document, "data.generate.with."); err != nil {
		return nil, err
	}
	m, err := document.Resolve(c.Context, pool)
	if err != nil {
		return nil, err
	}
	response, _, err := (&pipeline.Runner{Caller: pool}).Call(c.Context, m.Data.Generate.Set("sample", false), &framework.Request{})
	if err != nil {
		return nil, err
	}
	return response.Facts, nil
}

func thresholdAnswer(facts map[string]any) string {
	needed, possible := framework.Number(facts["layers_needed"])
	switch {
	case facts["exact_recovery"] == true:
		return fmt.Sprintf("Exact recovery is promised as the nodes grow, since I > 1. The fewest such layers that promise it: %.0f.", needed)
	case possible:
		return fmt.Sprintf("Exact recovery is not promised, since I is not above 1. It would be with %.0f such layers.", needed)
	}
	return "Exact recovery is not promised with any number of such layers: their similarity matrix shows no communities."
}
