package manifest

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/launch"
)

// A Document is a manifest as written, not yet checked.
type Document struct {
	// file names it in messages, and its paths are relative to dir.
	file, dir string
	root      *node
	// loose are the settings that name a parameter, to apply once the steps are known.
	loose []Setting
}

// A Setting is a value for one place in a manifest, such as data.generate.with.n.
type Setting struct {
	Path string
	// Value is JSON-like, and Text is how a manifest would write it.
	Value any
	Text  string
}

// Load reads a manifest file.
func Load(path string) (*Document, error) {
	text, err := formats.ReadText(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse reads the text of the manifest at path.
func Parse(path string, text []byte) (*Document, error) {
	found := &mistakes{file: path}
	root := parseYAML(string(text), found)
	if root.null() && len(found.all) == 0 {
		found.add(nil, "the manifest is empty")
	}
	return &Document{file: path, dir: filepath.Dir(path), root: root}, found.err()
}

// Document is the manifest as if written in the current folder.
func (m *Manifest) Document() *Document {
	return &Document{dir: ".", root: encode(reflect.ValueOf(m)).with("version", scalarOf(Version))}
}

// Set applies an assignment "path=value", whose value is YAML. A path that does
// not start with a key of the manifest is "component.parameter", or a parameter
// alone, for every step that has it.
func (d *Document) Set(assignment string) error {
	path, text, ok := strings.Cut(assignment, "=")
	if !ok || path == "" {
		return network.Refuse("--set %q: write path=value", assignment)
	}
	found := &mistakes{file: "--set " + path}
	value := parseYAML(text, found)
	if err := found.err(); err != nil {
		return err
	}
	if value == nil {
		return network.Refuse("--set %s: no value follows the = sign", path)
	}
	// Encoding again drops the line numbers, which are not the file's.
	unplaced := encode(reflect.ValueOf(value.plain()))
	if value.shape == scalar {
		unplaced.text = value.text
	}
	if !isManifestPath(path) {
		d.loose = append(d.loose, Setting{path, value.plain(), value.String()})
		return nil
	}
	root, err := d.root.set(strings.Split(path, "."), unplaced)
	if err != nil {
		return network.Refuse("--set %s: %w", path, err)
	}
	d.root = root
	return nil
}

func isManifestPath(path string) bool {
	first, _, _ := strings.Cut(path, ".")
	return slices.Contains(keyNames(reflect.TypeFor[studyFile]()), first)
}

// IsStudy reports whether the document has a key that only a study has.
func (d *Document) IsStudy() bool {
	return slices.ContainsFunc(keyNames(reflect.TypeFor[Study]()), func(name string) bool { return d.root.get(name) != nil })
}

// Resolve checks the document whole and gives its run, with every default
// filled in and its paths relative to the current folder. The error lists every mistake.
func (d *Document) Resolve(ctx context.Context, components launch.Caller) (*Manifest, error) {
	if d.IsStudy() {
		return nil, network.Refuse("%s: this is a study; run it with: coterie study %s", d.file, d.file)
	}
	c := d.checker(ctx, components)
	m := c.resolve(d.root)
	return m, c.finish()
}
