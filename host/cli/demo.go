package cli

import (
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
)

// A simulation is one half of the demo.
type simulation struct {
	folder, title string
	manifest      manifest.Manifest
}

func simulations() []simulation {
	hypergraph := manifest.Use("hypergraph-sbm", "n", 500, "d", 4, "alpha", []float64{18.8, 9.4, 4.7}, "layers", 4)
	nested := manifest.Use("hierarchical-sbm")
	return []simulation{{
		"hypergraph", "Two communities in a multilayer hypergraph, by the semidefinite relaxation (Alaluusua, Avrachenkov, Kumar and Leskelä)",
		manifest.Manifest{Data: manifest.Data{Generate: &hypergraph}, Pipeline: []manifest.Step{manifest.Use("burer-monteiro"), manifest.Use("sign")}},
	}, {
		"hierarchy", "Subgraphs and their repeated motifs, told nothing (Lyzinski, Tang, Athreya, Park and Priebe)",
		manifest.Manifest{Data: manifest.Data{Generate: &nested}, Hierarchy: &manifest.Hierarchy{}},
	}}
}

func (a *app) demoCommand() *cli.Command {
	return &cli.Command{
		Name: "demo", Usage: "run both papers' simulations, with no input", Flags: runFlags(),
		Action: func(c *cli.Context) error {
			pool, err := a.pool(c)
			if err != nil {
				return err
			}
			defer pool.Close()
			dir := c.String("output")
			if dir == "" {
				if dir, err = result.NewFolder(c.Command.Name); err != nil {
					return err
				}
			}
			summaries := map[string]*result.Summary{}
			for i, s := range simulations() {
				if !c.Bool("json") {
					fmt.Fprintf(a.stdout, "%s%d. %s\n", map[bool]string{true: "\n"}[i > 0], i+1, s.title)
				}
				if summaries[s.folder], err = a.execute(c, pool, s.manifest.Document(), "", filepath.Join(dir, s.folder)); err != nil {
					return err
				}
			}
			if c.Bool("json") {
				return a.printJSON(summaries)
			}
			return nil
		},
	}
}
