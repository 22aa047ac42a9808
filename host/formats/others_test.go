package formats

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coterie/coterie/host/testenv"
)

// others runs testdata/others.py on a folder.
func others(t testing.TB, step, dir string) {
	t.Helper()
	python := testenv.Python(t)
	if output, err := exec.Command(python, "testdata/others.py", step, dir).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestFilesOfOtherTools(t *testing.T) {
	testenv.Public(t, "hif")
	dir := t.TempDir()
	others(t, "write", dir)
	for prefix, want := range map[string]string{
		"names": "Ann-Bob:2.5 Ann-Cy Bob-Cy:3 Cy-Dé:0.25 Dé-Eve",
		"zero":  "0-1:2.5 0-2 1-2:3 2-3:0.25 3-4",
		"one":   "1-2:2.5 1-3 2-3:3 3-4:0.25 4-5",
		"arc":   "1>0:3",
		"far":   "-7-1000000000000 5-1000000000000",
		"huge":  "5-18446744073709551615",
	} {
		paths, _ := filepath.Glob(filepath.Join(dir, prefix+"-*"))
		if len(paths) == 0 {
			t.Errorf("no file was written for %s", prefix)
		}
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				if got := spell(mustRead(t, []File{{Path: path}}, Options{})); got != want {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		}
	}
	if _, err := Read(t.Context(), []File{{Path: filepath.Join(dir, "infinite.parquet")}}, Options{}); err == nil || !strings.Contains(err.Error(), ":4: weight") {
		t.Errorf("an infinite weight gave %v", err)
	}
	d := mustRead(t, []File{{Path: filepath.Join(dir, "labels.xlsx")}}, Options{})
	for _, spec := range []string{"labels.parquet", "labels.xlsx:team"} {
		l, _, err := d.ReadLabels(filepath.Join(dir, spec))
		if err != nil || spellLabels(l) != "x x ? y y" {
			t.Fatalf("%s: got %q and %v", spec, spellLabels(l), err)
		}
		l.Name = "team"
		d.Annotate(l)
	}
	for _, format := range OutputFormats() {
		var file strings.Builder
		if err := WriteNetwork(&file, format, d); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "ours."+format), []byte(file.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	others(t, "check", dir)
}
