package formats

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A roster gathers the nodes, attributes and edges of a format that gives each node an id.
type roster struct {
	piece
	ids dictionary
	set layerSet
	// declared counts the nodes, from the first, that the file listed before any edge named them.
	declared int32
	values   map[string]*sparseAttribute
}

type sparseAttribute struct {
	name   string
	nodes  []int32
	values []string
}

func newRoster(format string) *roster {
	return &roster{Format: format, values: map[string]*sparseAttribute{}}
}

func (r *roster) node(id []byte) (int32, error) {
	if len(id) == 0 {
		return 0, errors.New("a node's id is missing")
	}
	if !utf8.Valid(id) {
		return 0, errors.New(notUTF8)
	}
	return r.ids.index(id), nil
}

// declare is node for an entry in the file's list of nodes.
func (r *roster) declare(id []byte) (int32, error) {
	node, err := r.node(id)
	if node == r.declared {
		r.declared++
	}
	return node, err
}

// declareOnce is declare for the formats in which a repeat is another node with the same id.
func (r *roster) declareOnce(id []byte) (int32, error) {
	before := r.declared
	node, err := r.declare(id)
	if err == nil && node < before {
		err = fmt.Errorf("two nodes have the id %s", quote(id))
	}
	return node, err
}

func (r *roster) describe(node int32, name, value string) {
	a := r.values[name]
	if a == nil {
		a = &sparseAttribute{name: strings.Clone(name)}
		r.values[a.name] = a
	}
	a.nodes, a.values = append(a.nodes, node), append(a.values, strings.ToValidUTF8(strings.Clone(value), "\ufffd"))
}

// finish names the nodes by the first of these attributes that tells them all apart, or else by their ids.
func (r *roster) finish(naming ...string) *piece {
	p := &r.piece
	p.layers, p.names, p.listed = r.set.layers(), Named(r.ids.names()), int(r.declared) == r.ids.count
	r.spellAttributes()
	for _, name := range naming {
		at := slices.IndexFunc(p.attributes, func(a attribute) bool { return a.name == name })
		if at < 0 {
			continue
		}
		names := p.attributes[at].values
		if slices.Contains(names, "") || len(tellApart(slices.Clone(names))) > 0 {
			p.note("the nodes are named by their ids, since attribute %s is missing or repeated for some", quote(name))
			continue
		}
		p.attributes[at], p.names = attribute{"id", p.names.text}, Named(names)
		p.Details = append(p.Details, "names from "+quote(name))
		break
	}
	return p
}

// spellAttributes gives every node a value for each attribute, fullest first,
// until most of those values would be empty.
func (r *roster) spellAttributes() {
	var sparse []*sparseAttribute
	room := freeAttributeValues
	for _, a := range r.values {
		sparse, room = append(sparse, a), room+32*len(a.values)
	}
	slices.SortFunc(sparse, func(a, b *sparseAttribute) int {
		return cmp.Or(len(b.values)-len(a.values), cmp.Compare(a.name, b.name))
	})
	for i, a := range sparse {
		if room -= r.ids.count; room < 0 || i == maxColumns {
			r.note("left out %s that few nodes have", counted(len(sparse)-i, "attribute"))
			break
		}
		values := make([]string, r.ids.count)
		for i, node := range a.nodes {
			values[node] = a.values[i]
		}
		r.attributes = append(r.attributes, attribute{a.name, values})
	}
	slices.SortFunc(r.attributes, func(a, b attribute) int { return cmp.Compare(a.name, b.name) })
}

// An edgeDraft is an edge whose nodes and attributes arrive one at a time.
type edgeDraft struct {
	nodes    []int32
	layer    []byte
	directed bool
	// weight and value are the text of the attributes that may hold the weight.
	weight, value []byte
}

func (e *edgeDraft) reset(directed bool) {
	*e = edgeDraft{nodes: e.nodes[:0], layer: e.layer[:0], weight: e.weight[:0], value: e.value[:0], directed: directed}
}

func (e *edgeDraft) describe(name string, value []byte) {
	switch {
	case strings.EqualFold(name, "weight"):
		e.weight = append(e.weight[:0], value...)
	case strings.EqualFold(name, "value"):
		e.value = append(e.value[:0], value...)
	case strings.EqualFold(name, "layer"):
		e.layer = append(e.layer[:0], value...)
	}
}

func (r *roster) join(e *edgeDraft, ids ...[]byte) error {
	for _, id := range ids {
		node, err := r.node(id)
		if err != nil {
			return err
		}
		e.nodes = append(e.nodes, node)
	}
	return nil
}

func (r *roster) addEdge(e *edgeDraft) (err error) {
	weight := 1.0
	if len(e.weight) > 0 {
		weight, err = weightOf(e.weight)
	} else if value, ok := decimal(view(e.value)); ok {
		weight = value
		r.note(`the edges' attribute "value" was read as the weight`)
	}
	if len(e.nodes) > 0 {
		r.set.in(e.layer, e.directed).add(weight, e.nodes...)
	}
	return err
}
