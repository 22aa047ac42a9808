package scaffold

import (
	"bytes"
	"flag"
	"go/format"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
)

var update = flag.Bool("update", false, "rewrite the SDK's part of go.sum")

func TestSumsAreThoseOfTheSDK(t *testing.T) {
	needed := map[string]bool{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{.Version}}{{end}}", "../../framework/conformance")
		list.Env = append(os.Environ(), "GOOS="+system)
		output, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(output)) {
			needed[strings.TrimSpace(line)] = true
		}
	}
	all, err := os.ReadFile("../../go.sum")
	if err != nil {
		t.Fatal(err)
	}
	want := ""
	for line := range strings.Lines(string(all)) {
		if module, _, _ := strings.Cut(line, " h1:"); needed[strings.TrimSuffix(module, "/go.mod")] {
			want += line
		}
	}
	if *update {
		err = os.WriteFile("templates/go/sums.txt", []byte(want), 0o666)
	}
	if err != nil || !*update && sums != want {
		t.Errorf("sums.txt is out of date (%v); run: go test ./host/scaffold -run Sums -update", err)
	}
}

func TestSourcesAreShortAndTidy(t *testing.T) {
	for lang, limit := range map[string]int{"go": 40, "python": 20} {
		for _, role := range framework.Roles {
			source, err := Write(filepath.Join(t.TempDir(), "mine"), lang, role)
			if err != nil {
				t.Fatal(err)
			}
			text, _ := os.ReadFile(source)
			if lines := bytes.Count(text, []byte("\n")); lines >= limit || lines == 0 {
				t.Errorf("the %s in %s has %d lines", role, lang, lines)
			}
			if tidy, err := format.Source(text); lang == "go" && !bytes.Equal(tidy, text) {
				t.Errorf("gofmt would change the %s (%v)", role, err)
			}
		}
	}
}

func TestBadRequestsWriteNothing(t *testing.T) {
	dir := t.TempDir()
	taken := filepath.Join(dir, "taken")
	if err := os.Mkdir(taken, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		name, lang string
		role       framework.Role
	}{
		{"taken", "go", framework.Embedding}, {`a"b`, "go", framework.Embedding}, {"default", "python", framework.Embedding},
		{"mine", "r", framework.Embedding}, {"mine", "go", "solver"}, {"absent/mine", "go", framework.Embedding},
	} {
		if _, err := Write(filepath.Join(dir, test.name), test.lang, test.role); !network.Refused(err) {
			t.Errorf("%+v gave %v, want a refusal", test, err)
		}
	}
	if written, _ := filepath.Glob(filepath.Join(dir, "*", "*")); len(written) > 0 {
		t.Errorf("wrote %v", written)
	}
}
