package manifest

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/goccy/go-yaml"
)

// encode is the inverse of decode. It leaves out keys whose values are zero.
func encode(value reflect.Value) *node {
	switch value.Kind() {
	case reflect.Invalid:
		return &node{text: "null"}
	case reflect.Pointer, reflect.Interface:
		return encode(value.Elem())
	case reflect.Slice:
		n := &node{shape: list}
		for i := range value.Len() {
			n.items = append(n.items, encode(value.Index(i)))
		}
		return n
	case reflect.Map:
		n := &node{shape: mapping}
		names := value.MapKeys()
		slices.SortFunc(names, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, name := range names {
			n.keys, n.items = append(n.keys, scalarOf(name.String())), append(n.items, encode(value.MapIndex(name)))
		}
		return n
	case reflect.Struct:
		n := &node{shape: mapping}
		for _, k := range keysOf(value.Type()) {
			if field := value.FieldByIndex(k.Index); !field.IsZero() || k.option == "always" {
				n = n.with(k.name, encode(field))
			}
		}
		return n
	}
	if duration, ok := value.Interface().(time.Duration); ok {
		return scalarOf(duration.String())
	}
	return scalarOf(value.Interface())
}

// verbatim is a scalar as it is to be written.
type verbatim string

func (v verbatim) MarshalYAML() ([]byte, error) { return []byte(v), nil }

// ordered is the node as values that the YAML library writes in order.
func (n *node) ordered() any {
	switch n.shape {
	case list:
		values := make([]any, len(n.items))
		for i, item := range n.items {
			values[i] = item.ordered()
		}
		return values
	case mapping:
		pairs := make(yaml.MapSlice, len(n.items))
		for i, item := range n.items {
			pairs[i] = yaml.MapItem{Key: n.keys[i].text, Value: item.ordered()}
		}
		// The library writes a key of several lines in a form that it cannot read.
		if slices.ContainsFunc(n.keys, func(k *node) bool { return strings.ContainsAny(k.text, "\r\n") }) {
			if text, err := yaml.MarshalWithOptions(pairs, yaml.JSON()); err == nil {
				return verbatim(text)
			}
		}
		return pairs
	}
	switch value := n.value.(type) {
	case string:
		return textOf(value)
	case float64:
		// Readers of YAML 1.1 take 1e-05 for text.
		return verbatim(strconv.FormatFloat(value, 'f', -1, 64))
	}
	return n.value
}

// textOf quotes any text that is not plainly text: the library leaves some bare that reads back otherwise.
func textOf(text string) any {
	const safe = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"
	if strings.Trim(text, safe) != "" || decimal.MatchString(text) || strings.EqualFold(strings.TrimLeft(text, "-"), ".inf") || strings.EqualFold(text, ".nan") {
		return verbatim(strconv.Quote(text))
	}
	return text
}

// YAML is the manifest as a file.
func (m *Manifest) YAML() ([]byte, error) {
	text, err := yaml.MarshalWithOptions(encode(reflect.ValueOf(m)).ordered(), yaml.IndentSequence(true))
	if err != nil {
		return nil, fmt.Errorf("writing the manifest: %w", err)
	}
	return text, nil
}
