package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/coterie/coterie/"

// Imports go one way. The first rule whose importer matches a package says what it may import from this module.
var importRules = []struct{ importer, allowed string }{
	{`framework/parallel`, `$^`},
	{`framework/network`, `framework/parallel`},
	{`framework/conformance`, `framework.*|solvers/(linalg|certificate)`},
	{`framework.*`, `framework.*`},
	{`solvers/.*`, `framework/(network|parallel)|solvers/.*|embeddings/.*`},
	{`embeddings/.*`, `framework/(network|parallel)|embeddings/.*|solvers/linalg`},
	{`plugins.*`, `framework.*|solvers/.*|embeddings/.*|plugins/.*`},
	{`host/cmd/coterie`, `host/cli|host/cmd/coterie/internal/.*|plugins|plugins/peers`},
	{`host/launch/spawn`, `$^`},
	{`host/.*`, `framework.*|host/.*|solvers/(linalg|certificate)`},
}

func TestImportsGoOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	matches := func(pattern, name string) bool { return regexp.MustCompile(`^(` + pattern + `)$`).MatchString(name) }
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		importer, allowed := strings.TrimPrefix(names[0], module), ""
		for _, rule := range importRules {
			if allowed == "" && matches(rule.importer, importer) {
				allowed = rule.allowed
			}
		}
		if allowed == "" {
			t.Errorf("%s lies outside the layout", importer)
		}
		for _, name := range names[1:] {
			if imported, ours := strings.CutPrefix(name, module); ours && !matches(allowed, imported) {
				t.Errorf("%s may not import %s", importer, imported)
			}
		}
	}
}
