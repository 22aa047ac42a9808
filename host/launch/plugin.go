package launch

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/coterie/coterie/framework"
)

// A Plugin is a program that serves components.
type Plugin struct {
	// Name is that of the file or folder, without an extension. It is empty for the built-in plugin.
	Name string `json:"name"`
	// Path is the absolute path of a program, a Python script, or a folder with either.
	Path string `json:"path"`
	// Python is the interpreter of a Python plugin, and else empty.
	Python string `json:"python,omitempty"`
	// Digest and PackagesChanged are the state of the files and the interpreter that gave Components.
	Digest          string                  `json:"digest"`
	PackagesChanged int64                   `json:"packages_changed,omitempty"`
	Components      []framework.Description `json:"components"`
}

// Locate finds the plugin at path, and runs nothing. Python, which may be empty, is the interpreter for a Python one.
func Locate(path, python string) (*Plugin, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	p := &Plugin{Name: filepath.Base(absolute), Path: absolute}
	main, err := p.main()
	if err != nil {
		return nil, framework.Refuse("plugin %s: %w", path, err)
	}
	if main == absolute {
		p.Name = strings.TrimSuffix(p.Name, filepath.Ext(p.Name))
	}
	switch isScript := filepath.Ext(main) == ".py"; {
	case p.Name == "":
		err = framework.Refuse("plugin %s has no name before its extension; rename it", path)
	case isScript:
		p.Python, err = interpreter(absolute, python)
	case python != "":
		err = framework.Refuse("plugin %s is not in Python; leave out --python", path)
	}
	return p, err
}

// main is the file to run.
func (p *Plugin) main() (string, error) {
	info, err := os.Stat(p.Path)
	if err != nil || !info.IsDir() {
		return p.Path, err
	}
	program := filepath.Base(p.Path)
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	for _, name := range []string{"plugin.py", program} {
		if info, err := os.Stat(filepath.Join(p.Path, name)); err == nil && !info.IsDir() {
			return filepath.Join(p.Path, name), nil
		}
	}
	return "", fmt.Errorf("the folder has neither plugin.py nor a program %q; for a Go plugin, run \"go build\" there", program)
}

func (p *Plugin) isBuiltin() bool { return p.Name == "" }
func (p *Plugin) isPython() bool  { return p.Python != "" }

// title is the plugin as the subject of a sentence.
func (p *Plugin) title() string {
	if p.isBuiltin() {
		return "the built-in plugin"
	}
	return fmt.Sprintf("plugin %s (%s)", p.Name, p.Path)
}

func (p *Plugin) command() (*exec.Cmd, error) {
	if p.isBuiltin() {
		self, err := os.Executable()
		return exec.Command(self, serveArgument), err
	}
	main, err := p.main()
	if err == nil && p.isPython() {
		return pythonCommand(p.Python, main, main != p.Path)
	}
	return exec.Command(main), err
}
