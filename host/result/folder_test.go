package result

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework/network"
)

func text(name, content string) File {
	return File{name, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}}
}

func contents(t *testing.T, dir string) string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		all = append(all, entry.Name()+"="+string(content))
	}
	return strings.Join(all, " ")
}

func TestNothingIsLostToARefusalOrAFailure(t *testing.T) {
	dir := t.TempDir()
	if err := WriteFiles(t.Context(), dir, false, text("a", "old")); err != nil {
		t.Fatal(err)
	}
	if err := WriteFiles(t.Context(), dir, false, text("b", "new"), text("a", "new")); !network.Refused(err) {
		t.Errorf("without overwrite: got %v", err)
	}
	full := errors.New("disk full")
	if err := WriteFiles(t.Context(), dir, true, text("a", "new"), File{"b", func(io.Writer) error { return full }}); !errors.Is(err, full) {
		t.Errorf("on a failure: got %v", err)
	}
	if got := contents(t, dir); got != "a=old" {
		t.Errorf("the folder holds %s", got)
	}
	if err := WriteFiles(t.Context(), dir, true, text("a", "new")); err != nil || contents(t, dir) != "a=new" {
		t.Errorf("with overwrite: got %s, %v", contents(t, dir), err)
	}
}

func TestStaleFilesGoUnlessTheyWereRead(t *testing.T) {
	dir := t.TempDir()
	if err := WriteFiles(t.Context(), dir, false, text("input", "1"), text("kept", "2"), text("mine", "3"), text("stale", "4")); err != nil {
		t.Fatal(err)
	}
	err := removeStale(dir, []string{"input", "kept", "stale", ".."}, []string{"kept"}, []string{filepath.Join(dir, "input")})
	if got := contents(t, dir); err != nil || got != "input=1 kept=2 mine=3" {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestANewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	if err := WriteFiles(t.Context(), dir, false, text(SummaryFile, `{"version": 99}`)); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadSummary(dir); !network.Refused(err) || !strings.Contains(err.Error(), "version 99") {
		t.Errorf("got %v", err)
	}
}
