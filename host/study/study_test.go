package study_test

import (
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/coterie/coterie/host/study"
)

const grid = `
version: 1
data:
  generate: {use: hypergraph-sbm, with: {n: 12}}
vary:
  data.generate.with.layers: [1, 2]
methods:
  a: [guess]
  b: [{use: toss}]
repeats: 10
`

func column(rows []map[string]string, name string) (values []float64) {
	for _, row := range rows {
		value, _ := strconv.ParseFloat(row[name], 64)
		values = append(values, value)
	}
	return values
}

func TestSummaryFollowsFromTheRows(t *testing.T) {
	p := newProject(t, grid)
	s := p.study("out")
	rows := p.rows("out")
	if s.OK != 40 || len(rows) != 40 || rows[39]["data.generate.with.layers"] != "2" || rows[39]["method"] != "b" || rows[39]["repeat"] != "9" {
		t.Fatalf("%s The last row is %v", s.Answer, rows[len(rows)-1])
	}
	var own, differences []float64
	seeds := map[string]bool{}
	for i, q := 0, column(rows, "modularity"); i < len(rows); i += 2 {
		if seeds[rows[i]["trial_seed"]] = true; rows[i]["edges"] != rows[i+1]["edges"] || rows[i]["trial_seed"] != rows[i+1]["trial_seed"] {
			t.Errorf("the methods saw different instances: %v and %v", rows[i], rows[i+1])
		}
		if i < 20 {
			own, differences = append(own, q[i]), append(differences, q[i+1]-q[i])
		}
	}
	if len(seeds) != 20 {
		t.Errorf("20 instances have %d seeds", len(seeds))
	}
	for i, got := range []study.Estimate{s.Rows[0].Measures["modularity"], s.Differences[0].Measures["modularity"]} {
		mean, sd := stat.MeanStdDev([][]float64{own, differences}[i], nil)
		// Student's quantile for 9 degrees of freedom.
		if high := mean + 2.262157*sd/math.Sqrt(10); math.Abs(got.Mean-mean) > 1e-12 || math.Abs(got.Interval[1]-high) > 1e-6 {
			t.Errorf("got %+v, want mean %v up to %v", got, mean, high)
		}
	}
	// Wilson's interval for none in 10.
	if exact := s.Rows[0].Measures["exact"]; exact.Mean != 0 || math.Abs(exact.Interval[1]-0.277533) > 1e-6 {
		t.Errorf("exact is %+v", exact)
	}
	if got := s.Rows[2].Measures["information"].Mean; math.Abs(got-2*0.277347) > 1e-6 {
		t.Errorf("information is %v", got)
	}
	if stored, err := study.ReadSummary(filepath.Join(p.dir, "out")); err != nil || !reflect.DeepEqual(*stored, s) {
		t.Errorf("the stored summary differs: %v", err)
	}
	// A trial's seed repeats it outside the study.
	p.write("one.yaml", "version: 1\ndata: {generate: {use: hypergraph-sbm, with: {n: 12}}}\npipeline: [guess]\n")
	alone := run[map[string]any](p, "run", "one.yaml", "--no-report", "--seed", rows[0]["trial_seed"])
	if alone["modularity"] != own[0] {
		t.Errorf("modularity %v alone, %v in the study", alone["modularity"], own[0])
	}
}

func TestEditsRerunOnlyWhatTheyAffect(t *testing.T) {
	p := newProject(t, grid)
	if p.due("out") != 40 {
		t.Error("a dry run miscounts a new study")
	}
	if _, err := os.Stat(filepath.Join(p.dir, "out")); err == nil {
		t.Error("a dry run made the folder")
	}
	p.study("out")
	for setting, want := range map[string]int{
		"repeats=10": 0, "repeats=4": 0, "repeats=12": 8, "timeout=1h": 0, "level=0.1": 0, "slurm.shards=3": 0,
		"methods.c=[guess]": 0, "methods.c=[toss, guess]": 20, "methods.a.0.with.sleep=0.001": 20,
		"seed=2": 40, "threads=2": 40, "data.generate.with.n=14": 40,
	} {
		if got := p.due("out", "--set", setting); got != want {
			t.Errorf("after %s, %d trials are due, want %d", setting, got, want)
		}
	}
	upgraded := p
	if upgraded.env = []string{"GUESS_VERSION=2"}; upgraded.due("out") != 20 {
		t.Error("a new version of one component should rerun just its trials")
	}
	p.write("study.yaml", strings.NewReplacer("[1, 2]", "[3, 2, 1]", "  a:", "  first: [toss, guess]\n  a:").Replace(grid))
	p.study("wider")
	wider := p.rows("wider")
	for _, row := range p.rows("out") {
		if !slices.ContainsFunc(wider, func(other map[string]string) bool { return reflect.DeepEqual(row, other) }) {
			t.Fatalf("adding a method and a point changed %v", row)
		}
	}
}

func TestDataFilesAreKnownByContent(t *testing.T) {
	p := newProject(t, `
version: 1
datasets:
  path: {files: [path.edges], truth: truth.csv}
  star: {files: [star.edges], truth: truth.csv}
methods: {a: [guess]}
repeats: 3
`)
	const path = "a b\nb c\nc d\n"
	p.write("path.edges", path)
	p.write("star.edges", "a b\na c\na d\n")
	p.write("truth.csv", "node,community\na,0\nb,0\nc,1\nd,1\n")
	if s := p.study("out"); s.OK != 6 || p.rows("out")[5]["dataset"] != "star" {
		t.Fatal(s.Answer, s.Rows[0].Message)
	}
	for _, edit := range []struct {
		name, text string
		due        int
	}{{"path.edges", path + "d a\n", 3}, {"path.edges", path, 0}, {"truth.csv", "node,community\na,0\nb,1\nc,1\nd,1\n", 6}} {
		if p.write(edit.name, edit.text); p.due("out") != edit.due {
			t.Errorf("after writing %s, want %d trials due", edit.name, edit.due)
		}
	}
}

func TestFilesReadBesideTheDataCountToo(t *testing.T) {
	p := newProject(t, "version: 1\ndata: {files: [hyperedges-x.txt]}\nmethods: {a: [guess]}\n")
	p.write("hyperedges-x.txt", "1,2,3\n2,3,4\n")
	p.write("node-names-x.txt", "a\nb\nc\nd\n")
	p.study("out")
	if p.write("node-names-x.txt", "d\nb\nc\na\n"); p.due("out") != 1 {
		t.Error("new names for the nodes went unnoticed")
	}
}

func TestFailuresAreRows(t *testing.T) {
	p := newProject(t, `
version: 1
data: {generate: {use: sbm, with: {n: 2, within: 1, between: 1}}}
methods:
  crash: [{use: guess, with: {fault: crash}}]
  hang: {pipeline: [{use: guess, with: {fault: hang}}], timeout: 0.2}
  refuse: [{use: guess, with: {fault: refuse}}]
repeats: 8
`)
	s := p.study("out", "--jobs", "4")
	odd := s.Refused
	if odd == 0 || odd == 8 || s.Rows[0].Failed != odd || s.Rows[1].TimedOut != odd || s.OK != 24-3*odd || len(p.rows("out")) != 24 {
		t.Fatal(s.Answer)
	}
	if m := s.Rows[2].Measures; m["ari"].N != 8-odd || m["exact"].N != 8 || !strings.Contains(s.Rows[2].Message, "not today") {
		t.Errorf("means should skip the refusals, and exact recovery count them: %+v", s.Rows[2])
	}
	if !strings.Contains(p.read("out/summary.md"), strconv.Itoa(odd)+" timed out") {
		t.Error("the table hides the timeouts")
	}
	if p.due("out") != 0 || p.due("out", "--retry") != 3*odd || p.due("out", "--set", "methods.hang.timeout=60") < odd {
		t.Error("failures should stand until --retry or a new timeout")
	}
}

func TestNamesStayText(t *testing.T) {
	p := newProject(t, strings.Replace(grid, "  a:", `  '=1+1 | <b> \input{x}_%':`, 1))
	p.study("out", "--set", "repeats=1")
	for file, want := range map[string]string{
		"trials.csv":  `'=1+1 |`,
		"summary.md":  `=1+1 \| \<b\> \\input{x}\_%`,
		"summary.tex": `=1+1 $|$ $<$b$>$ \textbackslash{}input\{x\}\_\%`,
	} {
		if text := p.read("out/" + file); !strings.Contains(text, want) {
			t.Errorf("%s lacks %s:\n%s", file, want, text)
		}
	}
}

func TestRefusals(t *testing.T) {
	p := newProject(t, grid)
	p.write("trials.csv", "mine")
	for _, c := range [][]string{
		{"--overwrite", "study.yaml", "-o", "."},
		{"i/n", "study.yaml", "--shard", "0/3"},
		{"--jobs", "study.yaml", "--jobs", "0"},
		{"split the study", "study.yaml", "--set", "repeats=1000000000"},
		{"holds no study", "status", "."},
		{"holds no study", "cancel", "study.yaml"},
	} {
		command := p.command(append([]string{"study"}, c[1:]...)...)
		if output, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), c[0]) {
			t.Errorf("%q: status %d, %s", c[1:], command.ProcessState.ExitCode(), output)
		}
	}
	if p.read("trials.csv") != "mine" {
		t.Error("the user's file was replaced")
	}
}
