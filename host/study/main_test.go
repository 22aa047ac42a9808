package study_test

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/cli"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/study"
	"github.com/coterie/coterie/plugins"
)

// The test binary is also the command, with two more built-in components.
func TestMain(m *testing.M) {
	if launch.ServeIfAsked(builtin) {
		return
	}
	if len(os.Args) > 1 && !bytes.HasPrefix([]byte(os.Args[1]), []byte("-")) {
		os.Exit(cli.Main(cli.Config{Builtin: builtin}))
	}
	m.Run()
}

type guessParams struct {
	Sleep float64 `default:"0" help:"seconds to take"`
	Fault string  `default:"none" choices:"none,crash,hang,refuse" help:"what to do on odd seeds"`
}

func guess(_ context.Context, in framework.PartitionInput, p guessParams) (framework.Labels, error) {
	time.Sleep(time.Duration(p.Sleep * float64(time.Second)))
	switch odd := in.Seed%2 == 1; {
	case odd && p.Fault == "crash":
		os.Exit(3)
	case odd && p.Fault == "hang":
		time.Sleep(time.Hour)
	case odd && p.Fault == "refuse":
		return nil, framework.Refuse("=not today")
	}
	labels, r := make(framework.Labels, in.Network.Nodes), in.Rand()
	for i := range labels {
		labels[i] = r.Int32N(2)
	}
	return labels, nil
}

func builtin() []framework.Component {
	version := cmp.Or(os.Getenv("GUESS_VERSION"), "1")
	return append(plugins.Builtin(), framework.NewPartitioner("guess", "Random labels.", guess).Versioned(version),
		framework.NewPartitioner("toss", "Other random labels.", guess))
}

// A project is a folder in which the command runs.
type project struct {
	testing.TB
	dir string
	env []string
}

func newProject(t testing.TB, manifest string) project {
	p := project{TB: t, dir: t.TempDir()}
	p.write("study.yaml", manifest)
	return p
}

func (p project) write(name, text string) {
	p.Helper()
	if err := os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o666); err != nil {
		p.Fatal(err)
	}
}

func (p project) read(name string) string {
	p.Helper()
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	if err != nil {
		p.Fatal(err)
	}
	return string(text)
}

func (p project) command(args ...string) *exec.Cmd {
	program, err := os.Executable()
	if err != nil {
		p.Fatal(err)
	}
	command := exec.CommandContext(p.Context(), program, args...)
	command.Dir, command.Env = p.dir, append(os.Environ(), p.env...)
	return command
}

// run decodes what a successful command prints with --json.
func run[T any](p project, args ...string) (answer T) {
	p.Helper()
	command, complaint := p.command(append(args, "--json")...), &bytes.Buffer{}
	command.Stderr = complaint
	output, err := command.Output()
	if err == nil {
		err = json.Unmarshal(output, &answer)
	}
	if err != nil {
		p.Fatalf("%q: %v\n%s%s", args, err, complaint, output)
	}
	return answer
}

func (p project) study(out string, args ...string) study.Summary {
	p.Helper()
	return run[study.Summary](p, append([]string{"study", "study.yaml", "--no-report", "-o", out}, args...)...)
}

func (p project) due(out string, args ...string) int {
	p.Helper()
	return run[study.Status](p, append([]string{"study", "study.yaml", "--dry-run", "-o", out}, args...)...).Due
}

// rows reads trials.csv, less its timings.
func (p project) rows(out string) (rows []map[string]string) {
	p.Helper()
	lines, err := csv.NewReader(bytes.NewBufferString(p.read(filepath.Join(out, "trials.csv")))).ReadAll()
	if err != nil {
		p.Fatal(err)
	}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, name := range lines[0] {
			if !slices.Contains([]string{"seconds", "cpu_seconds", "peak_memory"}, name) {
				row[name] = line[i]
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// sameRows compares a folder's trials with those of an unbroken run.
func (p project) sameRows(out string, args ...string) {
	p.Helper()
	whole := p.study("unbroken", args...)
	if got, want := p.rows(out), p.rows("unbroken"); !reflect.DeepEqual(got, want) || len(got) != whole.Trials {
		p.Errorf("%d rows differ from the %d of an unbroken run", len(got), len(want))
	}
}

func (p project) journals(out string) []string {
	paths, _ := filepath.Glob(filepath.Join(p.dir, out, "journal", "*"))
	return paths
}
