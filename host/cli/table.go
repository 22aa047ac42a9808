package cli

import (
	"fmt"
	"strings"
	"text/tabwriter"
)

// printTable prints rows in aligned columns.
func (a *app) printTable(rows [][]string) {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = printable(cell)
		}
		fmt.Fprintln(table, " ", strings.Join(cells, "\t"))
	}
	table.Flush()
}
