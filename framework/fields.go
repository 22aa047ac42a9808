package framework

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Auto is the type of a parameter that may be left at "auto", its default.
type Auto[T int | float64] struct {
	Value T
	// Given is false for "auto".
	Given bool
}

// Or is the given value, or fallback for "auto".
func (a Auto[T]) Or(fallback T) T {
	if a.Given {
		return a.Value
	}
	return fallback
}

// UnmarshalJSON reads a number or the word "auto".
func (a *Auto[T]) UnmarshalJSON(text []byte) error {
	if *a = (Auto[T]{Given: string(text) != strconv.Quote(AutoWord)}); !a.Given {
		return nil
	}
	return json.Unmarshal(text, &a.Value)
}

// NoParams is the parameter struct of a component that has none.
type NoParams struct{}

// A field is a parameter, and its place in a component's struct. The struct's
// tags are help, default, min, max, choices (with commas between) and name,
// which defaults to the field's own in snake case.
type field struct {
	Param
	index []int
}

type fields []field

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func fieldsOf[P any]() (fields, error) {
	params := reflect.TypeFor[P]()
	if params.Kind() != reflect.Struct {
		return nil, fmt.Errorf("parameters must be a struct, not %v", params)
	}
	var all fields
	for _, f := range reflect.VisibleFields(params) {
		if f.Anonymous || !f.IsExported() {
			continue
		}
		param, err := paramOf(f)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
		all = append(all, field{param, f.Index})
	}
	return all, nil
}

func paramOf(f reflect.StructField) (Param, error) {
	p := Param{Name: f.Tag.Get("name"), Help: f.Tag.Get("help")}
	if p.Name == "" {
		p.Name = strings.ToLower(wordStart.ReplaceAllString(f.Name, "${1}_${2}"))
	}
	goType := f.Type
	if goType == reflect.TypeFor[Auto[int]]() || goType == reflect.TypeFor[Auto[float64]]() {
		p.Auto, p.Default, goType = true, AutoWord, goType.Field(0).Type
	}
	p.Type = typeOf(goType)
	for tag, limit := range map[string]**float64{"min": &p.Min, "max": &p.Max} {
		if text, ok := f.Tag.Lookup(tag); ok {
			value, err := strconv.ParseFloat(text, 64)
			if err != nil {
				return p, fmt.Errorf("%s: %w", tag, err)
			}
			*limit = &value
		}
	}
	if text, ok := f.Tag.Lookup("choices"); ok {
		for choice := range strings.SplitSeq(text, ",") {
			p.Choices = append(p.Choices, p.literal(choice))
		}
	}
	var err error
	if text, ok := f.Tag.Lookup("default"); ok {
		p.Default, err = p.Check(p.literal(text))
	}
	return p, err
}

func typeOf(t reflect.Type) Type {
	switch zero := reflect.Zero(t); {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]()):
		return Any
	case zero.CanInt(), zero.CanUint():
		return Int
	case zero.CanFloat():
		return Float
	case t.Kind() == reflect.Bool:
		return Bool
	case t.Kind() == reflect.String:
		return String
	case t.Kind() == reflect.Slice:
		return List
	}
	return Any
}

// literal reads a value from a tag: JSON, or else a bare word.
func (p Param) literal(text string) any {
	var value any
	if p.Type == String || json.Unmarshal([]byte(text), &value) != nil {
		return text
	}
	return value
}

func (all fields) params() []Param {
	var params []Param
	for _, f := range all {
		params = append(params, f.Param)
	}
	return params
}

// fill sets the fields of *target from values, and from defaults where values has none.
func (all fields) fill(target any, values map[string]any) error {
	for name := range values {
		if !slices.ContainsFunc(all, func(f field) bool { return f.Name == name }) {
			return Refuse("no parameter %q", name)
		}
	}
	for _, f := range all {
		value := values[f.Name]
		if value == nil {
			value = f.Default
		}
		if value == nil {
			continue
		}
		value, err := f.Check(value)
		if err != nil {
			return err
		}
		text, err := json.Marshal(value)
		if err == nil {
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.DisallowUnknownFields()
			err = decoder.Decode(reflect.ValueOf(target).Elem().FieldByIndex(f.index).Addr().Interface())
		}
		if err != nil {
			return Refuse("%s (%s) cannot be %s: %w", f.Name, f.Help, text, err)
		}
	}
	return nil
}
