package manifest

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/coterie/coterie/framework"
)

// A key is a struct field as a manifest writes it. Its tag is the name, then
// "always" to write even a zero, or "bare" when a scalar may stand for the
// whole struct with this field set.
type key struct {
	name, option string
	reflect.StructField
}

func keysOf(t reflect.Type) []key {
	var keys []key
	for _, field := range reflect.VisibleFields(t) {
		if tag, ok := field.Tag.Lookup("key"); ok {
			name, option, _ := strings.Cut(tag, ",")
			keys = append(keys, key{name, option, field})
		}
	}
	return keys
}

func keyNames(t reflect.Type) []string {
	var names []string
	for _, k := range keysOf(t) {
		names = append(names, k.name)
	}
	return names
}

// param describes a key whose value is a scalar.
func (k key) param(kind reflect.Kind) framework.Param {
	p := framework.Param{Name: k.name, Help: k.Tag.Get("help"), Type: map[reflect.Kind]framework.Type{
		reflect.Int: framework.Int, reflect.Uint64: framework.Int, reflect.Float64: framework.Float,
		reflect.Bool: framework.Bool, reflect.String: framework.String,
	}[kind]}
	if least, err := strconv.ParseFloat(k.Tag.Get("min"), 64); err == nil || kind == reflect.Uint64 {
		p.Min = &least
	}
	if most, err := strconv.ParseFloat(k.Tag.Get("max"), 64); err == nil {
		p.Max = &most
	}
	if choices, ok := k.Tag.Lookup("choices"); ok {
		for choice := range strings.SplitSeq(choices, ",") {
			p.Choices = append(p.Choices, choice)
		}
	}
	return p
}

// decode sets target, the value of key k, from n. It goes on past mistakes.
func (m *mistakes) decode(n *node, k key, target reflect.Value) {
	switch kind := target.Kind(); {
	case n == nil:
	case kind == reflect.Pointer:
		// An empty "hierarchy:" asks for its defaults.
		target.Set(reflect.New(target.Type().Elem()))
		m.decode(n, k, target.Elem())
	case n.null():
	case kind == reflect.Interface:
		target.Set(reflect.ValueOf(n.plain()))
	case kind == reflect.Struct:
		m.decodeStruct(n, k, target)
	case kind == reflect.Slice:
		items := n.items
		if n.shape != list {
			items = []*node{n}
		}
		target.Set(reflect.MakeSlice(target.Type(), len(items), len(items)))
		for i, item := range items {
			m.decode(item, k, target.Index(i))
		}
	case kind == reflect.Map && n.shape == mapping:
		target.Set(reflect.MakeMap(target.Type()))
		for i, item := range n.items {
			value := reflect.New(target.Type().Elem()).Elem()
			m.decode(item, k, value)
			target.SetMapIndex(reflect.ValueOf(n.keys[i].text), value)
		}
	case kind == reflect.Map:
		m.add(n, "%s is %s, but must be a mapping such as {name: value}", k.name, n.describe())
	default:
		value, err := k.scalar(n, target.Type())
		if err != nil {
			m.add(n, "%v", err)
			return
		}
		target.Set(reflect.ValueOf(value).Convert(target.Type()))
	}
}

func (k key) scalar(n *node, t reflect.Type) (any, error) {
	switch {
	case t == reflect.TypeFor[time.Duration]():
		return ParseDuration(n.String())
	case t.Kind() == reflect.String && n.shape == scalar:
		return k.param(reflect.String).Check(n.text)
	case t.Kind() == reflect.Uint64:
		// A seed may need all 64 bits, which no float holds.
		if seed, err := strconv.ParseUint(n.text, 10, 64); err == nil {
			return seed, nil
		}
	}
	return k.param(t.Kind()).Check(n.plain())
}

func (m *mistakes) decodeStruct(n *node, k key, target reflect.Value) {
	keys := keysOf(target.Type())
	if step, ok := target.Addr().Interface().(*Step); ok {
		step.source = n
	}
	if n.shape == scalar && keys[0].option == "bare" {
		m.decode(n, keys[0], target.FieldByIndex(keys[0].Index))
		return
	}
	names := keyNames(target.Type())
	if n.shape != mapping {
		m.add(n, "%s is %s, but must be a mapping with keys among %s", cmp.Or(k.name, "the manifest"), n.describe(), strings.Join(names, ", "))
		return
	}
	for i, name := range n.keys {
		if at := slices.Index(names, name.text); at >= 0 {
			m.decode(n.items[i], keys[at], target.FieldByIndex(keys[at].Index))
		} else {
			m.add(name, "no key %q in %s; %s", name.text, cmp.Or(k.name, "a manifest"), Suggest(name.text, names))
		}
	}
}

// ParseDuration reads a time as a number of seconds, or as in 1h30m.
func ParseDuration(text string) (time.Duration, error) {
	if seconds, err := strconv.ParseFloat(text, 64); err == nil {
		text = strconv.FormatFloat(seconds, 'f', -1, 64) + "s"
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration < 0 {
		return 0, fmt.Errorf("%q is not a length of time; write seconds, or something like 90s or 1h30m", text)
	}
	return duration, nil
}
