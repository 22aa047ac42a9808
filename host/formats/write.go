package formats

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/coterie/coterie/framework/network"
)

// WriteNetwork writes the network so that Read gets it back with no flag, but for its Losses.
func WriteNetwork(w io.Writer, format string, d *Data) error {
	switch format {
	case "edges", "hyperedges":
		return writeList(w, d, format, blanks)
	case "csv":
		return writeList(w, d, "edges", ',')
	case "tsv":
		return writeList(w, d, "edges", '\t')
	case "mtx":
		return writeMarket(w, d)
	case "gset":
		return writeGset(w, d)
	case "graphml":
		return writeGraphML(w, d)
	case "hif":
		return writeHIF(w, d)
	case "coterie":
		return writeBinary(w, d)
	}
	return fmt.Errorf("cannot write format %q", format)
}

func needPairs(n *network.Network, format string) error {
	for _, l := range n.Layers {
		if l.Size != 2 && l.Edges() > 0 {
			return network.Refuse("format %s holds only pairs, and this network has hyperedges; write .hyperedges or .hif, or the similarity matrix", format)
		}
	}
	return nil
}

// listColumns names the columns that a list of the network's edges needs, and says whether all edges are directed.
func listColumns(n *network.Network, format string, separator byte) (columns []string, directed bool) {
	directed = n.Directed() && separator == blanks && !slices.ContainsFunc(n.Layers, func(l network.Layer) bool { return !l.Directed })
	if n.Weighted() {
		columns = append(columns, "weight")
	}
	if len(n.Layers) > 1 {
		columns = append(columns, "layer")
	}
	if n.Directed() && !directed {
		columns = append(columns, "type")
	}
	if format == "edges" {
		return append([]string{"source", "target"}, columns...), directed
	}
	return append(columns, "nodes"), directed
}

// listHeader is a directive, or a header row, or both for a spreadsheet's table whose text had to be escaped.
func listHeader(d *Data, format string, separator byte, columns []string, directed bool) []byte {
	directive := func(words string) string {
		return directiveMark + "1 " + format + words + ": " + strings.Join(columns, " ") + "\n"
	}
	header := strings.Join(columns, string(separator)) + "\n"
	unsafe := func(text string) bool { return SafeCell(text) != text }
	switch {
	case directed:
		header = directive(" directed")
	case separator == blanks:
		header = directive("")
	case slices.ContainsFunc(d.Names.text, unsafe), slices.ContainsFunc(d.Network.Layers, func(l network.Layer) bool { return unsafe(l.Name) }):
		header = directive(map[byte]string{',': " commas", '\t': " tabs"}[separator]+" escaped") + header
	}
	return []byte(header)
}

// layerNames are distinct for layers of one direction, even if those have no names.
func layerNames(n *network.Network) []string {
	names, seen := make([]string, len(n.Layers)), map[layerKey]bool{}
	for i, l := range n.Layers {
		if names[i] = l.Name; seen[layerKey{l.Name, l.Directed}] {
			for i := range names {
				names[i] = strconv.Itoa(i + 1)
			}
			break
		}
		seen[layerKey{l.Name, l.Directed}] = true
	}
	return names
}

func writeList(w io.Writer, d *Data, format string, separator byte) error {
	n := d.Network
	if err := needPairs(n, format); err != nil && format == "edges" {
		return err
	}
	columns, directed := listColumns(n, format, separator)
	header := listHeader(d, format, separator, columns, directed)
	weighted := slices.Contains(columns, "weight")
	for i, name := range layerNames(n) {
		l := &n.Layers[i]
		// place is the cells that all the layer's edges share.
		var place []byte
		if separator != blanks {
			name = SafeCell(name)
		}
		if slices.Contains(columns, "layer") {
			place = append(appendCell(place, name, separator), separator)
		}
		if slices.Contains(columns, "type") {
			place = append(append(place, []string{"Undirected", "Directed"}[flag(l.Directed)]...), separator)
		}
		nodes := func(to []byte, e int) []byte {
			for _, node := range l.Edge(e) {
				to = append(d.Names.appendName(to, int(node), separator), separator)
			}
			return to
		}
		err := writeRows(w, header, l.Edges(), len(l.Members)/max(1, l.Edges()), func(to []byte, e int) []byte {
			if format == "edges" {
				to = nodes(to, e)
			}
			if weighted {
				to = append(appendNumber(to, l.Weight(e)), separator)
			}
			if to = append(to, place...); format != "edges" {
				to = nodes(to, e)
			}
			return to[:max(0, len(to)-1)]
		})
		if header = nil; err != nil {
			return err
		}
	}
	var isolated []int
	for node, alone := range n.Isolated() {
		if alone && separator == blanks {
			isolated = append(isolated, node)
		}
	}
	return writeRows(w, header, len(isolated), 1, func(to []byte, i int) []byte {
		return d.Names.appendName(append(to, isolatedMark...), isolated[i], separator)
	})
}

// onlyLayer is the one layer of pairs that a matrix can hold.
func onlyLayer(n *network.Network, format string) (*network.Layer, error) {
	if len(n.Layers) != 1 {
		return nil, network.Refuse("format %s holds one layer, and this network has %d; write .edges or .coterie, or the similarity matrix", format, len(n.Layers))
	}
	return &n.Layers[0], needPairs(n, format)
}

// writeEntries writes each pair by the positions of its nodes, from 1, starting with the given end.
func writeEntries(w io.Writer, header string, l *network.Layer, end int, weighted bool) error {
	return writeRows(w, []byte(header), l.Edges(), 3, func(to []byte, e int) []byte {
		to = append(strconv.AppendInt(to, int64(l.Edge(e)[end])+1, 10), ' ')
		if to = strconv.AppendInt(to, int64(l.Edge(e)[1-end])+1, 10); weighted {
			to = appendNumber(append(to, ' '), l.Weight(e))
		}
		return to
	})
}

func writeMarket(w io.Writer, d *Data) error {
	l, err := onlyLayer(d.Network, "mtx")
	if err != nil {
		return err
	}
	field, symmetry := []string{"pattern", "real"}[flag(l.Weights != nil)], []string{"symmetric", "general"}[flag(l.Directed)]
	header := fmt.Sprintf("%%%%MatrixMarket matrix coordinate %s %s\n%d %[3]d %d\n", field, symmetry, d.Network.Nodes, l.Edges())
	// A symmetric matrix is stored below its diagonal.
	return writeEntries(w, header, l, int(flag(!l.Directed)), l.Weights != nil)
}

func writeGset(w io.Writer, d *Data) error {
	l, err := onlyLayer(d.Network.Undirected(), "gset")
	if err != nil {
		return err
	}
	return writeEntries(w, fmt.Sprintf("%d %d\n", d.Network.Nodes, l.Edges()), l, 0, true)
}
