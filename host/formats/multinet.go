package formats

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const multinetSections = "type version layers actorattributes nodeattributes vertexattributes edgeattributes actors vertices nodes edges"

// isMultinet goes by the extension, or by a heading that no plain edge list would have as a comment.
func isMultinet(in *input) bool {
	start := bytes.ToUpper(in.head[:min(len(in.head), 4096)])
	for line := range bytes.Lines(start) {
		if among("#LAYERS #ACTORS #ACTORATTRIBUTES #TYPEMULTIPLEX #TYPEMULTILAYER", string(bytes.Join(bytes.Fields(line), nil))) && line[min(1, len(line)-1)] != ' ' {
			return true
		}
	}
	return extension(in.path) == ".mpx"
}

// A multinetReader reads the format of R's multinet: sections of comma-separated rows.
type multinetReader struct {
	*roster
	*scanner
	section string
	// multilayer says that an edge names a layer for each of its ends.
	multilayer bool
	directed   map[string]bool
	// actorColumns names the actors' attributes, and edgeColumns those of each layer, or under "" of all.
	actorColumns []string
	edgeColumns  map[string][]string
	edge         edgeDraft
}

func readMultinet(in *input) (*piece, error) {
	s, err := in.scanAll(dialect{separator: ',', hashtags: true})
	if err != nil {
		return nil, err
	}
	m := &multinetReader{roster: newRoster("mpx"), scanner: s, section: "edges", directed: map[string]bool{}, edgeColumns: map[string][]string{}}
	for s.next() {
		if err := m.readRow(); err != nil {
			return nil, faultAt(s.line, "%v", err)
		}
	}
	return m.finish(), s.err()
}

func (m *multinetReader) readRow() error {
	first := view(m.cells[0])
	switch {
	case strings.HasPrefix(first, "--"):
	case strings.HasPrefix(first, "#") && len(m.cells) == 1:
		return m.startSection(word(first))
	case m.section == "type":
		m.multilayer = word(first) == "multilayer"
	case m.section == "layers":
		return m.readLayer()
	case m.section == "actorattributes":
		m.actorColumns = append(m.actorColumns, first)
	case m.section == "edgeattributes" && len(m.cells) > 2:
		m.edgeColumns[first] = append(m.edgeColumns[first], word(view(m.cells[1])))
	case m.section == "edgeattributes":
		m.edgeColumns[""] = append(m.edgeColumns[""], word(first))
	case m.section == "edges":
		return m.readEdge()
	case among("actors vertices nodes", m.section):
		node, err := m.declare(m.cells[0])
		for i, name := range m.actorColumns[:min(len(m.actorColumns), len(m.cells)-1)] {
			if m.section == "actors" {
				m.describe(node, name, view(m.cells[i+1]))
			}
		}
		return err
	}
	return nil
}

func (m *multinetReader) startSection(name string) error {
	switch {
	case name == "typemultiplex", name == "typemultilayer":
		m.section, m.multilayer = "type", name == "typemultilayer"
	case strings.HasPrefix(name, "version"):
		m.section = "version"
	case among(multinetSections, name):
		m.section = name
	default:
		return fmt.Errorf("section %s is unknown; start a comment with --", quote(m.cells[0]))
	}
	return nil
}

// layerBetween names the layer of the edges from one layer to another, or to itself.
func layerBetween(from, to []byte) []byte {
	if bytes.Equal(from, to) {
		return from
	}
	return slices.Concat(from, []byte("-"), to)
}

func (m *multinetReader) readLayer() error {
	name := m.cells[0]
	directed, ok := directionOf(view(m.cell(1)))
	if !ok {
		name = layerBetween(name, m.cell(1))
		directed, ok = directionOf(view(m.cell(2)))
	}
	if !ok {
		return errors.New("a layer is DIRECTED or UNDIRECTED")
	}
	m.directed[string(name)] = directed
	return nil
}

func (m *multinetReader) readEdge() error {
	target, layer, width := m.cell(1), m.cell(2), 3
	if m.multilayer {
		target, layer, width = m.cell(2), layerBetween(m.cell(1), m.cell(3)), 4
	}
	if len(m.cells) < width {
		return fmt.Errorf("the edge has %s where %d are needed; is the file cut off?", counted(len(m.cells), "cell"), width)
	}
	m.edge.reset(m.directed[view(layer)])
	m.edge.describe("layer", layer)
	own, common := m.edgeColumns[view(layer)], m.edgeColumns[""]
	if at := max(slices.Index(own, "weight"), slices.Index(common, "weight")); at >= 0 {
		if own != nil && common != nil {
			return errors.New("the weight's column is unclear, since some attributes are declared for this layer and some for all; declare all in one way")
		}
		m.edge.describe("weight", m.cell(width+at))
	}
	if err := m.join(&m.edge, m.cells[0], target); err != nil {
		return err
	}
	return m.addEdge(&m.edge)
}
