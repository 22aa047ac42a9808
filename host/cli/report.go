package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/host/report"
)

func (a *app) reportCommand() *cli.Command {
	return &cli.Command{
		Name: "report", Usage: "redraw a result's report.html, and save its figures as SVG and PDF", ArgsUsage: "DIR",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "no-figures", Usage: "redraw only the page"},
			&cli.BoolFlag{Name: "overwrite", Usage: "replace figures that differ from the new ones"},
		},
		Action: func(c *cli.Context) error {
			dir, err := onlyArgument(c)
			if err != nil {
				return err
			}
			drawing, err := report.Open(dir)
			if err != nil {
				return err
			}
			if err := drawing.SavePage(c.Context); err != nil {
				return err
			}
			fmt.Fprintln(a.stdout, "Redrew", filepath.Join(dir, report.PageFile))
			if c.Bool("no-figures") {
				return nil
			}
			names, err := drawing.SaveFigures(c.Context, c.Bool("overwrite"))
			if err == nil && len(names) > 0 {
				fmt.Fprintf(a.stdout, "Saved as SVG and PDF in %s: %s\n", filepath.Join(dir, report.FiguresDir), strings.Join(names, ", "))
			}
			return err
		},
	}
}
