package formats

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

func isJSON(in *input) bool {
	ext := extension(in.path)
	return in.opensWith("{") || ext == ".json" || ext == ".hif"
}

// readJSON reads the Hypergraph Interchange Format, or XGI's older JSON.
func readJSON(in *input) (*piece, error) {
	text, err := in.allText()
	if err != nil {
		return nil, err
	}
	root, err := parseJSON(text)
	if err != nil {
		return nil, err
	}
	parts := map[string]jsonValue{}
	var stray error
	for key, value := range root.fields {
		if parts[key] = value; stray == nil && !among("network-type metadata nodes edges incidences", key) {
			stray = value.fault("HIF has no field %s; its fields are network-type, metadata, nodes, edges and incidences", quote(key))
		}
	}
	if _, ok := parts["edge-dict"]; ok {
		return readXGI(parts)
	}
	if _, ok := parts["incidences"]; !ok {
		return nil, root.fault(`the JSON has neither HIF's "incidences" nor XGI's "edge-dict"`)
	}
	if stray != nil {
		return nil, stray
	}
	h := &hifReader{roster: newRoster("hif")}
	return h.read(parts)
}

// A hifReader checks a document against the standard's schema as it reads.
type hifReader struct {
	*roster
	edgeIDs dictionary
	// quotedNodes and quotedEdges say which ids are strings: "1" is not 1.
	quotedNodes, quotedEdges []bool
	// entries has the item of "edges" for each edge that has one.
	entries []hifItem
	// members, groups and roles have the node, edge and direction of each incidence.
	members, groups []int32
	roles           []byte
}

// A hifItem is an item of "nodes", "edges" or "incidences". An absent field has no document.
type hifItem struct {
	node, edge    int32
	weight, attrs jsonValue
	role          byte
}

func (h *hifReader) read(parts map[string]jsonValue) (*piece, error) {
	if kind, ok := parts["network-type"]; ok && !slices.Contains([]string{"undirected", "directed", "asc"}, view(kind.text())) {
		return nil, kind.fault("network-type %s is not undirected, directed or asc", quote(kind.text()))
	}
	if metadata, ok := parts["metadata"]; ok && metadata.first() != '{' {
		return nil, metadata.fault("metadata must be an object")
	}
	for _, name := range []string{"nodes", "edges", "incidences"} {
		list, ok := parts[name]
		if !ok {
			continue
		}
		if list.first() != '[' {
			return nil, list.fault("%s must be an array", name)
		}
		i := 0
		for value := range list.items {
			if err := h.readItem(name, value); err != nil {
				return nil, value.fault("%s[%d]: %v", name, i, err)
			}
			i++
		}
	}
	if err := h.addEdges(); err != nil {
		return nil, err
	}
	return h.finish(), nil
}

func (h *hifReader) readItem(list string, value jsonValue) (err error) {
	item := hifItem{node: none, edge: none}
	for key, field := range value.fields {
		switch {
		case key == "node" && list != "edges":
			item.node, err = hifID(&h.ids, &h.quotedNodes, key, field)
		case key == "edge" && list != "nodes":
			item.edge, err = hifID(&h.edgeIDs, &h.quotedEdges, key, field)
		case key == "weight" && field.isNumber():
			item.weight = field
		case key == "attrs" && field.first() == '{':
			item.attrs = field
		case key == "direction" && list == "incidences" && (view(field.text()) == "head" || view(field.text()) == "tail"):
			item.role = field.text()[0]
		case key == "weight", key == "attrs", key == "direction" && list == "incidences":
			err = fmt.Errorf("%s is %.60s, but must be %s", key, field.raw(), map[string]string{"weight": "a number", "attrs": "an object", "direction": "head or tail"}[key])
		default:
			err = fmt.Errorf("HIF allows no field %s here; put it under attrs", quote(key))
		}
		if err != nil {
			return err
		}
	}
	switch {
	case item.node == none && list != "edges":
		return errors.New(`the field "node" is missing`)
	case item.edge == none && list != "nodes":
		return errors.New(`the field "edge" is missing`)
	}
	h.keep(list, item)
	return nil
}

func hifID(ids *dictionary, quoted *[]bool, key string, field jsonValue) (int32, error) {
	id, isString := field.text(), field.first() == '"'
	if !isString && !isInteger(view(id)) {
		value, ok := decimal(view(id))
		if !ok || value != math.Trunc(value) {
			return none, fmt.Errorf("%s %.60s is neither a string nor an integer", key, field.raw())
		}
		id = strconv.AppendFloat(nil, value, 'f', 0, 64)
	}
	if len(id) == 0 && key == "node" {
		return none, errors.New("a node's name is empty")
	}
	at := ids.index(id)
	if int(at) == len(*quoted) {
		*quoted = append(*quoted, isString)
	}
	if (*quoted)[at] != isString {
		return none, fmt.Errorf("%s %s is written both as a string and as an integer, which may or may not be the same; write it in one way", key, quote(id))
	}
	return at, nil
}

func (h *hifReader) keep(list string, item hifItem) {
	switch list {
	case "nodes":
		h.declared = int32(h.ids.count)
		if item.attrs.document != nil {
			h.describeJSON(item.node, item.attrs)
		}
	case "edges":
		if int(item.edge) == len(h.entries) {
			h.entries = append(reserve(h.entries, 1, 0), item)
		} else if item.weight.document != nil || item.attrs.document != nil {
			h.entries[item.edge] = item
		}
	default:
		h.members, h.groups, h.roles = append(h.members, item.node), append(h.groups, item.edge), append(h.roles, item.role)
		if item.weight.document != nil && !among("1 1.0", view(item.weight.text())) {
			h.note("the weights of incidences were left out: only an edge's own weight counts")
		}
	}
}

// describeJSON keeps the fields of an object that are plain values.
func (r *roster) describeJSON(node int32, attrs jsonValue) {
	for name, value := range attrs.fields {
		if first := value.first(); first != '{' && first != '[' && first != 'n' {
			r.describe(node, name, view(value.text()))
		}
	}
}

func (h *hifReader) addEdges() error {
	order := make([]int32, len(h.groups))
	for i := range order {
		order[i] = int32(i)
	}
	incidences := byGroup(order, h.groups, h.edgeIDs.count)
	isArc := func(at []int32) bool { return len(at) == 2 && h.roles[at[0]]+h.roles[at[1]] == 'h'+'t' }
	directions := true
	for e := 0; directions && e < incidences.Edges(); e++ {
		at := incidences.Edge(e)
		if directions = isArc(at) || !slices.ContainsFunc(at, func(i int32) bool { return h.roles[i] != 0 }); !directions {
			h.note("heads and tails were left out: only pairs can be directed")
		}
	}
	var edge edgeDraft
	for e := range incidences.Edges() {
		at := incidences.Edge(e)
		if edge.reset(directions && isArc(at)); edge.directed && h.roles[at[0]] == 'h' {
			slices.Reverse(at)
		}
		for _, i := range at {
			edge.nodes = append(edge.nodes, h.members[i])
		}
		var entry hifItem
		if e < len(h.entries) {
			entry = h.entries[e]
		}
		if err := h.addJSONEdge(&edge, entry.attrs, entry.weight); err != nil {
			return err
		}
	}
	return nil
}

// addJSONEdge adds an edge with its attributes and its own weight, either of which may be absent.
func (r *roster) addJSONEdge(edge *edgeDraft, attrs, weight jsonValue) error {
	place := attrs
	if attrs.document != nil {
		for name, value := range attrs.fields {
			edge.describe(name, value.text())
		}
	}
	// Some programs write a weight of 1 for every edge, beside the real one among the attributes.
	if weight.document != nil && (len(edge.weight) == 0 || !among("1 1.0", view(weight.text()))) {
		edge.describe("weight", weight.text())
		place = weight
	}
	if err := r.addEdge(edge); err != nil {
		return place.fault("%v", err)
	}
	return nil
}
