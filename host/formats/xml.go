package formats

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
)

func isXML(root string) func(*input) bool {
	return func(in *input) bool {
		return in.opensWith("<") && bytes.Contains(in.head, []byte("<"+root)) || extension(in.path) == "."+root
	}
}

// An xmlGraph reads GraphML or GEXF. Both declare attributes, and then have
// nodes and edges that give them values.
type xmlGraph struct {
	*roster
	keys map[string]*xmlKey
	// defaults are the keys with a value for all that give none, and key is the last declared.
	defaults []*xmlKey
	key      *xmlKey
	// class is what the attributes of GEXF that are being declared belong to.
	class    string
	directed bool
	graphs   int
	// open has the elements around the current one, and nodes those of them that are nodes.
	open  []string
	nodes []int32
	edge  edgeDraft
	text  []byte
	// data is the key of the value that is being read.
	data *xmlKey
}

type xmlKey struct{ class, name, fallback string }

// readXML reads either format: the root element says which it is.
func readXML(in *input) (*piece, error) {
	decoder := xml.NewDecoder(in.textFrom(0))
	decoder.CharsetReader = func(label string, text io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") {
			return text, nil
		}
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(text), nil
	}
	x := &xmlGraph{roster: newRoster(""), keys: map[string]*xmlKey{}}
	for {
		token, err := decoder.RawToken()
		switch token := token.(type) {
		case xml.StartElement:
			err = x.start(token)
		case xml.CharData:
			x.text = append(x.text, token...)
		case xml.EndElement:
			err = x.end(token.Name.Local)
		}
		if errors.Is(err, io.EOF) && len(x.open) == 0 && x.Format != "" {
			return x.finish(x.naming()...), nil
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			err = errors.New("the XML is malformed or cut off: " + syntax.Msg)
		} else if errors.Is(err, io.EOF) {
			err = errCutOff
		}
		if err != nil {
			line, _ := decoder.InputPos()
			return nil, faultAt(line, "%v", err)
		}
	}
}

// naming prefers the attribute "name" to ids that igraph made up: n0, n1 and so on.
func (x *xmlGraph) naming() []string {
	for i, id := range x.ids.names() {
		if id != "n"+strconv.Itoa(i) {
			return nil
		}
	}
	return []string{"name"}
}

func attributeOf(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// within reports whether the innermost open element is one of these.
func (x *xmlGraph) within(elements ...string) bool {
	return len(x.open) > 0 && slices.Contains(elements, x.open[len(x.open)-1])
}

func (x *xmlGraph) start(e xml.StartElement) (err error) {
	if len(x.open) >= maxNesting {
		return fmt.Errorf("elements are nested deeper than the limit of %d", maxNesting)
	}
	x.text = x.text[:0]
	switch name := e.Name.Local; {
	case len(x.open) == 0:
		if x.Format = name; name != "graphml" && name != "gexf" {
			err = fmt.Errorf("the XML starts with %s, and is neither GraphML nor GEXF", quote(name))
		}
	case name == "attributes":
		x.class = attributeOf(e, "class")
	case name == "key", name == "attribute":
		id := attributeOf(e, "id")
		x.key = &xmlKey{class: cmp.Or(x.class, attributeOf(e, "for"), "all"), name: cmp.Or(attributeOf(e, "attr.name"), attributeOf(e, "title"), id)}
		x.keys[x.class+id] = x.key
	case name == "graph" && len(x.open) == 1:
		x.directed = attributeOf(e, "edgedefault") == "directed" || attributeOf(e, "defaultedgetype") == "directed"
		if x.graphs++; x.graphs > 1 {
			err = errors.New("a second graph; save each in a file of its own")
		}
	case name == "node" && x.within("graph", "nodes"):
		err = x.startNode(e)
	case (name == "edge" || name == "hyperedge") && x.within("graph", "edges"):
		err = x.startEdge(e)
	case name == "endpoint" && x.within("hyperedge"):
		err = x.join(&x.edge, []byte(attributeOf(e, "node")))
	case name == "data":
		x.data = x.keyOf("", attributeOf(e, "key"))
	case name == "attvalue" && len(x.open) > 1:
		owner := x.open[len(x.open)-2]
		x.assign(owner, x.keyOf(owner, cmp.Or(attributeOf(e, "for"), attributeOf(e, "id"))).name, []byte(attributeOf(e, "value")))
	}
	x.open = append(x.open, e.Name.Local)
	return err
}

// keyOf takes the id for the name of a key that was never declared.
func (x *xmlGraph) keyOf(class, id string) *xmlKey {
	if key := x.keys[class+id]; key != nil {
		return key
	}
	return &xmlKey{name: id}
}

func (x *xmlGraph) assign(owner, name string, value []byte) {
	if owner == "node" && len(x.nodes) > 0 {
		if len(value) > 0 {
			x.describe(x.nodes[len(x.nodes)-1], name, view(value))
		}
	} else if owner == "edge" || owner == "hyperedge" {
		x.edge.describe(name, value)
	}
}

func (x *xmlGraph) assignDefaults(owner string) {
	for _, key := range x.defaults {
		if key.class == owner || key.class == "all" {
			x.assign(owner, key.name, []byte(key.fallback))
		}
	}
}

func (x *xmlGraph) startNode(e xml.StartElement) error {
	id := attributeOf(e, "id")
	node, err := x.declareOnce([]byte(id))
	x.nodes = append(x.nodes, node)
	x.assignDefaults("node")
	if label := attributeOf(e, "label"); label != "" {
		x.describe(node, "label", label)
	}
	return err
}

func (x *xmlGraph) startEdge(e xml.StartElement) error {
	x.edge.reset(x.directed && e.Name.Local == "edge")
	x.assignDefaults(e.Name.Local)
	if e.Name.Local == "hyperedge" {
		return nil
	}
	for _, a := range e.Attr {
		switch a.Name.Local {
		case "directed":
			x.edge.directed = a.Value == "true" || a.Value == "1"
		case "type":
			if directed, ok := directionOf(a.Value); ok {
				x.edge.directed = directed
			}
		case "weight":
			x.edge.describe("weight", []byte(a.Value))
		case "kind":
			x.edge.describe("layer", []byte(a.Value))
		}
	}
	return x.join(&x.edge, []byte(attributeOf(e, "source")), []byte(attributeOf(e, "target")))
}

func (x *xmlGraph) end(name string) error {
	if !x.within(name) {
		return fmt.Errorf("the XML is malformed: %s is closed but not open", quote(name))
	}
	x.open = x.open[:len(x.open)-1]
	switch {
	case name == "default" && x.key != nil && x.within("key", "attribute"):
		x.key.fallback, x.defaults = string(bytes.TrimSpace(x.text)), append(x.defaults, x.key)
		if len(x.defaults) > maxDefaults {
			return fmt.Errorf("more than the limit of %d attributes have defaults", maxDefaults)
		}
	case name == "data" && x.data != nil && len(x.open) > 0:
		x.assign(x.open[len(x.open)-1], x.data.name, bytes.TrimSpace(x.text))
	case name == "node" && x.within("graph", "nodes"):
		x.nodes = x.nodes[:len(x.nodes)-1]
	case (name == "edge" || name == "hyperedge") && x.within("graph", "edges"):
		return x.addEdge(&x.edge)
	}
	return nil
}
