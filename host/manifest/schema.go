package manifest

import (
	"reflect"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/launch"
)

type schema = map[string]any

// Schema is the JSON Schema of runs and studies that use these components, for an editor to check them with.
func Schema(components []launch.Entry) map[string]any {
	root := typeSchema(reflect.TypeFor[studyFile](), key{})
	properties := root["properties"].(schema)
	properties["version"] = schema{"const": Version}
	for _, p := range framework.Partitioner.Params() {
		properties[p.Name] = paramSchema(p)
	}
	properties["datasets"].(schema)["additionalProperties"] = typeSchema(reflect.TypeFor[Data](), key{})
	properties["methods"].(schema)["additionalProperties"] = anyOf(typeSchema(reflect.TypeFor[[]Step](), key{}), schema{"type": "object"})
	root["$schema"], root["title"], root["required"] = "https://json-schema.org/draft/2020-12/schema", "Coterie manifest", []string{"version"}

	best := framework.Description{Name: DefaultName, Role: framework.Partitioner, Help: "The chain that detect runs."}
	var steps []any
	for _, entry := range append([]launch.Entry{{Description: best}}, components...) {
		with := schema{}
		for _, p := range entry.Settings() {
			with[p.Name] = paramSchema(p)
		}
		name := schema{"const": entry.Name, "description": entry.Help}
		step := object(schema{"use": name, "with": object(with)})
		step["required"] = []string{"use"}
		steps = append(steps, name, step)
	}
	root["$defs"] = schema{"step": anyOf(steps...)}
	return root
}

func anyOf(options ...any) schema { return schema{"anyOf": options} }

func object(properties schema) schema {
	return schema{"type": []string{"object", "null"}, "properties": properties, "additionalProperties": false}
}

func typeSchema(t reflect.Type, k key) schema {
	switch {
	case t == reflect.TypeFor[Step]():
		return schema{"$ref": "#/$defs/step"}
	case t == reflect.TypeFor[time.Duration]():
		return schema{"type": []string{"number", "string"}}
	case t.Kind() == reflect.Pointer:
		return typeSchema(t.Elem(), k)
	case t.Kind() == reflect.Interface:
		return schema{}
	case t.Kind() == reflect.Slice:
		return anyOf(schema{"type": "array", "items": typeSchema(t.Elem(), k)}, typeSchema(t.Elem(), k))
	case t.Kind() == reflect.Map:
		return schema{"type": "object", "additionalProperties": typeSchema(t.Elem(), k)}
	case t.Kind() != reflect.Struct:
		return paramSchema(k.param(t.Kind()))
	}
	keys, properties := keysOf(t), schema{}
	for _, k := range keys {
		property := typeSchema(k.Type, k)
		property["description"] = k.Tag.Get("help")
		properties[k.name] = property
	}
	if keys[0].option == "bare" {
		return anyOf(object(properties), properties[keys[0].name])
	}
	return object(properties)
}

func paramSchema(p framework.Param) schema {
	s := schema{}
	if name, ok := map[framework.Type]string{
		framework.Int: "integer", framework.Float: "number", framework.Bool: "boolean", framework.String: "string", framework.List: "array",
	}[p.Type]; ok {
		s["type"] = name
	}
	if p.Min != nil {
		s["minimum"] = *p.Min
	}
	if p.Max != nil {
		s["maximum"] = *p.Max
	}
	if p.Choices != nil {
		s["enum"] = p.Choices
	}
	if p.Auto && p.Name == "k" {
		s = anyOf(s, schema{"enum": []string{framework.AutoWord, TruthWord}})
	} else if p.Auto {
		s = anyOf(s, schema{"const": framework.AutoWord})
	}
	if s["description"] = p.Help; p.Default != nil {
		s["default"] = p.Default
	}
	return s
}
