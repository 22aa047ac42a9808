package main

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/coterie/coterie/host/testenv"
)

func TestPoliticalBlogsReachTheOptimum(t *testing.T) {
	u := newUser(t)
	got := u.result("detect", testenv.Public(t, "polblogs/polblogs.edges"), "-k", "2", "--method", "burer-monteiro", "--truth", testenv.Public(t, "polblogs/polblogs.clusters"))
	if got.Objective > 16613.25 || got.Bound < 16613.15 || got.Gap > 1e-4 || !got.Converged || got.ARI < 0.71 || got.Sign != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestDemoRecoversBothModels(t *testing.T) {
	var got struct{ Hypergraph, Hierarchy summary }
	if err := json.Unmarshal([]byte(newUser(t).run("demo", "--json")), &got); err != nil {
		t.Fatal(err)
	}
	if h := got.Hypergraph; !h.Certified || h.ARI != 1 || h.Information < 1 {
		t.Errorf("the hypergraph: got %+v", h)
	}
	if h := got.Hierarchy; h.Communities != 8 || h.Motifs != 3 || h.ARI != 1 {
		t.Errorf("the hierarchy: got %+v", h)
	}
}

func TestLabelsDependOnTheNetworkAndSeedAlone(t *testing.T) {
	u := newUser(t)
	u.run("generate", "hypergraph-sbm", "--set", "n=3000", "--set", "alpha=[12,7,7]", "-o", "model")
	lines := slices.Collect(strings.Lines(u.read("model/network.hyperedges")))
	slices.Reverse(lines)
	u.write("reversed.hyperedges", strings.Join(lines, ""))
	for _, method := range []string{"default", "burer-monteiro", "spectral"} {
		detect := func(file, threads string) string {
			u.run("detect", "--threads", threads, file, "--method", method, "--seed", "3", "-o", "found", "--overwrite", "--no-report")
			return u.read("found/labels.csv")
		}
		want := detect("model/network.hyperedges", "1")
		if detect("reversed.hyperedges", "2") != want {
			t.Errorf("%s: the labels changed with the threads or the order of lines", method)
		}
		if u.run("run", "found/manifest.yaml", "-o", "again", "--overwrite"); u.read("again/labels.csv") != want {
			t.Errorf("%s: the stored manifest gave other labels", method)
		}
	}
}

func TestOneWordSwapsTheSolver(t *testing.T) {
	u := newUser(t)
	u.write("m.yaml", "version: 1\nseed: 2\ndata:\n  generate: {use: hypergraph-sbm, with: {n: 40, alpha: [7.3, 18.8, 18.8]}}\npipeline: [{use: admm, with: {sign: auto}}, sign]\n")
	first := u.result("run", "m.yaml")
	for _, solver := range []string{"burer-monteiro", "spectral"} {
		other := u.result("run", "m.yaml", "--set", "pipeline.0.use="+solver)
		if other.Objective > first.Bound || first.Objective > other.Bound || other.Sign != first.Sign || other.Edges != first.Edges {
			t.Errorf("%s gave %+v, and admm %+v", solver, other, first)
		}
	}
}

func TestStoredRunNoticesAChangedInput(t *testing.T) {
	u := newUser(t)
	u.run("detect", u.write("data/g.edges", twoCliques(letters...)), "-o", "out/first")
	if got := u.result("run", "out/first/manifest.yaml"); strings.Contains(strings.Join(got.Notes, ""), "has changed") {
		t.Errorf("nothing has changed, but got %q", got.Notes)
	}
	u.write("data/g.edges", twoCliques(letters...)+"b\tk\n")
	if got := u.result("run", "out/first/manifest.yaml"); !strings.Contains(strings.Join(got.Notes, ""), "g.edges has changed") {
		t.Errorf("got %q", got.Notes)
	}
}

func TestNodesWithoutEdgesAreUnassignedButStillCut(t *testing.T) {
	u := newUser(t)
	u.write("g.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n8 8 6\n2 1\n3 1\n3 2\n5 4\n6 4\n6 5\n")
	if got := u.result("detect", "g.mtx", "-k", "2", "-o", "found"); got.Unassigned != 2 || got.Communities != 2 || !strings.Contains(u.read("found/labels.csv"), "8,-1") {
		t.Errorf("detect: got %+v", got)
	}
	if got := u.result("solve", "g.mtx", "--sign", "1"); got.Unassigned != 0 || got.Cut != 0 || got.Certified || math.Abs(got.Objective-6) > 1e-3 {
		t.Errorf("solve: got %+v", got)
	}
}

func TestARunThatStopsShortStillGivesABound(t *testing.T) {
	got := newUser(t).result("solve", testenv.Public(t, "gset/G32.txt"), "--problem", "maxcut", "--tol", "1e-12", "--timeout", "0.3")
	if got.Converged || got.Objective > 1567.63965 || got.Bound < 1567.63955 {
		t.Errorf("got %+v", got)
	}
}

func TestMistakesExitWithStatusTwoAndLeaveNothing(t *testing.T) {
	u := newUser(t)
	u.write("g.edges", twoCliques(letters...))
	u.write("loops.edges", "a a\n")
	for line, want := range map[string]string{
		"detcet g.edges":                         `did you mean "detect"`,
		"detect":                                 "needs a network file",
		"detect missing.edges":                   "missing.edges",
		"detect loops.edges":                     "empty",
		"detect g.edges --metod admm":            `did you mean "method"`,
		"detect g.edges --method burer-montiero": `did you mean "burer-monteiro"`,
		"detect g.edges --method mmd":            "dissimilarity",
		"detect g.edges -k":                      "needs a value",
		"detect g.edges -k 0":                    "k is 0",
		"detect g.edges -k17":                    "only 16 nodes",
		"detect g.edges --sign 2":                "sign is 2",
		"detect g.edges --seed x":                "seed",
		"detect g.edges --threads -1":            "threads",
		"detect g.edges --timeout soon":          "length of time",
		"detect g.edges --max-memory lots":       "not a size",
		"detect g.edges --directed --undirected": "contradict",
		"detect g.edges --truth missing.csv":     "missing.csv",
		"detect g.edges -o g.edges":              "is a file",
		"solve g.edges --solver louvain":         "role relaxation",
		"solve g.edges --problem mincut":         "bisection, maxcut",
		"generate sbm --set nodes=5":             `no parameter "nodes"`,
		"run g.edges":                            "g.edges",
		"report .":                               "result.json",
	} {
		stdout, stderr, status := u.try(strings.Fields(line)...)
		if status != 2 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%s: status %d, output %q, error %q; want %q", line, status, stdout, stderr, want)
		}
	}
	if left, _ := filepath.Glob(u.path("*")); len(left) != 2 {
		t.Errorf("the folder holds %q", left)
	}
}

func TestResultsAreReplacedOnlyOnRequest(t *testing.T) {
	u := newUser(t)
	u.write("g.edges", twoCliques(letters...))
	u.write("out/notes.txt", "mine")
	u.run("solve", "g.edges", "-o", "out")
	before := u.read("out/result.json")
	if _, stderr, status := u.try("detect", "g.edges", "-o", "out"); status != 2 || !strings.Contains(stderr, "--overwrite") || u.read("out/result.json") != before {
		t.Errorf("status %d: %s", status, stderr)
	}
	u.run("detect", "g.edges", "--method", "louvain", "-o", "out", "--overwrite", "--no-report")
	for _, stale := range []string{"out/points.csv", "out/report.html"} {
		if _, err := os.Stat(u.path(stale)); err == nil {
			t.Errorf("%s is left from the earlier result", stale)
		}
	}
	if u.read("out/notes.txt") != "mine" {
		t.Error("the user's own file changed")
	}
	if first, second := u.run("detect", "g.edges"), u.run("detect", "g.edges"); first[strings.LastIndex(first, " "):] == second[strings.LastIndex(second, " "):] {
		t.Errorf("two runs named one folder: %s", second)
	}
}

func TestBashCompletesCommandsAndFlags(t *testing.T) {
	u := newUser(t)
	for typed, want := range map[string]string{"coterie dete": "detect", "coterie detect g.edges --meth": "--method", "coterie plugin che": "check", "coterie detect g": ""} {
		script := `source <(coterie completion bash); COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _coterie; echo -n "${COMPREPLY[*]}"`
		if got := mustSucceed(t, u.command("bash", "-c", script, "bash", typed)); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}
