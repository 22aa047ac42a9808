package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/solvers/linalg"
)

func (a *app) convertCommand() *cli.Command {
	return &cli.Command{
		Name: "convert", Usage: "write a network in another format, or its similarity matrix", ArgsUsage: "FILE... OUT",
		Description: "OUT's extension gives the format, and a further .gz or .zst compresses it. OUT may be - with --to.",
		Flags: fileFlags(
			&cli.StringFlag{Name: "to", Usage: "write `FORMAT`: " + strings.Join(formats.OutputFormats(), ", ")},
			&cli.BoolFlag{Name: "similarity", Usage: "write the similarity matrix W of all the layers, as a weighted graph"},
			&cli.StringSliceFlag{Name: "labels", Usage: "add `LABELS` to GraphML or HIF as a node attribute: a result folder, a file or FILE:COLUMN; may be repeated"},
			&cli.BoolFlag{Name: "overwrite", Usage: "replace OUT if it exists"},
		),
		Action: a.convert,
	}
}

func (a *app) convert(c *cli.Context) error {
	if c.NArg() < 2 {
		return network.Refuse("convert needs a network file and then the file to write; see %s --help", c.Command.HelpName)
	}
	paths, out := c.Args().Slice()[:c.NArg()-1], c.Args().Get(c.NArg()-1)
	format, err := formats.OutputFormat(out, c.String("to"))
	if err != nil {
		return err
	}
	if c.IsSet("labels") && format != "graphml" && format != "hif" {
		return network.Refuse("format %s has no place for --labels; write .graphml or .hif", format)
	}
	if err := checkReplaceable(out, c.Bool("overwrite")); err != nil {
		return err
	}
	data, err := a.read(c, paths)
	if err != nil {
		return err
	}
	if data.Network.Edges() == 0 {
		return network.Refuse("%s: the network is empty: no edge joins two different nodes", paths[0])
	}
	if err := annotate(data, c.StringSlice("labels")); err != nil {
		return err
	}
	if c.Bool("similarity") {
		if data.Network, err = similarityGraph(data.Network); err != nil {
			return err
		}
	}
	notes := slices.Concat(data.Notes, formats.Losses(format, data))
	if out == "-" {
		for _, note := range notes {
			fmt.Fprintln(a.stderr, printable(note))
		}
		return formats.WriteNetwork(a.stdout, format, data)
	}
	return a.writeConverted(c, out, format, data, notes)
}

func checkReplaceable(path string, overwrite bool) error {
	info, err := os.Stat(path)
	switch {
	case err != nil || path == "-":
		return nil
	case !info.Mode().IsRegular():
		return network.Refuse("%s is not a plain file; name a file to write, or - for standard output", path)
	case !overwrite:
		return network.Refuse("%s exists; choose another name, or replace it with --overwrite", path)
	}
	return nil
}

func (a *app) writeConverted(c *cli.Context, out, format string, data *formats.Data, notes []string) error {
	dir, name := filepath.Dir(out), filepath.Base(out)
	files := []result.File{{Name: name, Write: func(w io.Writer) error {
		return formats.Compressed(w, name, func(w io.Writer) error { return formats.WriteNetwork(w, format, data) })
	}}}
	if formats.NeedsNames(format, data.Names) {
		if err := checkReplaceable(out+".names", c.Bool("overwrite")); err != nil {
			return err
		}
		files = append(files, result.File{Name: name + ".names", Write: func(w io.Writer) error { return formats.WriteNames(w, data.Names) }})
		notes = append(notes, fmt.Sprintf("Their names are in %s.names, which --names reads.", out))
	}
	if err := result.WriteFiles(c.Context, dir, c.Bool("overwrite"), files...); err != nil {
		return err
	}
	n := data.Network
	a.printNotes(append([]string{fmt.Sprintf("Wrote %s and %s to %s as %s.", result.Count(n.Nodes, "node"), result.Count(n.Edges(), "edge"), out, format)}, notes...))
	return nil
}

// annotate gives the nodes an attribute for each set of labels. A result
// folder gives its communities, and those of a hierarchy their paths and motifs.
func annotate(data *formats.Data, specs []string) error {
	for _, spec := range specs {
		columns := []string{spec}
		if info, err := os.Stat(spec); err == nil && info.IsDir() {
			table := filepath.Join(spec, "labels.csv")
			columns = []string{table + ":community", table + ":path", table + ":motif"}
		}
		for i, column := range columns {
			labelling, _, err := data.ReadLabels(column)
			if err != nil && i == 0 {
				return err
			}
			if _, suffix := formats.LabelsPath(column); suffix == "" && len(specs) == 1 {
				labelling.Name = "community"
			}
			if err == nil {
				data.Annotate(labelling)
			}
		}
	}
	return nil
}

// similarityGraph has an edge for each entry of W above the diagonal.
func similarityGraph(n *network.Network) (*network.Network, error) {
	const mostEntries = 1 << 30
	if entries := linalg.SimilarityEntries(n); entries > mostEntries {
		return nil, network.Refuse("the similarity matrix would have up to %s entries, past the limit of %s; write the hyperedges themselves",
			result.Grouped(int(entries)), result.Grouped(mostEntries))
	}
	w := linalg.Similarity(n)
	ends, weights := make([]int32, 0, len(w.Columns)), make([]float64, 0, len(w.Columns)/2)
	for i := range w.Rows() {
		columns, values := w.Row(i)
		above, _ := slices.BinarySearch(columns, int32(i))
		for _, j := range columns[above:] {
			ends = append(ends, int32(i), j)
		}
		weights = append(weights, values[above:]...)
	}
	graph := network.Graph(n.Nodes, ends, weights)
	graph.Layers[0].Canonicalize(n.Nodes)
	if err := graph.Validate(); err != nil {
		return nil, network.Refuse("the similarity matrix overflows (%w); scale the weights down", err)
	}
	return graph, nil
}
