package manifest

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/coterie/coterie/host/formats"
)

// StandardInput is the path that stands for standard input.
const StandardInput = "-"

// datas lists every Data of the manifest.
func (m *Manifest) datas() []*Data {
	return append([]*Data{&m.Data}, m.Compare.datas()...)
}

// movePaths rewrites every path of the manifest.
func (m *Manifest) movePaths(move func(string) string) {
	file := func(path string) string {
		if path == "" || path == StandardInput {
			return path
		}
		return move(path)
	}
	for _, d := range m.datas() {
		for i, f := range d.Files {
			d.Files[i] = File{file(f.Path), file(f.Names)}
		}
		if d.Digests != nil {
			digests := map[string]string{}
			for path, digest := range d.Digests {
				digests[file(path)] = digest
			}
			d.Digests = digests
		}
	}
}

// labelSpecs lists every place where the manifest names labels.
func (m *Manifest) labelSpecs() []*string {
	specs := m.Compare.labelSpecs()
	for _, d := range m.datas() {
		specs = append(specs, &d.Init)
		for i := range d.Truth {
			specs = append(specs, &d.Truth[i])
		}
	}
	return slices.DeleteFunc(specs, func(spec *string) bool { return *spec == "" })
}

// Inputs lists the files that the manifest names.
func (m *Manifest) Inputs() (paths []string) {
	// Listing cannot fail.
	_, _ = m.WithInputs(func(path string) (string, error) {
		paths = append(paths, path)
		return path, nil
	})
	return paths
}

// readFrom turns paths relative to dir into paths relative to the current folder.
func (m *Manifest) readFrom(dir string) {
	join := func(path string) string {
		if filepath.IsAbs(path) || dir == "." {
			return path
		}
		// Join would cancel ".." against a symbolic link, which the system does not.
		if real, err := filepath.EvalSymlinks(dir); err == nil {
			return filepath.Join(real, path)
		}
		return filepath.Join(dir, path)
	}
	m.movePaths(join)
	for _, spec := range m.labelSpecs() {
		// Whatever names no file beside the manifest is a node attribute.
		if path, _ := formats.LabelsPath(join(*spec)); exists(path) {
			*spec = join(*spec)
		}
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// StoredIn is a copy of the manifest whose paths hold for a file in dir. They
// are relative, so that a project can move whole, unless an input shares no
// folder with dir but the root.
func (m *Manifest) StoredIn(dir string) *Manifest {
	stored := m.Clone()
	dir = realPath(dir)
	relate := func(path string) string {
		path = filepath.Join(realPath(filepath.Dir(path)), filepath.Base(path))
		relative, err := filepath.Rel(dir, path)
		if err != nil || strings.Count(relative, ".."+string(filepath.Separator)) >= strings.Count(dir, string(filepath.Separator)) {
			return path
		}
		return filepath.ToSlash(relative)
	}
	stored.movePaths(relate)
	for _, spec := range stored.labelSpecs() {
		if path, suffix := formats.LabelsPath(*spec); exists(path) {
			*spec = relate(path) + suffix
		}
	}
	return stored
}

// realPath is path made absolute and free of links, as far as it exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	return path
}

// Clone is a deep copy.
func (m *Manifest) Clone() *Manifest {
	clone := &Manifest{}
	new(mistakes).decode(encode(reflect.ValueOf(m)), key{}, reflect.ValueOf(clone).Elem())
	return clone
}
