package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/testenv"
	"github.com/coterie/coterie/plugins"
)

var update = flag.Bool("update", false, "rewrite the generated pages under docs")

func pages(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	texts := map[string]string{}
	for _, path := range append(paths, filepath.Join(repository, "README.md")) {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	// A block whose first line is a comment with a file's name is that file.
	fileName = regexp.MustCompile(`^(?:#|//) ([\w./-]+\.\w+)\n`)
	// What builds, tests or times the project itself has tests of its own, or is this one.
	developing = regexp.MustCompile(`(?m)^(go (run|test|install|generate) .*(\./|@)|pip install |git clone |\.ci/run).*$`)
)

// Each page's blocks run in order in an empty folder, beside a link to docs.
func TestEveryCommandInTheDocsRuns(t *testing.T) {
	for path, text := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			if err := os.CopyFS(u.path("docs"), os.DirFS(filepath.Join(repository, "docs"))); err != nil {
				t.Fatal(err)
			}
			home := t.TempDir()
			for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
				language, code := block[1], block[2]
				if name := fileName.FindStringSubmatch(code); name != nil && language != "sh" {
					u.write(name[1], code)
					continue
				}
				if language != "sh" && language != "python" {
					continue
				}
				for _, variable := range regexp.MustCompile(`COTERIE_(DATA|PYTHON)`).FindAllString(code, -1) {
					testenv.Need(t, variable)
				}
				if strings.Contains(code, "python") || strings.Contains(code, ".py") {
					testenv.Python(t)
				}
				command := u.command("bash", "-euo", "pipefail", "-c", developing.ReplaceAllString(code, ""))
				if language == "python" {
					command = u.command(testenv.Python(t), "-c", code)
				}
				command.Env = append(pythonEnvironment(), "COTERIE_HOME="+home)
				mustSucceed(t, command)
			}
		})
	}
}

func TestDocsNameOnlyWhatExists(t *testing.T) {
	sources, _ := filepath.Glob(filepath.Join(repository, "*", "*", "*_test.go"))
	deeper, _ := filepath.Glob(filepath.Join(repository, "*", "*", "*", "*_test.go"))
	var tests strings.Builder
	for _, source := range append(sources, deeper...) {
		text, _ := os.ReadFile(source)
		tests.Write(text)
	}
	for path, text := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^)#:]+)[)#]`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
		for _, name := range regexp.MustCompile("(?:-bench '?|`Benchmark)([A-Z]\\w+)").FindAllStringSubmatch(text, -1) {
			if !strings.Contains(tests.String(), "func Benchmark"+name[1]) && name[1] != "NAME" {
				t.Errorf("%s: no benchmark %s", path, name[1])
			}
		}
	}
}

func TestGeneratedPagesAreCurrent(t *testing.T) {
	for name, want := range map[string]string{"components.md": reference(), "manifest.schema.json": newUser(t).run("schema")} {
		path := filepath.Join(repository, "docs", name)
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("docs/%s is out of date; run: go test ./host/cmd/coterie -run Generated -update", name)
		}
	}
}

// reference is the page of components, from their own descriptions.
func reference() string {
	var page strings.Builder
	table := func(params []framework.Param) {
		if len(params) > 0 {
			page.WriteString("\n| Parameter | Default | Values | Meaning |\n|---|---|---|---|\n")
		}
		for _, p := range params {
			text, _ := json.Marshal(p.Default)
			fallback := "`" + strings.Trim(string(text), `"`) + "`"
			if p.Default == nil {
				fallback = "unset"
			}
			fmt.Fprintf(&page, "| `%s` | %s | %s | %s |\n", p.Name, fallback, p.Range(), strings.ReplaceAll(p.Help, "|", `\|`))
		}
	}
	page.WriteString("# Components\n\nThis page is generated from the components' own descriptions. `coterie plugin show NAME` prints the same for one\n" +
		"component, or for a plugin's. Set a parameter under `with` in a [manifest](manifests.md), or with `--set NAME=VALUE`.\n")
	for _, role := range framework.Roles {
		fmt.Fprintf(&page, "\n## Role: %s\n", role)
		if len(role.Params()) > 0 {
			fmt.Fprintf(&page, "\nEvery %s takes these, beside its own.\n", role)
		}
		table(role.Params())
		for _, component := range plugins.Builtin() {
			if component.Role == role {
				fmt.Fprintf(&page, "\n### %s\n\n%s\n", component.Name, component.Help)
				table(component.Params)
			}
		}
	}
	return page.String()
}
