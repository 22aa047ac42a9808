package main

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"html"
	"image/png"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// Names that must stay text wherever they are written.
const (
	scriptName = `<script>window.broken=1</script>`
	latexName  = `\input{x}`
)

// probe is added to the end of a page. It works the controls as a reader would, and writes what it saw into the title.
const probe = `<script>
const seen = { broken: !!window.broken, requests: performance.getEntriesByType("resource").length };
seen.figures = [...document.querySelectorAll("figure h2")].map((h) => h.textContent);
seen.text = document.body.innerText;
const table = document.querySelector("table"), column = () => [...table.tBodies[0].rows].map((row) => row.cells[0].textContent);
table.querySelector("button").click();
seen.ascending = column();
table.querySelector("button").click();
seen.descending = column();
const search = document.querySelector("#members input");
if (search) {
  search.value = "WINDOW.b";
  search.dispatchEvent(new Event("input"));
  seen.found = [...document.querySelectorAll("#members details[open] p")].map((p) => p.textContent);
}
const branch = document.querySelector("#tree details");
if (branch) {
  const closed = branch.offsetHeight;
  branch.querySelector("summary").click();
  seen.opens = branch.offsetHeight > closed;
}
document.title = JSON.stringify(seen);
</script>`

type sight struct {
	Broken, Opens                         bool
	Requests                              int
	Text                                  string
	Figures, Ascending, Descending, Found []string
}

// look opens a folder's report in Chromium, and checks what holds for every report.
func (u user) look(dir string, figures ...string) (seen sight) {
	u.Helper()
	browser, err := exec.LookPath("chromium")
	if err != nil {
		u.Skip("chromium is not on the PATH")
	}
	page := u.write(dir+"-probed.html", u.read(dir+"/report.html")+probe)
	args := []string{"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + u.TempDir(), "--enable-logging=stderr", "--dump-dom", "file://" + u.path(page)}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	output := mustSucceed(u.T, u.command(browser, args...))
	// The page's policy forbids every request, so an attempt shows on the console too.
	if logged := regexp.MustCompile(`(?m)^\[.*CONSOLE.*$`).FindAllString(output, -1); logged != nil {
		u.Errorf("the console has %q", logged)
	}
	title := regexp.MustCompile(`<title>(.*?)</title>`).FindStringSubmatch(output)
	if title == nil || json.Unmarshal([]byte(html.UnescapeString(title[1])), &seen) != nil {
		u.Fatalf("the probe did not finish: %.2000s", output)
	}
	if seen.Broken || seen.Requests > 0 {
		u.Errorf("a name ran as a script (%v), or the page made %d requests", seen.Broken, seen.Requests)
	}
	if distinct := slices.Compact(slices.Clone(seen.Ascending)); len(distinct) > 1 && seen.Ascending[0] != seen.Descending[len(seen.Descending)-1] {
		u.Errorf("sorting gave %q, then %q", seen.Ascending, seen.Descending)
	}
	for _, want := range figures {
		if !slices.ContainsFunc(seen.Figures, func(title string) bool { return strings.Contains(title, want) }) {
			u.Errorf("no figure %q among %q", want, seen.Figures)
		}
	}
	u.checkSavedFigures(dir, len(seen.Figures))
	return seen
}

// checkSavedFigures redraws a stored result, which must give the same page, and well-formed figures without scripts.
func (u user) checkSavedFigures(dir string, count int) {
	u.Helper()
	before := u.read(dir + "/report.html")
	u.run("report", dir)
	if u.run("report", dir); u.read(dir+"/report.html") != before {
		u.Error("the page differs when drawn from the stored result")
	}
	saved, _ := filepath.Glob(u.path(dir + "/figures/*.svg"))
	if len(saved) != count {
		u.Errorf("%d figures are saved, of %d", len(saved), count)
	}
	for _, path := range saved {
		name := dir + "/figures/" + strings.TrimSuffix(filepath.Base(path), ".svg")
		if !strings.HasPrefix(u.read(name+".pdf"), "%PDF") {
			u.Errorf("%s.pdf is no PDF", name)
		}
		for decoder := xml.NewDecoder(strings.NewReader(u.read(name + ".svg"))); ; {
			token, err := decoder.Token()
			if errors.Is(err, io.EOF) {
				break
			} else if element, _ := token.(xml.StartElement); err != nil || element.Name.Local == "script" {
				u.Fatalf("%s.svg: %v at %v", name, err, token)
			}
		}
	}
}

func TestReportOfDetect(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	names := append([]string{scriptName, latexName}, letters[2:]...)
	truth := "node\tlabel\n"
	for i, name := range names {
		truth += name + "\t" + names[i/8] + "\n"
	}
	u.run("detect", u.write("<script>.edges", twoCliques(names...)), "--method", "laplacian", "-k", "2", "--truth", u.write("truth.tsv", truth), "-o", "out")
	seen := u.look("out", "matrix", "points", "sizes", "spectrum")
	if !slices.Equal(seen.Found, []string{scriptName}) || !strings.Contains(seen.Text, latexName) || !strings.Contains(seen.Text, "<script>.edges") {
		t.Errorf("the search found %q on a page that reads\n%s", seen.Found, seen.Text)
	}
	u.write("out/figures/matrix.svg", "retouched")
	if _, _, status := u.try("report", "out"); status != 2 || u.read("out/figures/matrix.svg") != "retouched" {
		t.Errorf("a retouched figure: status %d", status)
	}
}

func TestReportOfTheDefaultHasPointsAndNoFolders(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("detect", u.path(u.write("scans 10:30/one-way.csv", "0,1,1,0\n0,0,1,0\n0,0,0,1\n1,0,0,0\n")), "-k", "2", "-o", "out")
	if seen := u.look("out", "points", "spectrum"); !strings.Contains(seen.Text, "one-way.csv: the matrix") || strings.Contains(seen.Text, "scans") {
		t.Errorf("the page reads\n%s", seen.Text)
	}
}

func TestMatrixInAPDFIsTheRightWayUp(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("pdftoppm"); err != nil {
		t.Skip(err)
	}
	u := newUser(t)
	u.run("detect", u.write("g.edges", twoCliques(letters...)), "-o", "out")
	u.run("report", "out")
	mustSucceed(t, u.command("pdftoppm", "-png", "-singlefile", "-scale-to", "100", "out/figures/matrix.pdf", "drawn"))
	drawn, err := png.Decode(strings.NewReader(u.read("drawn.png")))
	if err != nil {
		t.Fatal(err)
	}
	red := func(x, y int) uint32 {
		r, _, _, _ := drawn.At(x, y).RGBA()
		return r >> 8
	}
	if inside, between := red(42, 15), red(42, 70); inside > 100 || between < 200 {
		t.Errorf("red is %d within a community and %d between the two", inside, between)
	}
}

func TestReportOfSolve(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("generate", "sbm", "--set", "n=300", "--set", "k=1", "-o", "model")
	u.run("solve", "model/network.edges", "--problem", "maxcut", "-o", "out")
	if seen := u.look("out", "matrix", "converging"); !strings.Contains(strings.ToLower(seen.Text), "coterie solve") {
		t.Errorf("the page reads\n%s", seen.Text)
	}
}

func TestReportOfAHierarchy(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("run", u.write("m.yaml", "version: 1\ndata: {generate: hierarchical-sbm}\nhierarchy:\n"), "-o", "out")
	if seen := u.look("out", "differ", "block matrix", "aligned points"); !seen.Opens {
		t.Error("the tree does not open")
	}
}

func TestReportOfAComparison(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	args := []string{"compare", "-o", "out"}
	for seed, name := range []string{"<script>", latexName, "é"} {
		u.run("generate", "sbm", "--set", "n=150", "--seed", string(rune('1'+seed)), "-o", "model", "--overwrite")
		args = append(args, u.write(name+".edges", u.read("model/network.edges")))
	}
	u.run(args...)
	if seen := u.look("out", "differ", "Aligned points"); !strings.Contains(seen.Text, "<script>") {
		t.Errorf("the page reads\n%s", seen.Text)
	}
}

func TestReportOfAStudy(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("study", "-o", "out", u.write("study.yaml", `version: 1
data: {generate: hypergraph-sbm}
vary:
  data.generate.with.layers: [1, 2, 4]
  data.generate.with.n: [30, 40]
methods:
  '`+scriptName+`': [burer-monteiro, sign]
  '`+latexName+`': [{use: burer-monteiro, with: {k: 3}}, kmeans]
repeats: 3
`))
	seen := u.look("out", "by layers", "Time against accuracy")
	for _, want := range []string{scriptName, latexName, "I = 1", "refused"} {
		if !strings.Contains(seen.Text, want) {
			t.Errorf("no %q on a page that reads\n%s", want, seen.Text)
		}
	}
}
