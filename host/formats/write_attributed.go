package formats

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/coterie/coterie/framework/network"
)

// integers reports whether other tools may take all the values as 64-bit integers.
func (a attribute) integers() bool {
	return allCells(a.values, func(value string) bool { return value == "" || isInteger(value) && len(value) < 16 })
}

func appendXML(to []byte, text string) []byte {
	escaped := bytes.NewBuffer(to)
	_ = xml.EscapeText(escaped, []byte(text)) // A buffer takes every write.
	return escaped.Bytes()
}

func (n Names) appendXML(to []byte, node int32) []byte {
	if n.text == nil {
		return n.appendName(to, int(node), blanks)
	}
	return appendXML(to, n.text[node])
}

func graphMLHeader(d *Data) []byte {
	header := []byte(xml.Header + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n")
	key := func(id, class, name, kind string) {
		header = fmt.Appendf(header, `<key id="%s" for="%s" attr.name="%s" attr.type="%s"/>`+"\n", id, class, appendXML(nil, name), kind)
	}
	for i, a := range d.attributes {
		key("a"+strconv.Itoa(i), "node", a.name, []string{"string", "long"}[flag(a.integers())])
	}
	key("weight", "edge", "weight", "double")
	if len(d.Network.Layers) > 1 {
		key("layer", "edge", "layer", "string")
	}
	return fmt.Appendf(header, `<graph edgedefault="%s">`+"\n", []string{"undirected", "directed"}[flag(d.Network.Directed())])
}

func writeGraphML(w io.Writer, d *Data) error {
	n := d.Network
	if err := needPairs(n, "graphml"); err != nil {
		return err
	}
	illegal := func(r rune) bool { return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xfffe || r == 0xffff }
	if at := slices.IndexFunc(d.Names.text, func(name string) bool { return strings.ContainsFunc(name, illegal) }); at >= 0 {
		return network.Refuse("XML cannot hold the control character in the name %s; write .hif or .edges", quote(d.Names.text[at]))
	}
	err := writeRows(w, graphMLHeader(d), n.Nodes, 4+len(d.attributes), func(to []byte, node int) []byte {
		to = append(d.Names.appendXML(append(to, `<node id="`...), int32(node)), `">`...)
		for i, a := range d.attributes {
			if a.values[node] != "" {
				to = append(appendXML(fmt.Appendf(to, `<data key="a%d">`, i), a.values[node]), "</data>"...)
			}
		}
		return append(to, "</node>"...)
	})
	for i, name := range layerNames(n) {
		if err != nil {
			return err
		}
		l, common := &n.Layers[i], []byte(`">`)
		if l.Directed != n.Directed() {
			common = []byte(`" directed="false">`)
		}
		if len(n.Layers) > 1 {
			common = append(appendXML(append(common, `<data key="layer">`...), name), "</data>"...)
		}
		err = writeRows(w, nil, l.Edges(), 8, func(to []byte, e int) []byte {
			to = d.Names.appendXML(append(to, `<edge source="`...), l.Edge(e)[0])
			to = append(d.Names.appendXML(append(to, `" target="`...), l.Edge(e)[1]), common...)
			if l.Weights != nil {
				to = append(appendNumber(append(to, `<data key="weight">`...), l.Weights[e]), "</data>"...)
			}
			return append(to, "</edge>"...)
		})
	}
	if err == nil {
		_, err = io.WriteString(w, "</graph>\n</graphml>\n")
	}
	return err
}

func appendJSON(to []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // Any string can be marshalled.
	return append(to, quoted...)
}

func (n Names) appendJSON(to []byte, node int32) []byte {
	if n.text == nil {
		return n.appendName(to, int(node), blanks)
	}
	return appendJSON(to, n.text[node])
}

// startItem opens an object in an array, with a comma unless it is the first.
func startItem(to []byte, first bool, key string) []byte {
	return append(append(append(to, []string{`,{"`, ` {"`}[flag(first)]...), key...), `": `...)
}

func writeHIF(w io.Writer, d *Data) error {
	n := d.Network
	integers := make([]bool, len(d.attributes))
	for i, a := range d.attributes {
		integers[i] = a.integers()
	}
	header := fmt.Appendf(nil, "{\"network-type\": %q,\n\"nodes\": [\n", []string{"undirected", "directed"}[flag(n.Directed())])
	err := writeRows(w, header, n.Nodes, 4+len(d.attributes), func(to []byte, node int) []byte {
		to = append(d.Names.appendJSON(startItem(to, node == 0, "node"), int32(node)), `, "attrs": {`...)
		for i, a := range d.attributes {
			if value := a.values[node]; value != "" && integers[i] {
				to = append(append(append(appendJSON(to, a.name), ": "...), value...), ',')
			} else if value != "" {
				to = append(appendJSON(append(appendJSON(to, a.name), ": "...), value), ',')
			}
		}
		return append(bytes.TrimSuffix(to, []byte(",")), "}}"...)
	})
	// XGI reads an edge's weight from its attributes, and HyperNetX from the field.
	edges := func(to []byte, l *network.Layer, name string, e, id int) []byte {
		to = appendNumber(append(strconv.AppendInt(startItem(to, id == 0, "edge"), int64(id), 10), `, "weight": `...), l.Weight(e))
		if to = appendNumber(append(to, `, "attrs": {"weight": `...), l.Weight(e)); len(n.Layers) > 1 {
			to = appendJSON(append(to, `, "layer": `...), name)
		}
		return append(to, "}}"...)
	}
	incidences := func(to []byte, l *network.Layer, _ string, e, id int) []byte {
		for i, node := range l.Edge(e) {
			to = d.Names.appendJSON(append(strconv.AppendInt(startItem(to, id+i == 0, "edge"), int64(id), 10), `, "node": `...), node)
			if l.Directed {
				to = append(to, []string{`, "direction": "tail"`, `, "direction": "head"`}[i]...)
			}
			to = append(to, '}')
		}
		return to
	}
	if err == nil {
		err = writeHIFList(w, n, "edges", edges)
	}
	if err == nil {
		err = writeHIFList(w, n, "incidences", incidences)
	}
	if err == nil {
		_, err = io.WriteString(w, "]}\n")
	}
	return err
}

// writeHIFList closes an array and opens the next, with a line for each edge. Ids count on over the layers.
func writeHIFList(w io.Writer, n *network.Network, key string, line func(to []byte, l *network.Layer, name string, e, id int) []byte) error {
	_, err := fmt.Fprintf(w, "],\n%q: [\n", key)
	first := 0
	for i, name := range layerNames(n) {
		if l := &n.Layers[i]; err == nil {
			err = writeRows(w, nil, l.Edges(), 8, func(to []byte, e int) []byte { return line(to, l, name, e, first+e) })
			first += l.Edges()
		}
	}
	return err
}
