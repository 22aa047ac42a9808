package study_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/coterie/coterie/host/study"
)

func example(t *testing.T, name string, settings ...string) study.Summary {
	path, err := filepath.Abs(filepath.Join("..", "..", "docs", "studies", name))
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"study", path, "--no-report"}
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	s := run[study.Summary](project{TB: t, dir: t.TempDir()}, args...)
	for _, row := range s.Rows {
		if row.OK != row.Trials {
			t.Errorf("%s: %s %s", name, row.Sentence(), row.Message)
		}
	}
	return s
}

func TestRecoveryTurnsExactAboveTheThreshold(t *testing.T) {
	s := example(t, "phase.yaml", "repeats=10", "methods={sdp: [burer-monteiro, sign]}",
		"vary={data.generate.with.n: [400], data.generate.with.alpha: [[5, 1], [14, 1]]}")
	for _, row := range s.Rows {
		if above, exact := row.Measures["information"].Mean > 1, row.Measures["exact"].Mean; above != (exact > 0.5) {
			t.Errorf("%s at %v is exact in %v of the trials", row.Method, row.Texts, exact)
		}
	}
}

func TestComparisonsCanBeStudied(t *testing.T) {
	s := example(t, "level-and-power.yaml", "repeats=2", "methods={mmd: {compare: {test: mmd}}}")
	for _, row := range s.Rows {
		rejected := row.Measures["rejected"]
		if rejected.N != 2 || row.Case == "blocks swapped" && rejected.Mean < 1 || row.Case == "same model" && rejected.Mean == 1 {
			t.Errorf("%s: rejected %v", row.Case, rejected)
		}
	}
}

func TestHierarchiesCanBeStudied(t *testing.T) {
	s := example(t, "hierarchy.yaml", "repeats=1", "vary={data.generate.with.between: [0.01]}")
	if m := s.Rows[0].Measures; m["exact"].Mean != 1 || m["motif_ari"].Mean != 1 {
		t.Errorf("got %s", strings.Join(s.Tables()[0].Rows[0], ", "))
	}
}
