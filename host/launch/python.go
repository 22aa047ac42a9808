package launch

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/coterie/coterie/framework"
)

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
		return "", framework.Refuse("no Python for %s: %w; name one with --python or COTERIE_PYTHON", plugin, err)
	}
	return filepath.Abs(path)
}

// pythonCommand runs script so that it can import coterie, and the other files
// of its folder only if the whole folder is the plugin.
func pythonCommand(python, script string, ownsFolder bool) (*exec.Cmd, error) {
	var search []string
	if ownsFolder {
		search = append(search, filepath.Dir(script))
	}
	// An empty or relative entry stands for the current folder.
	inherited := slices.DeleteFunc(filepath.SplitList(os.Getenv("PYTHONPATH")), func(dir string) bool { return !filepath.IsAbs(dir) })
	// Unlike PYTHONSAFEPATH, this keeps the script's folder off the path in every release of Python.
	const run = `import sys
sys.path[:] = [entry for entry in sys.path if entry]
import runpy
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")`
	cmd := exec.Command(python, "-u", "-c", run, script)
	cmd.Env = append(os.Environ(), "PYTHONPATH="+strings.Join(slices.Concat(search, inherited), string(os.PathListSeparator)))
	return cmd, nil
}
