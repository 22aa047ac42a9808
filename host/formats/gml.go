package formats

import (
	"bytes"
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"
)

// isGML looks for the key that opens the graph, which may follow a few others.
func isGML(in *input) bool {
	g := gmlReader{text: in.head[:min(len(in.head), 4096)]}
	for range 8 {
		key, value := g.token(), g.token()
		if string(value) == "[" {
			return strings.EqualFold(view(key), "graph")
		}
	}
	return extension(in.path) == ".gml"
}

// A gmlReader reads the Graph Modelling Language: keys, each followed by a
// number, a string or a list of more in brackets.
type gmlReader struct {
	*roster
	text     []byte
	at       int
	depth    int
	directed bool
	edge     edgeDraft
}

var errCutOff = errors.New("the file ends too soon; is it cut off?")

func readGML(in *input) (*piece, error) {
	text, err := in.allText()
	if err != nil {
		return nil, err
	}
	g := &gmlReader{roster: newRoster("gml"), text: text}
	graphs := 0
	err = g.list(func(key string, _ []byte) error {
		if !strings.EqualFold(key, "graph") {
			return nil
		}
		if graphs++; graphs > 1 {
			return errors.New("a second graph; save each in a file of its own")
		}
		return g.list(g.graphEntry)
	})
	if err == nil && graphs == 0 {
		err = errors.New("there is no graph")
	}
	if err != nil {
		return nil, faultAt(1+lineEnds(text[:g.at]), "%v", err)
	}
	for _, l := range g.set.lists {
		l.Directed = g.directed
	}
	return g.finish("label", "name"), nil
}

// token is empty at the end of the text. A string keeps its quotes.
func (g *gmlReader) token() []byte {
	text, at := g.text, g.at
	for ; at < len(text) && (text[at] <= ' ' || text[at] == '#'); at++ {
		for comment := text[at] == '#'; comment && at+1 < len(text) && !isLineEnd(text[at+1]); {
			at++
		}
	}
	end := at
	switch {
	case at == len(text):
	case text[at] == '[', text[at] == ']':
		end++
	case text[at] == '"':
		length := bytes.IndexByte(text[at+1:], '"')
		if length < 0 {
			g.at = at
			return nil
		}
		end += length + 2
	default:
		for end < len(text) && text[end] > ' ' && text[end] != '[' && text[end] != ']' {
			end++
		}
	}
	g.at = end
	return text[at:end]
}

// list visits the entries up to the closing bracket, or at the top to the end of
// the text. For a list the value is nil, and visit may read it or leave it.
func (g *gmlReader) list(visit func(key string, value []byte) error) error {
	top := g.depth == 0
	if g.depth++; g.depth > maxNesting {
		return fmt.Errorf("lists are nested deeper than the limit of %d", maxNesting)
	}
	defer func() { g.depth-- }()
	for {
		key := g.token()
		if top && len(key) == 0 && g.at == len(g.text) || !top && string(key) == "]" {
			return nil
		}
		value := g.token()
		switch {
		case len(value) == 0:
			return errCutOff
		case key[0] < 'A' || key[0] == '[' || key[0] == ']' || value[0] == ']':
			return fmt.Errorf("%s and %s are not a key and its value", quote(key), quote(value))
		case value[0] == '[':
			value = nil
		case value[0] == '"':
			if value = value[1 : len(value)-1]; bytes.IndexByte(value, ';') >= 0 {
				value = []byte(html.UnescapeString(string(value)))
			}
		}
		at := g.at
		err := visit(view(key), value)
		if err == nil && value == nil && g.at == at {
			err = g.list(func(string, []byte) error { return nil })
		}
		if err != nil {
			return err
		}
	}
}

func (g *gmlReader) graphEntry(key string, value []byte) error {
	switch {
	case strings.EqualFold(key, "directed"):
		g.directed = string(value) == "1"
	case value == nil && strings.EqualFold(key, "node"):
		return g.readNode()
	case value == nil && strings.EqualFold(key, "edge"):
		return g.readEdge()
	}
	return nil
}

func (g *gmlReader) readNode() error {
	var id []byte
	var entries []string
	err := g.list(func(key string, value []byte) error {
		if strings.EqualFold(key, "id") {
			id = value
		} else if value != nil {
			entries = append(entries, key, view(value))
		}
		if key == "label" && checkUTF8(value) != nil {
			return errors.New(notUTF8)
		}
		return nil
	})
	if err != nil {
		return err
	}
	node, err := g.declareOnce(id)
	for entry := range slices.Chunk(entries, 2) {
		g.describe(node, entry[0], entry[1])
	}
	return err
}

func (g *gmlReader) readEdge() error {
	var source, target []byte
	g.edge.reset(false)
	err := g.list(func(key string, value []byte) error {
		switch {
		case strings.EqualFold(key, "source"):
			source = value
		case strings.EqualFold(key, "target"):
			target = value
		default:
			g.edge.describe(key, value)
		}
		return nil
	})
	if err == nil {
		err = g.join(&g.edge, source, target)
	}
	if err != nil {
		return err
	}
	return g.addEdge(&g.edge)
}
