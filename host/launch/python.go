package launch

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/python"
)

const runnerName = "run_plugin.py"

//go:embed run_plugin.py
var runnerScript []byte

// ErrNoPython is wrapped by the error for an interpreter that is not there.
var ErrNoPython = errors.New("no Python")

// interpreter is the one chosen, else the plugin folder's .venv, else COTERIE_PYTHON, else the usual one.
// Links are not followed, since a virtual environment is known by the path of its link.
func interpreter(plugin, chosen string) (string, error) {
	usual, own := "python3", filepath.Join(plugin, ".venv", "bin", "python")
	if runtime.GOOS == "windows" {
		usual, own = "python", filepath.Join(plugin, ".venv", "Scripts", "python.exe")
	}
	if _, err := os.Stat(own); err != nil {
		own = ""
	}
	path, err := exec.LookPath(cmp.Or(chosen, own, os.Getenv("COTERIE_PYTHON"), usual))
	if err != nil {
		return "", framework.Refuse("%w for %s: %w; name one with --python or COTERIE_PYTHON", ErrNoPython, plugin, err)
	}
	return filepath.Abs(path)
}

// pythonCommand runs script so that it can import coterie, and the other files
// of its folder only if the whole folder is the plugin.
func pythonCommand(interpreter, script string, ownsFolder bool) (*exec.Cmd, error) {
	sdk, err := unpackSDK()
	if err != nil {
		return nil, err
	}
	search := []string{sdk}
	if ownsFolder {
		search = append(search, filepath.Dir(script))
	}
	// An empty or relative entry stands for the current folder.
	inherited := slices.DeleteFunc(filepath.SplitList(os.Getenv("PYTHONPATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	cmd := exec.Command(interpreter, "-u", filepath.Join(sdk, runnerName), script)
	cmd.Env = append(os.Environ(), "PYTHONPATH="+strings.Join(slices.Concat(search, inherited), string(os.PathListSeparator)))
	return cmd, nil
}

// unpackSDK gives a private folder with this binary's Python package, and writes it on first use.
func unpackSDK() (string, error) {
	digest, err := digestOf(python.SDK, ".")
	if err != nil {
		return "", err
	}
	dir, err := home("python", fmt.Sprintf("%.8x", blake3.Sum256(append([]byte(digest), runnerScript...))))
	if _, missing := os.Stat(dir); err != nil || missing == nil {
		return dir, err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return "", err
	}
	partial, err := os.MkdirTemp(filepath.Dir(dir), ".partial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(partial)
	if err := cmp.Or(os.CopyFS(partial, python.SDK), os.WriteFile(filepath.Join(partial, runnerName), runnerScript, 0o600)); err != nil {
		return "", err
	}
	// ErrExist means that another launch got there first.
	if err := os.Rename(partial, dir); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return dir, nil
}

// packagesChanged is when a package was last installed for the plugin's
// interpreter, or 0. A plugin may take its version from a library.
func (p *Plugin) packagesChanged() (latest int64) {
	if !p.isPython() {
		return 0
	}
	bin := filepath.Dir(p.Python)
	for _, root := range []string{bin, filepath.Dir(bin)} {
		for _, pattern := range []string{"lib/python*/*-packages", "Lib/site-packages"} {
			folders, _ := fs.Glob(os.DirFS(root), pattern)
			for _, folder := range folders {
				if info, err := os.Stat(filepath.Join(root, folder)); err == nil {
					latest = max(latest, info.ModTime().Unix())
				}
			}
		}
	}
	return latest
}
