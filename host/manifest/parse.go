package manifest

import (
	"errors"
	"regexp"
	"strconv"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// Limits on a manifest, far above real use. Aliases count each time they are used.
const (
	maxDepth  = 64
	maxValues = 1_000_000
)

// parseYAML reads one YAML document. It gives nil for an empty one, or after a mistake.
func parseYAML(text string, found *mistakes) *node {
	tokens := lexer.Tokenize(text)
	// The parser's memory grows with the square of the depth, so look first.
	depth := 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			depth++
		case token.SequenceEndType, token.MappingEndType:
			depth--
		}
		nestedBlock := t.Type == token.SequenceEntryType || t.Type == token.MappingKeyType
		if depth > maxDepth || nestedBlock && t.Position.Column > 8*maxDepth {
			found.addAt(t.Position.Line, "values are nested more than %d deep", maxDepth)
			return nil
		}
	}
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		found.addAt(syntax.GetToken().Position.Line, "not YAML: %s", syntax.GetMessage())
		return nil
	} else if err != nil {
		found.addAt(0, "not YAML: %v", err)
		return nil
	}
	builder := treeBuilder{found: found, anchors: map[string]anchor{}}
	var root *node
	for _, document := range file.Docs {
		if document.Body == nil || document.Body.Type() == ast.DirectiveType {
			continue
		}
		if root != nil {
			found.addAt(document.Body.GetToken().Position.Line, "a second YAML document starts here; a file holds one manifest")
			return nil
		}
		root = builder.build(document.Body)
	}
	if builder.values > maxValues {
		found.addAt(0, "more than %d values, aliases included", maxValues)
		return nil
	}
	return root
}

type anchor struct {
	node   *node
	values int
}

type treeBuilder struct {
	found   *mistakes
	anchors map[string]anchor
	values  int
}

// The library reads 1e-4 as text and 010 as octal; YAML 1.2 has both as decimal numbers.
var decimal = regexp.MustCompile(`^[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?$`)

func (b *treeBuilder) build(source ast.Node) *node {
	b.values++
	at := source.GetToken()
	n := &node{line: at.Position.Line, text: at.Value}
	switch source := source.(type) {
	case *ast.MappingNode:
		n.shape = mapping
		for _, pair := range source.Values {
			b.addPair(n, pair)
		}
	case *ast.SequenceNode:
		n.shape = list
		for _, item := range source.Values {
			n.items = append(n.items, b.build(item))
		}
	case *ast.AnchorNode:
		before := b.values
		n = b.build(source.Value)
		b.anchors[source.Name.GetToken().Value] = anchor{n, b.values - before}
	case *ast.AliasNode:
		target, ok := b.anchors[source.Value.GetToken().Value]
		if !ok {
			b.found.add(n, "no anchor &%s stands before this alias", source.Value.GetToken().Value)
			return n
		}
		if n = target.node; b.values <= maxValues {
			b.values += target.values
		}
	case *ast.LiteralNode:
		n.value, n.text = source.Value.Value, source.Value.Value
	case ast.ScalarNode:
		n.value = source.GetValue()
		if at.Type != token.SingleQuoteType && at.Type != token.DoubleQuoteType && decimal.MatchString(n.text) {
			n.value = numberOf(n.text)
		}
	}
	if source.Type() == ast.TagType || source.Type() == ast.MappingKeyType {
		b.found.add(n, "a manifest has no YAML tags or complex keys, such as %s", at.Value)
	}
	return n
}

func numberOf(text string) any {
	if whole, err := strconv.Atoi(text); err == nil {
		return whole
	}
	number, _ := strconv.ParseFloat(text, 64) // an overflow gives Inf, which no key accepts
	return number
}

func (b *treeBuilder) addPair(n *node, pair *ast.MappingValueNode) {
	value := b.build(pair.Value)
	add := func(key, value *node, replace bool) {
		if at := n.indexOf(key.text); at < 0 {
			n.keys, n.items = append(n.keys, key), append(n.items, value)
		} else if replace {
			n.items[at] = value
		}
	}
	if !pair.Key.IsMergeKey() {
		add(b.build(pair.Key), value, true)
		return
	}
	merged := []*node{value}
	if value.shape == list {
		merged = value.items
	}
	for _, other := range merged {
		for i, key := range other.keys {
			add(key, other.items[i], false)
		}
	}
}
