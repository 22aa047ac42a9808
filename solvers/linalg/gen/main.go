// Command gen writes the assembly of package linalg: run `go generate` there.
//
// A family of kernels is one file here that adds itself to families. For a
// family NAME the command writes NAME_amd64.s, its declarations in NAME_amd64.go,
// and, in NAME_other.go, bodies that let calls behind useAVX2 compile anywhere.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"regexp"

	"github.com/mmcloughlin/avo/build"
)

// families maps a name to the function that emits its kernels.
var families = map[string]func(){}

func main() {
	var err error
	if len(os.Args) > 1 {
		err = generate(os.Args[1])
	} else {
		err = generateAll()
	}
	if err != nil {
		log.Fatal(err)
	}
}

// generateAll gives each family a process, since avo builds one file in each.
func generateAll() error {
	for name := range families {
		if out, err := exec.Command(os.Args[0], name).CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w: %s", name, err, out)
		}
	}
	return nil
}

func generate(name string) error {
	emit, ok := families[name]
	if !ok {
		return fmt.Errorf("no family %q", name)
	}
	build.ConstraintExpr("!purego")
	emit()
	base := "../" + name
	if err := flag.CommandLine.Parse([]string{"-pkg=linalg", "-out=" + base + "_amd64.s", "-stubs=" + base + "_amd64.go"}); err != nil {
		return err
	}
	build.Generate()
	stubs, err := os.ReadFile(base + "_amd64.go")
	if err != nil {
		return err
	}
	return os.WriteFile(base+"_other.go", withBodies(stubs), 0o644)
}

// withBodies turns avo's declarations into functions for builds without assembly.
func withBodies(stubs []byte) []byte {
	stubs = bytes.ReplaceAll(stubs, []byte("//go:build !purego"), []byte("//go:build purego || !amd64"))
	stubs = regexp.MustCompile(`(?m)^(//\n)?//go:noescape\n`).ReplaceAll(stubs, nil)
	return regexp.MustCompile(`(?m)^func .*$`).ReplaceAll(stubs, []byte("$0 {\n\tpanic(\"no assembly\")\n}"))
}
