package scaffold

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/testenv"
)

// These tests do what a user does who has only the binary, in empty folders outside the checkout.

var installed string

func TestMain(m *testing.M) {
	var err error
	if installed, err = os.MkdirTemp("", "installed"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(installed)
	os.Setenv("CGO_ENABLED", "0") // As in a release, whose compiled packages are then shared.
	m.Run()
}

var install = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-o", installed, "../cmd/coterie").CombinedOutput()
})

type user struct {
	*testing.T
	dir, home string
}

func newUser(t *testing.T) user {
	if output, err := install(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return user{t, t.TempDir(), t.TempDir()}
}

func (u user) in(folder string) user { return user{u.T, filepath.Join(u.dir, folder), u.home} }

// run gives a command's standard output if it succeeds, and all its output if it fails. It must exit with this status.
func (u user) run(status int, program string, args ...string) string {
	u.Helper()
	if program == "coterie" {
		program = filepath.Join(installed, program)
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = u.dir, &stdout, &stderr
	// Trimmed paths let all copies of the SDK share one entry of Go's cache.
	cmd.Env = append(cmd.Environ(), "COTERIE_HOME="+u.home, "GOFLAGS=-trimpath -buildvcs=false -ldflags=-w", "GOWORK=off")
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != status {
		u.Fatalf("%v: %v, want status %d\n%s%s", cmd, err, status, &stdout, &stderr)
	}
	if status != 0 {
		stdout.Write(stderr.Bytes())
	}
	return stdout.String()
}

func (u user) write(name, text string) {
	u.Helper()
	if err := os.WriteFile(filepath.Join(u.dir, name), []byte(text), 0o666); err != nil {
		u.Fatal(err)
	}
}

func (u user) read(name string) string {
	u.Helper()
	text, err := os.ReadFile(filepath.Join(u.dir, name))
	if err != nil {
		u.Fatal(err)
	}
	return string(text)
}

func (u user) want(text string, words ...string) {
	u.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			u.Errorf("no %q in:\n%s", word, text)
		}
	}
}

// try runs the manifest of a new plugin's README, and gives result.json.
func (u user) try(name string, flags ...string) string {
	u.Helper()
	_, manifest, _ := strings.Cut(u.read(name+"/README.md"), "```yaml\n")
	u.write("try.yaml", strings.TrimSuffix(manifest, "```\n"))
	return u.run(0, "coterie", append([]string{"run", "try.yaml", "-o", "out", "--overwrite", "--no-report", "--json"}, flags...)...)
}

func TestNewPluginWorks(t *testing.T) {
	for _, lang := range []string{"go", "python"} {
		for _, role := range framework.Roles {
			t.Run(fmt.Sprint(lang, "-", role), func(t *testing.T) {
				t.Parallel()
				u := newUser(t)
				u.run(0, "coterie", "plugin", "new", "my-method", "--lang", lang, "--role", string(role))
				folder := u.in("my-method")
				if lang == "python" {
					folder.run(0, testenv.Python(t), "-m", "unittest")
				} else if folder.run(0, "go", "build"); role == framework.Partitioner {
					// The test is the same file in every role, and repeats the checks below.
					folder.run(0, "go", "test", "-vet=off")
				}
				u.want(folder.run(0, "coterie", "plugin", "check", "."), "ok    my-method same-seed", "ok    my-method cancellation")
				folder.run(0, "coterie", "plugin", "add", ".")
				var shown struct{ Role, Digest string }
				if err := json.Unmarshal([]byte(u.run(0, "coterie", "plugin", "show", "my-method", "--json")), &shown); err != nil || shown.Role != string(role) {
					t.Errorf("shown as %+v, %v", shown, err)
				}
				u.try("my-method")
				u.want(u.read("out/manifest.yaml"), "use: my-method", "blake3:", shown.Digest)
				u.run(0, "coterie", "plugin", "remove", "my-method")
				u.want(u.run(2, "coterie", "run", "try.yaml"), `no component "my-method"`)
			})
		}
	}
}

func TestFalseBoundIsCaught(t *testing.T) {
	testenv.Python(t)
	t.Parallel()
	u := newUser(t)
	u.run(0, "coterie", "plugin", "new", "boaster", "--role", "relaxation")
	u.try("boaster", "--plugin", "boaster")
	u.write("boaster/plugin.py", strings.Replace(u.read("boaster/plugin.py"), `status="loose"`, "bound=-1e6", 1))
	u.want(u.run(1, "coterie", "plugin", "check", "boaster"), "FAIL  boaster true-bound", "ok    boaster feasible-factor", "failed 1 of")
	u.want(u.run(1, "coterie", "run", "try.yaml", "--plugin", "boaster"), "boaster", "bound")
}

func TestPythonImportsNothingFromTheCurrentFolder(t *testing.T) {
	testenv.Python(t)
	t.Parallel()
	u := newUser(t)
	u.run(0, "coterie", "plugin", "new", "whole")
	u.write("alone.py", "print('at import', end='')\n"+strings.Replace(u.read("whole/plugin.py"), "whole", "alone", 1))
	u.write("whole/helper.py", "")
	u.write("whole/plugin.py", "import helper\n"+u.read("whole/plugin.py"))
	for _, module := range []string{"numpy", "coterie", "runpy", "sitecustomize"} {
		u.write(module+".py", "import os; os._exit(9)")
	}
	u.want(u.run(0, "env", "PYTHONPATH=:.", filepath.Join(installed, "coterie"), "plugin", "list", "--plugin", "alone.py", "--plugin", "whole"), "alone", "whole")
}

func TestPeersAreAddedAsFarAsTheyImport(t *testing.T) {
	python := testenv.Python(t)
	t.Parallel()
	u := newUser(t)
	for _, module := range []string{"graspologic", "cvxpy", "sklearn"} {
		u.write(module+".py", "raise ImportError('no "+module+" here')")
	}
	added := u.run(0, "env", "PYTHONPATH="+u.dir, filepath.Join(installed, "coterie"), "plugin", "add", "peers", "--python", python)
	u.want(added, "Added plugin igraph_leiden", "Left out cvxpy_scs: ImportError: no cvxpy here")
	u.want(u.run(0, "coterie", "plugin", "show", "leiden"), "resolution", "a number from 0")
	u.want(u.run(0, "coterie", "plugin", "remove", "peers"), "Removed igraph_leiden.")
	u.run(2, "coterie", "plugin", "remove", "peers")
	u.want(u.run(2, "coterie", "plugin", "add", "peers", "--python", "absent"), "no Python")
}

func TestPluginCommandsSayWhatIsWrong(t *testing.T) {
	u := newUser(t)
	u.want(u.run(0, "coterie", "plugin", "list"), "hypergraph-sbm", "built in")
	u.want(u.run(2, "coterie", "plugin", "show", "hypergraph-smb"), `did you mean "hypergraph-sbm"`)
	u.want(u.run(2, "coterie", "plugin", "new", "mine", "--role", "embeding"), `did you mean "embedding"`)
	u.want(u.run(2, "coterie", "plugin", "add"), "takes one PATH")
	u.want(u.run(2, "coterie", "plugin", "check", "absent"), "absent")
	u.run(0, "coterie", "plugin", "new", "unbuilt", "--lang", "go")
	u.want(u.run(2, "coterie", "plugin", "add", "unbuilt"), "go build")
}
