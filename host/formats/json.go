package formats

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// A jsonValue is a value within a document that is known to be valid, so that
// walking it needs no checks. With those of jsontext, reading HIF takes 1.6 times as long.
type jsonValue struct {
	document []byte
	from, to int
}

func parseJSON(text []byte) (jsonValue, error) {
	if !json.Valid(text) {
		err := json.Unmarshal(text, new(json.RawMessage))
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = faultAt(1+lineEnds(text[:max(0, syntax.Offset-1)]), "the JSON is malformed or cut off: %v", err)
		}
		return jsonValue{}, err
	}
	return jsonValue{text, len(text) - len(bytes.TrimLeft(text, " \t\r\n")), len(text)}, checkUTF8(text)
}

// first is the byte that tells the value's type.
func (v jsonValue) first() byte { return v.document[v.from] }

func (v jsonValue) isNumber() bool { return v.first() == '-' || isDigit(v.first()) }

func (v jsonValue) fault(format string, args ...any) error {
	return &fault{1 + lineEnds(v.document[:v.from]), fmt.Sprintf(format, args...)}
}

func (v jsonValue) raw() []byte { return v.document[v.from:v.to] }

// text is the content of a string, nothing for null, and any other value as written.
func (v jsonValue) text() []byte {
	raw := v.raw()
	switch {
	case raw[0] == 'n':
		return nil
	case raw[0] != '"':
		return raw
	case bytes.IndexByte(raw, '\\') < 0:
		return raw[1 : len(raw)-1]
	}
	var text string
	_ = json.Unmarshal(raw, &text) // The document is valid.
	return []byte(text)
}

// after is the next value from an offset inside v, if there is one.
func (v jsonValue) after(at int) (next jsonValue, ok bool) {
	text := v.document
	for text[at] <= ' ' || text[at] == ',' || text[at] == ':' {
		at++
	}
	if text[at] == ']' || text[at] == '}' {
		return next, false
	}
	end := at
	if c := text[at]; c != '"' && c != '[' && c != '{' {
		for text[end] > ' ' && text[end] != ',' && text[end] != ']' && text[end] != '}' {
			end++
		}
		return jsonValue{text, at, end}, true
	}
	for depth := 0; end == at || depth > 0; end++ {
		switch text[end] {
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		case '"':
			for end++; text[end] != '"'; end++ {
				if text[end] == '\\' {
					end++
				}
			}
		}
	}
	return jsonValue{text, at, end}, true
}

// items yields the items of an array, and nothing for any other value.
func (v jsonValue) items(yield func(jsonValue) bool) {
	if v.first() != '[' {
		return
	}
	for item, ok := v.after(v.from + 1); ok && yield(item); {
		item, ok = v.after(item.to)
	}
}

// fields yields the keys and values of an object, and nothing for any other value.
func (v jsonValue) fields(yield func(key string, value jsonValue) bool) {
	if v.first() != '{' {
		return
	}
	for key, ok := v.after(v.from + 1); ok; {
		value, _ := v.after(key.to)
		if !yield(view(key.text()), value) {
			return
		}
		key, ok = v.after(value.to)
	}
}
