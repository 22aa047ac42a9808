// Package scaffold writes a small working plugin, with a copy of the SDK, for
// somebody who has only the coterie binary.
package scaffold

import (
	"bytes"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"text/template"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/python"
)

//go:embed templates
var templates embed.FS

// sums is the part of this module's go.sum that the SDK needs.
//
//go:embed templates/go/sums.txt
var sums string

// sdkFolder can be no plugin's name, and Go's tools pass over it.
const sdkFolder = "_sdk"

// A language is the files of a plugin, beside the README.
type language struct {
	// source is made from the template of the role, and others from the template that each names.
	source string
	others map[string]string
	sdk    fs.FS
	sdkDir string
}

func languageOf(name string) (language, error) {
	switch name {
	case "go":
		others := map[string]string{"main_test.go": "test", "go.mod": "module", "go.sum": "sums", sdkFolder + "/go.mod": "sdk-module"}
		return language{"main.go", others, framework.Source, sdkFolder + "/framework"}, nil
	case "python":
		return language{"plugin.py", map[string]string{"test_plugin.py": "test"}, python.SDK, sdkFolder}, nil
	}
	return language{}, framework.Refuse("no language %q; the choices are go and python", name)
}

// Write makes the folder dir, whose last name the plugin takes, and gives the
// path of the file to edit. The language is "go" or "python".
func Write(dir, lang string, role framework.Role) (source string, err error) {
	l, err := languageOf(lang)
	if err != nil {
		return "", err
	}
	name := filepath.Base(dir)
	if err := (framework.Description{Name: name, Role: role}).Validate(); err != nil {
		return "", framework.Refuse("%w", err)
	}
	files, err := l.render(lang, name, role)
	if err != nil {
		return "", err
	}
	if err := os.Mkdir(dir, 0o777); errors.Is(err, fs.ErrExist) {
		return "", framework.Refuse("%s exists already; choose another name", dir)
	} else if err != nil {
		return "", framework.Refuse("%w", err)
	}
	for file, content := range files {
		file = filepath.Join(dir, file)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, content, 0o666)); err != nil {
			return "", errors.Join(err, os.RemoveAll(dir))
		}
	}
	return filepath.Join(dir, l.source), nil
}

func (l language) render(lang, name string, role framework.Role) (map[string][]byte, error) {
	all, err := template.ParseFS(templates, "templates/README.md.tmpl", "templates/"+lang+"/*.tmpl")
	if err != nil {
		return nil, err
	}
	values := map[string]any{"Name": name, "Role": string(role), "Language": lang, "Source": l.source, "Sums": sums, "Modules": modules()}
	l.others[l.source], l.others["README.md"] = string(role)+".tmpl", "README.md.tmpl"
	files := map[string][]byte{}
	for file, from := range l.others {
		var text bytes.Buffer
		if err := all.ExecuteTemplate(&text, from, values); err != nil {
			return nil, err
		}
		files[file] = text.Bytes()
	}
	return files, fs.WalkDir(l.sdk, ".", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.HasSuffix(file, "_test.go") {
			files[path.Join(l.sdkDir, file)], err = fs.ReadFile(l.sdk, file)
		}
		return err
	})
}

// modules lists the path and version of each module in sums.
func modules() (all []string) {
	for line := range strings.Lines(sums) {
		if module, _, _ := strings.Cut(line, " h1:"); !strings.HasSuffix(module, "/go.mod") {
			all = append(all, module)
		}
	}
	return all
}
