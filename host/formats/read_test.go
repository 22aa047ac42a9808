package formats

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework/network"
)

// save writes files, given as name and content in turn, to a new folder.
func save(t testing.TB, namesAndContents ...string) (files []File) {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(namesAndContents); i += 2 {
		path := filepath.Join(dir, namesAndContents[i])
		if err := os.WriteFile(path, []byte(namesAndContents[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
		files = append(files, File{Path: path})
	}
	return files
}

func mustRead(t testing.TB, files []File, options Options) *Data {
	t.Helper()
	d, err := Read(context.Background(), files, options)
	if err != nil {
		t.Fatal(err)
	}
	if err := d.Network.Validate(); err != nil || d.Network.Canonical() != d.Network || d.Names.Len() != d.Network.Nodes {
		t.Fatalf("the network is not sound and canonical: %v", err)
	}
	return d
}

// spell writes a network as "[layer] a-b:2 b>c | isolated".
func spell(d *Data) string {
	var words []string
	for _, l := range d.Network.Layers {
		if len(d.Network.Layers) > 1 {
			words = append(words, "["+l.Name+"]")
		}
		for e := range l.Edges() {
			var names []string
			for _, node := range l.Edge(e) {
				names = append(names, d.Names.At(int(node)))
			}
			word := strings.Join(names, []string{"-", ">"}[flag(l.Directed)])
			if l.Weight(e) != 1 {
				word += fmt.Sprint(":", l.Weight(e))
			}
			words = append(words, word)
		}
	}
	for node, alone := range d.Network.Isolated() {
		if alone {
			words = append(words, "|"+d.Names.At(node))
		}
	}
	return strings.Join(words, " ")
}

// A reading is a file and its network, or after "!" a part of its refusal. The
// name may be followed by a format or a direction.
type reading struct{ name, content, want string }

func checkReadings(t *testing.T, readings []reading) {
	t.Helper()
	for _, r := range readings {
		name, option, _ := strings.Cut(r.name, " ")
		options := Options{Format: option}
		if strings.HasSuffix(option, "directed") {
			options = Options{Direction: option}
		}
		d, err := Read(context.Background(), save(t, name, r.content), options)
		cause, refuse := strings.CutPrefix(r.want, "!")
		switch {
		case refuse && err == nil:
			t.Errorf("%s %s: read as %s, want a refusal", r.name, quote(r.content), spell(d))
		case err != nil && (!refuse || !network.Refused(err) || !strings.Contains(err.Error(), cause)):
			t.Errorf("%s %s: %v; want %s", r.name, quote(r.content), err, r.want)
		case err == nil && spell(d) != r.want:
			t.Errorf("%s %s: got %q, want %q", r.name, quote(r.content), spell(d), r.want)
		}
	}
}

func public(t testing.TB, path string) string {
	t.Helper()
	if os.Getenv("COTERIE_DATA") == "" {
		t.Skip("COTERIE_DATA is not set")
	}
	return filepath.Join(os.Getenv("COTERIE_DATA"), path)
}
