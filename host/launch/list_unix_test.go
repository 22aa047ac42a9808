//go:build unix

package launch

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
)

func writeFile(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

// writeScript writes a shell script, in which $SELF is the test binary.
func writeScript(t testing.TB, path, script string) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("SELF", self)
	writeFile(t, path, "#!/bin/sh\n"+script+"\n")
}

// named is a plugin with components of these names.
func named(t *testing.T, path, components string) string {
	writeScript(t, path, `exec "$SELF" named `+components)
	return path
}

func add(t *testing.T, path string) error {
	plugin, err := Locate(path, "")
	if err != nil {
		return err
	}
	return newPool(t, Options{}).Add(t.Context(), plugin)
}

func mustAdd(t *testing.T, path string) {
	t.Helper()
	if err := add(t, path); err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t *testing.T, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if !network.Refused(err) || !strings.Contains(err.Error(), word) {
			t.Errorf("got %v, want a refusal with %q", err, word)
		}
	}
}

func emptyHome(t *testing.T) string {
	t.Setenv("COTERIE_HOME", t.TempDir())
	return t.TempDir()
}

func TestAddedPluginIsDescribedWithoutALaunchUntilItChanges(t *testing.T) {
	path := named(t, filepath.Join(emptyHome(t), "mine.sh"), "first")
	mustAdd(t, path)
	describe := func(name string, wantProcesses int) Entry {
		t.Helper()
		pool := newPool(t, Options{})
		entry, err := pool.Describe(t.Context(), name)
		if err != nil || entry.Plugin != "mine" || len(pool.processes) != wantProcesses {
			t.Errorf("got %+v, %v and %d processes, want %d", entry, err, len(pool.processes), wantProcesses)
		}
		mustCall(t, pool, name, &framework.Request{Network: ring(4)})
		return entry
	}
	before := describe("first", 0)
	named(t, path, "first second")
	if after := describe("second", 1); after.Digest == before.Digest || describe("first", 0).Digest != after.Digest {
		t.Error("the digest does not follow the files")
	}
	if err := Remove("mine"); err != nil {
		t.Fatal(err)
	}
	_, err := newPool(t, Options{}).Describe(t.Context(), "first")
	wantRefusal(t, err, `no component "first"`)
	wantRefusal(t, Remove("mine"), `no such plugin: "mine"`)
	wantRefusal(t, Remove("../plugins/mine"), "no such plugin")
}

func TestClashNamesBoth(t *testing.T) {
	dir := emptyHome(t)
	first, second := named(t, filepath.Join(dir, "first"), "same-name"), named(t, filepath.Join(dir, "second"), "other")
	mustAdd(t, first)
	mustAdd(t, first)
	mustAdd(t, second)
	mustCall(t, newPool(t, Options{Plugins: []string{first, first}}), "same-name", &framework.Request{Network: ring(4)})

	third := named(t, filepath.Join(dir, "third"), "same-name")
	wantRefusal(t, add(t, third), first, third, `"same-name"`)
	_, err := newPool(t, Options{Plugins: []string{third}}).Describe(t.Context(), "idle")
	wantRefusal(t, err, first, third)
	wantRefusal(t, add(t, named(t, filepath.Join(dir, "fourth"), "idle")), "the built-in plugin", "fourth", `"idle"`)
	namesake := named(t, filepath.Join(dir, "elsewhere", "first"), "new")
	wantRefusal(t, add(t, namesake), first, namesake)

	named(t, second, "other same-name")
	pool := newPool(t, Options{})
	mustCall(t, pool, "other", &framework.Request{Network: ring(4)})
	_, err = pool.Describe(t.Context(), "same-name")
	wantRefusal(t, err, first, second)
}

func TestBrokenEntryCostsOnlyItself(t *testing.T) {
	dir := emptyHome(t)
	mustAdd(t, named(t, filepath.Join(dir, "good"), "good"))
	mustAdd(t, named(t, filepath.Join(dir, "moved"), "moved"))
	os.Remove(filepath.Join(dir, "moved"))
	for name, text := range map[string]string{"torn": `{"version": 1, "na`, "future": `{"version": 2, "name": 5}`} {
		writeFile(t, filepath.Join(os.Getenv("COTERIE_HOME"), "plugins", name+".json"), text)
	}
	pool := newPool(t, Options{})
	mustCall(t, pool, "good", &framework.Request{Network: ring(4)})
	_, err := pool.Describe(t.Context(), "moved")
	wantRefusal(t, err, "coterie plugin remove moved")
	_, err = pool.Describe(t.Context(), "torn")
	wantRefusal(t, err, "coterie plugin remove torn", "version 2 is from a later Coterie")
}

func TestNothingRunsFromTheCurrentFolder(t *testing.T) {
	dir := emptyHome(t)
	t.Chdir(dir)
	for _, name := range []string{"method", "python3"} {
		writeScript(t, filepath.Join(dir, name), `: >ran`)
	}
	writeFile(t, "script.py", "")
	for _, name := range []string{"method", "./method", filepath.Join(dir, "method")} {
		_, _, err := newPool(t, Options{}).Call(t.Context(), name, &framework.Request{}, nil)
		wantRefusal(t, err, "no component")
	}
	t.Setenv("COTERIE_PYTHON", "")
	t.Setenv("PATH", ".")
	wantRefusal(t, add(t, "script.py"), "no Python")
	t.Setenv("COTERIE_HOME", ".")
	_, err := newPool(t, Options{}).Describe(t.Context(), "method")
	wantRefusal(t, err, "absolute path")
	if _, err := os.Stat("ran"); err == nil {
		t.Error("a program of the current folder ran")
	}
}

func TestInterpreterIsTheNearestChoice(t *testing.T) {
	dir := t.TempDir()
	folder := filepath.Join(dir, "mine")
	writeFile(t, filepath.Join(folder, "plugin.py"), "")
	t.Setenv("PATH", dir)
	t.Setenv("COTERIE_PYTHON", "")
	chosen := ""
	for _, name := range []string{"python3", "variable", "mine/.venv/bin/python", "flag"} {
		want := filepath.Join(dir, name)
		writeFile(t, want, "")
		switch name {
		case "variable":
			t.Setenv("COTERIE_PYTHON", want)
		case "flag":
			chosen = want
		}
		if plugin, err := Locate(folder, chosen); err != nil || plugin.Python != want {
			t.Errorf("got %+v, %v; want %s", plugin, err, want)
		}
	}
	_, err := Locate(dir, "")
	wantRefusal(t, err, "go build")
}

func TestDigestCoversAllFilesButByproducts(t *testing.T) {
	plugin := &Plugin{Path: filepath.Join(t.TempDir(), "mine")}
	outside := filepath.Join(t.TempDir(), "library.py")
	writeFile(t, filepath.Join(plugin.Path, "plugin.py"), "")
	if err := errors.Join(os.Symlink(outside, filepath.Join(plugin.Path, "link.py")), os.Symlink(".", filepath.Join(plugin.Path, "loop"))); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]bool{
		"plugin.py": true, "helper.py": true, "data/table.csv": true, "link.py": true,
		".git/HEAD": false, "__pycache__/helper.pyc": false, "env/pyvenv.cfg": false, "out/result.json": false,
	} {
		before, _ := plugin.digest()
		writeFile(t, filepath.Join(plugin.Path, name), "changed")
		if after, err := plugin.digest(); err != nil || (after != before) != want {
			t.Errorf("writing %s: the digest changed is %v, want %v (%v)", name, after != before, want, err)
		}
	}
}
