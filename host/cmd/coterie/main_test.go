package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// These tests use the built binary as a user would. It is first on the PATH.
var binary, repository string

func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "coterie-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	binary = filepath.Join(home, "bin", "coterie")
	if output, err := exec.Command("go", "build", "-o", filepath.Dir(binary)+"/", ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v: %s", err, output))
	}
	if repository, err = filepath.Abs("../../.."); err != nil {
		panic(err)
	}
	os.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	os.Setenv("COTERIE_HOME", filepath.Join(home, "home"))
	m.Run()
}

// A user works in a folder of their own.
type user struct {
	*testing.T
	dir string
}

func newUser(t *testing.T) user { return user{t, t.TempDir()} }

func (u user) path(name string) string { return filepath.Join(u.dir, name) }

func (u user) write(name, content string) string {
	u.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(u.path(name)), 0o777), os.WriteFile(u.path(name), []byte(content), 0o666)); err != nil {
		u.Fatal(err)
	}
	return name
}

func (u user) read(name string) string {
	u.Helper()
	content, err := os.ReadFile(u.path(name))
	if err != nil {
		u.Fatal(err)
	}
	return string(content)
}

func (u user) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(u.Context(), program, args...)
	command.Dir = u.dir
	return command
}

// try runs coterie, and gives its two outputs and its exit status.
func (u user) try(args ...string) (stdout, stderr string, status int) {
	u.Helper()
	var out, errs bytes.Buffer
	command := u.command(binary, args...)
	command.Stdout, command.Stderr = &out, &errs
	if err := command.Run(); command.ProcessState == nil {
		u.Fatal(err)
	}
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

// run runs coterie, which must succeed, and gives its standard output.
func (u user) run(args ...string) string {
	u.Helper()
	stdout, stderr, status := u.try(args...)
	if status != 0 {
		u.Fatalf("coterie %s: status %d: %s", strings.Join(args, " "), status, stderr)
	}
	return stdout
}

// summary has the keys of result.json that scripts rely on.
type summary struct {
	Nodes, Edges, Layers, Communities, Unassigned, Sign, Motifs, Errors int
	Objective, Bound, Gap, ARI, Xi, Information, Cut                    float64
	Converged, Certified, Verified                                      bool
	Status                                                              string
	Notes                                                               []string
}

// result runs a command with --json.
func (u user) result(args ...string) (s summary) {
	u.Helper()
	if err := json.Unmarshal([]byte(u.run(append(args, "--json")...)), &s); err != nil {
		u.Fatal(err)
	}
	return s
}

// mustSucceed runs any command.
func mustSucceed(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// twoCliques is an edge list of two cliques of these names' halves, joined by one edge.
func twoCliques(names ...string) string {
	half := len(names) / 2
	edges := fmt.Sprintf("%s\t%s\n", names[0], names[half])
	for i := range names {
		for j := i / half * half; j < i; j++ {
			edges += fmt.Sprintf("%s\t%s\n", names[i], names[j])
		}
	}
	return edges
}

var letters = strings.Split("abcdefghijklmnop", "")
