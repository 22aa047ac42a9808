package framework

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
)

// AutoWord is the value that leaves a parameter to the component.
const AutoWord = "auto"

// A Type is the kind of JSON value that a parameter takes.
type Type string

// The types. A component checks the inside of a List or an Any itself.
const (
	Int    Type = "int"
	Float  Type = "float"
	Bool   Type = "bool"
	String Type = "string"
	List   Type = "list"
	Any    Type = "any"
)

// A Param describes one parameter.
type Param struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
	// Auto says that the word "auto" is a value too.
	Auto bool `json:"auto,omitempty"`
	// Default is nil for a parameter that stays unset unless given.
	Default any      `json:"default,omitempty"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	Choices []any    `json:"choices,omitempty"`
	Help    string   `json:"help"`
}

// Check gives value in the parameter's own Go type (int, float64, bool or
// string), or says why the parameter cannot take it.
func (p Param) Check(value any) (any, error) {
	if word, _ := value.(string); p.Auto && word == AutoWord {
		return AutoWord, nil
	}
	typed, ok := p.Type.convert(value)
	if number, isNumber := Number(typed); ok && isNumber {
		ok = (p.Min == nil || number >= *p.Min) && (p.Max == nil || number <= *p.Max)
	}
	if ok && len(p.Choices) > 0 {
		ok = slices.ContainsFunc(p.Choices, func(choice any) bool { return fmt.Sprint(choice) == fmt.Sprint(typed) })
	}
	if !ok {
		shown, err := json.Marshal(value)
		if err != nil {
			shown = fmt.Append(nil, value)
		}
		return nil, Refuse("%s is %.80s, but must be %s", p.Name, shown, p.Range())
	}
	return typed, nil
}

// Range says in words which values the parameter takes.
func (p Param) Range() string {
	text := map[Type]string{
		Int: "a whole number", Float: "a number", Bool: "true or false", String: "text", List: "a list", Any: "any value",
	}[p.Type]
	switch {
	case len(p.Choices) > 0:
		words := make([]string, len(p.Choices))
		for i, choice := range p.Choices {
			words[i] = fmt.Sprint(choice)
		}
		text = "one of " + strings.Join(words, ", ")
	case p.Min != nil && p.Max != nil:
		text += fmt.Sprintf(" from %v to %v", *p.Min, *p.Max)
	case p.Min != nil:
		text += fmt.Sprintf(" from %v", *p.Min)
	case p.Max != nil:
		text += fmt.Sprintf(" up to %v", *p.Max)
	}
	if p.Auto {
		text += ", or auto"
	}
	return text
}

func (t Type) convert(value any) (any, bool) {
	number, isNumber := Number(value)
	switch t {
	case Int:
		return int(number), isNumber && number == math.Trunc(number) && math.Abs(number) <= 1<<53
	case Float:
		return number, isNumber
	case Bool:
		_, ok := value.(bool)
		return value, ok
	case String:
		_, ok := value.(string)
		return value, ok
	case List:
		return value, reflect.ValueOf(value).Kind() == reflect.Slice
	}
	return value, t == Any
}

// Number reads a finite number of any Go type, as JSON and YAML values hold them.
func Number(value any) (float64, bool) {
	switch v := reflect.ValueOf(value); {
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	case v.CanFloat():
		return v.Float(), v.Float()-v.Float() == 0
	}
	return 0, false
}
