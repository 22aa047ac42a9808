package cli

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/result"
)

// fileFlags belong to the commands that read networks and run no method.
func fileFlags(own ...cli.Flag) []cli.Flag {
	return slices.Concat(own, readingFlags(), []cli.Flag{&cli.IntFlag{Name: "threads", Usage: "use `N` threads", DefaultText: "all"}})
}

// read is the network in these files, as fileFlags describe it.
func (a *app) read(c *cli.Context, paths []string) (*formats.Data, error) {
	data, err := dataOf(c, paths)
	if err != nil {
		return nil, err
	}
	runtime.GOMAXPROCS(min(c.Int("threads"), runtime.NumCPU()))
	var files []formats.File
	for _, file := range data.Files {
		files = append(files, formats.File{Path: file.Path, Names: file.Names})
	}
	return formats.Read(c.Context, files, formats.Options{Format: data.Format, Direction: data.Direction, Stdin: a.stdin})
}

func (a *app) infoCommand() *cli.Command {
	return &cli.Command{
		Name: "info", Usage: "say how files were understood", ArgsUsage: "FILE...",
		Description: "Several files are layers of one network, and - is standard input.",
		Flags:       fileFlags(truthFlag(), jsonFlag()),
		Action:      a.info,
	}
}

// A census is what info says of a network.
type census struct {
	Format string `json:"format"`
	Nodes  int    `json:"nodes"`
	Layers int    `json:"layers"`
	edgeCensus
	Components int `json:"components"`
	Largest    int `json:"largest_component"`
	Isolated   int `json:"isolated"`
	network.Changes
	ByLayer    []edgeCensus     `json:"by_layer"`
	Attributes []string         `json:"attributes,omitempty"`
	Truth      []truthCensus    `json:"truth,omitempty"`
	Files      []formats.Source `json:"files"`
	Notes      []string         `json:"notes,omitempty"`
}

// An edgeCensus describes the edges of one layer, or of all.
type edgeCensus struct {
	Name  string `json:"name,omitempty"`
	Edges int    `json:"edges"`
	// Sizes counts the edges of each size.
	Sizes     map[int]int `json:"sizes"`
	Directed  bool        `json:"directed"`
	Weighted  bool        `json:"weighted"`
	MinWeight float64     `json:"min_weight"`
	MaxWeight float64     `json:"max_weight"`
}

type truthCensus struct {
	Name     string `json:"name"`
	Classes  int    `json:"classes"`
	Labelled int    `json:"labelled"`
}

func layerCensus(l *network.Layer) edgeCensus {
	e := edgeCensus{Name: l.Name, Edges: l.Edges(), Sizes: map[int]int{}}
	if e.Edges == 0 {
		return e
	}
	weights := l.WeightRange()
	e.MinWeight, e.MaxWeight, e.Directed, e.Weighted = weights.Least, weights.Most, l.Directed, l.Weights != nil
	if l.Size > 0 {
		e.Sizes[l.Size] = e.Edges
		return e
	}
	for edge := range e.Edges {
		e.Sizes[len(l.Edge(edge))]++
	}
	return e
}

func (e *edgeCensus) add(more edgeCensus) {
	if more.Edges == 0 {
		return
	}
	if e.Edges == 0 {
		e.MinWeight, e.MaxWeight = more.MinWeight, more.MaxWeight
	}
	e.MinWeight, e.MaxWeight, e.Edges = min(e.MinWeight, more.MinWeight), max(e.MaxWeight, more.MaxWeight), e.Edges+more.Edges
	e.Directed, e.Weighted = e.Directed || more.Directed, e.Weighted || more.Weighted
	for size, count := range more.Sizes {
		e.Sizes[size] += count
	}
}

func censusOf(d *formats.Data) *census {
	n := d.Network
	c := &census{
		Format: d.Sources[0].Format, Nodes: n.Nodes, Layers: len(n.Layers), Sizes: map[int]int{},
		Changes: d.Changes, Attributes: d.Attributes(), Files: d.Sources, Notes: d.Notes,
	}
	for i := range n.Layers {
		layer := layerCensus(&n.Layers[i])
		c.add(layer)
		c.ByLayer = append(c.ByLayer, layer)
	}
	for _, size := range n.Components().Sizes() {
		c.Components, c.Largest = c.Components+1, max(c.Largest, size)
		if size == 1 {
			c.Isolated++
		}
	}
	return c
}

func (a *app) info(c *cli.Context) error {
	data, err := a.read(c, c.Args().Slice())
	if err != nil {
		return err
	}
	// HIF allows a file with nothing in it. Anywhere else that is a mistake.
	if source := data.Sources[0]; data.Network.Nodes == 0 && source.Format != "hif" {
		return network.Refuse("%s:1: the network is empty: there are no nodes and no edges", source.Path)
	}
	found := censusOf(data)
	for _, spec := range c.StringSlice("truth") {
		labelling, _, err := data.ReadLabels(spec)
		if err != nil {
			return err
		}
		truth := truthCensus{Name: labelling.Name, Classes: len(labelling.Classes)}
		for _, size := range labelling.Labels.Sizes() {
			truth.Labelled += size
		}
		found.Truth = append(found.Truth, truth)
	}
	if c.Bool("json") {
		return a.printJSON(found)
	}
	for _, file := range found.Files {
		fmt.Fprintln(a.stdout, printable(file.Path+": "+strings.Join(append([]string{file.Format}, file.Details...), ", ")))
	}
	a.printLines(found.lines())
	a.printNotes(found.Notes)
	return nil
}

func (a *app) printNotes(notes []string) {
	for _, note := range notes {
		fmt.Fprintln(a.stdout, printable(note))
	}
}

func (c *census) lines() (lines []result.Line) {
	const mostLayers = 20
	add := func(name, format string, args ...any) {
		lines = append(lines, result.Line{Name: name, Text: fmt.Sprintf(format, args...)})
	}
	add("nodes", "%s", result.Grouped(c.Nodes))
	add("edges", "%s", result.Grouped(c.Edges))
	add("sizes", "%s", c.sizesText())
	add("direction", "%s", c.directionText())
	add("weights", "%s", c.weightsText())
	add("layers", "%s", result.Grouped(c.Layers))
	for i := 0; c.Layers > 1 && i < min(c.Layers, mostLayers); i++ {
		l := c.ByLayer[i]
		add("  "+l.Name, "%s, %s; sizes %s; weights %s", result.Count(l.Edges, "edge"), l.directionText(), l.sizesText(), l.weightsText())
	}
	add("components", "%s; the largest has %s; %s isolated", result.Grouped(c.Components), result.Count(c.Largest, "node"), result.Grouped(c.Isolated))
	add("loops", "%s dropped", result.Grouped(c.Loops))
	add("repeated edges", "%s added up", result.Grouped(c.RepeatedEdges))
	add("repeated nodes", "%s dropped within hyperedges", result.Grouped(c.RepeatedNodes))
	if len(c.Attributes) > 0 {
		add("attributes", "%s", strings.Join(c.Attributes, ", "))
	}
	for _, truth := range c.Truth {
		add("truth", "%s: %s on %s", truth.Name, result.Count(truth.Classes, "label"), result.Count(truth.Labelled, "node"))
	}
	return lines
}

func (e *edgeCensus) sizesText() string {
	const mostSizes = 6
	sizes := slices.Sorted(maps.Keys(e.Sizes))
	switch {
	case len(sizes) == 0:
		return "none"
	case len(sizes) == 1:
		return fmt.Sprint("all ", sizes[0])
	case len(sizes) > mostSizes:
		return fmt.Sprintf("%d to %d", sizes[0], sizes[len(sizes)-1])
	}
	var parts []string
	for _, size := range sizes {
		parts = append(parts, fmt.Sprintf("%d (%s)", size, result.Grouped(e.Sizes[size])))
	}
	return strings.Join(parts, ", ")
}

func (e *edgeCensus) directionText() string {
	if e.Directed {
		return "directed"
	}
	return "undirected"
}

func (e *edgeCensus) weightsText() string {
	if e.Edges == 0 {
		return "none"
	}
	if e.MinWeight == e.MaxWeight {
		return fmt.Sprintf("all %g", e.MinWeight)
	}
	return fmt.Sprintf("%g to %g", e.MinWeight, e.MaxWeight)
}
