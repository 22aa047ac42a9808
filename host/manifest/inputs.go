package manifest

import (
	"reflect"

	"github.com/coterie/coterie/host/formats"
)

// WithInputs is a copy of the manifest with each file's path replaced. The files
// that a format reads beside a named one are listed after the others.
func (m *Manifest) WithInputs(replace func(path string) (string, error)) (*Manifest, error) {
	var first error
	move := func(path string) string {
		replaced, err := replace(path)
		if first == nil {
			first = err
		}
		return replaced
	}
	clone := m.Clone()
	for _, d := range clone.datas() {
		d.Digests = nil
		for i, f := range d.Files {
			if d.Files[i].Path = move(f.Path); f.Names != "" {
				d.Files[i].Names = move(f.Names)
			}
			for _, path := range formats.Companions(formats.File{Path: f.Path, Names: f.Names}) {
				d.Files = append(d.Files, File{Path: move(path)})
			}
		}
	}
	for _, spec := range clone.labelSpecs() {
		if path, suffix := formats.LabelsPath(*spec); exists(path) {
			*spec = move(path) + suffix
		}
	}
	return clone, first
}

// Values is the manifest as JSON-like Go values.
func (m *Manifest) Values() any { return encode(reflect.ValueOf(m)).plain() }

// Generators lists the steps that generate the manifest's networks.
func (m *Manifest) Generators() (steps []Step) {
	for _, d := range m.datas() {
		if d.Generate != nil {
			steps = append(steps, *d.Generate)
		}
	}
	return steps
}

// Uses names the component of every step, wherever it stands.
func (m *Manifest) Uses() []string { return usesIn(encode(reflect.ValueOf(m))) }

func usesIn(n *node) (names []string) {
	if use := n.get("use"); use != nil {
		return []string{use.text}
	}
	for _, item := range n.items {
		names = append(names, usesIn(item)...)
	}
	return names
}
