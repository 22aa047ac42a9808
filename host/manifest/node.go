package manifest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type shape int

const (
	scalar shape = iota
	list
	mapping
)

// A node is a YAML value and its line. Nodes are shared, so none is ever changed.
type node struct {
	shape shape
	// line is 0 for a value that no file states.
	line int
	// value and text are a scalar's meaning and spelling: the file 007 is not 7.
	value any
	text  string
	// keys are a mapping's scalars, one for each of its items.
	keys  []*node
	items []*node
}

func scalarOf(value any) *node { return &node{value: value, text: fmt.Sprint(value)} }

func (n *node) null() bool { return n == nil || n.shape == scalar && n.value == nil }

func (n *node) indexOf(key string) int {
	return slices.IndexFunc(n.keys, func(k *node) bool { return k.text == key })
}

// get is the value of a mapping's key, or nil.
func (n *node) get(key string) *node {
	if n == nil || n.indexOf(key) < 0 {
		return nil
	}
	return n.items[n.indexOf(key)]
}

// near is the deepest node that exists along the keys.
func (n *node) near(keys ...string) *node {
	for _, key := range keys {
		if n.get(key) == nil {
			break
		}
		n = n.get(key)
	}
	return n
}

// with is a copy of the mapping n, or of an empty one, with key set. A nil value removes it.
func (n *node) with(key string, value *node) *node {
	out := &node{shape: mapping}
	if n != nil {
		out.line, out.keys, out.items = n.line, slices.Clone(n.keys), slices.Clone(n.items)
	}
	switch at := out.indexOf(key); {
	case at >= 0 && value == nil:
		out.keys, out.items = slices.Delete(out.keys, at, at+1), slices.Delete(out.items, at, at+1)
	case at >= 0:
		out.items[at] = value
	case value != nil:
		name := scalarOf(key)
		name.line = value.line
		out.keys, out.items = append(out.keys, name), append(out.items, value)
	}
	return out
}

// set is a copy of n with the value at path replaced. In a list, a part of the
// path is an index from 0 or the component that a step uses.
func (n *node) set(path []string, value *node) (*node, error) {
	switch {
	case len(path) == 0:
		return value, nil
	case !n.null() && n.shape == scalar && path[0] == "with":
		n = (&node{line: n.line}).with("use", n)
	case !n.null() && n.shape == scalar:
		return nil, fmt.Errorf("%q has no part %q", n.text, path[0])
	case !n.null() && n.shape == list:
		at, err := strconv.Atoi(path[0])
		if err != nil {
			at = slices.IndexFunc(n.items, func(step *node) bool { return step.near("use").text == path[0] })
		}
		if at < 0 || at >= len(n.items) {
			return nil, fmt.Errorf("a list of %d has no entry %q; give an index from 0 or a step's component", len(n.items), path[0])
		}
		out := &node{shape: list, line: n.line, items: slices.Clone(n.items)}
		out.items[at], err = n.items[at].set(path[1:], value)
		return out, err
	}
	child, err := n.get(path[0]).set(path[1:], value)
	return n.with(path[0], child), err
}

// plain is the node as JSON-like Go values.
func (n *node) plain() any {
	switch n.shape {
	case list:
		values := make([]any, len(n.items))
		for i, item := range n.items {
			values[i] = item.plain()
		}
		return values
	case mapping:
		values := make(map[string]any, len(n.items))
		for i, item := range n.items {
			values[n.keys[i].text] = item.plain()
		}
		return values
	}
	return n.value
}

// describe names the node in a message.
func (n *node) describe() string {
	return [...]string{scalar: strconv.Quote(n.text), list: "a list", mapping: "a mapping"}[n.shape]
}

// String is the node on one line, as a manifest might write it.
func (n *node) String() string {
	parts := make([]string, len(n.items))
	for i, item := range n.items {
		if parts[i] = item.String(); n.shape == mapping {
			parts[i] = n.keys[i].text + ": " + parts[i]
		}
	}
	inside := strings.Join(parts, ", ")
	return [...]string{scalar: n.text, list: "[" + inside + "]", mapping: "{" + inside + "}"}[n.shape]
}
