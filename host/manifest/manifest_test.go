package manifest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/plugins"
)

var builtin = launch.Local(plugins.Builtin())

// resolveIn checks text as the file m.yaml of a folder that also holds the named files.
func resolveIn(t *testing.T, text string, sets []string, files ...string) (*Manifest, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, name := range files {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	document, err := Parse("m.yaml", []byte(text))
	for _, set := range sets {
		if err == nil {
			err = document.Set(set)
		}
	}
	if err != nil {
		return nil, err
	}
	return document.Resolve(t.Context(), builtin)
}

const twoSteps = `version: 1
seed: 18446744073709551615
timeout: 1.5
data:
  files: [007, {path: b.txt, names: n.txt}]
  truth: n.txt
pipeline:
  - use: burer-monteiro
    with: {sign: -1, tol: 1e-6}
  - sign
`

func TestResolveFillsDefaultsAndKeepsSpelling(t *testing.T) {
	m, err := resolveIn(t, twoSteps, nil, "007", "b.txt", "n.txt")
	if err != nil {
		t.Fatal(err)
	}
	with := m.Pipeline[0].With
	if with["sign"] != -1 || with["tol"] != 1e-6 || with["problem"] != "bisection" || m.Pipeline[1].With["k"] != "auto" {
		t.Errorf("got steps %+v", m.Pipeline)
	}
	if m.Seed != 1<<64-1 || m.Timeout != 1500*time.Millisecond || m.Data.Files[0].Path != "007" || m.Data.Truth[0] != "n.txt" {
		t.Errorf("got %+v", m)
	}
}

func TestStoredManifestReadsBackFromItsFolder(t *testing.T) {
	m, err := resolveIn(t, twoSteps, nil, "007", "b.txt", "n.txt")
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join("results", "first")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	text, err := m.StoredIn(dir).YAML()
	if err != nil || !strings.Contains(string(text), "../../007") {
		t.Fatalf("%v in\n%s", err, text)
	}
	document, err := Parse(filepath.Join(dir, "manifest.yaml"), text)
	if err != nil {
		t.Fatal(err)
	}
	again, err := document.Resolve(t.Context(), builtin)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(encode(reflect.ValueOf(again)), encode(reflect.ValueOf(m))) {
		t.Errorf("got %+v, want %+v", again, m)
	}
}

func TestAwkwardTextSurvivesStoring(t *testing.T) {
	for _, text := range []string{"1e3", "007", "true", "null", "~", "a: b", "# c", " lead", "trail ", "[x]", "*a", "- b", "it's \"q\"", "a\nb", `c:\d`, "é中", "a #b", "?", "-", "@a", "a,b", "0x1F", ".inf"} {
		stored, err := (&Manifest{Data: Data{Generate: &Step{Use: text, With: map[string]any{"name": text}}, Digests: map[string]string{text: "d"}}}).YAML()
		if err != nil {
			t.Fatal(err)
		}
		found := &mistakes{}
		data := parseYAML(string(stored), found).get("data")
		if name := data.near("generate", "with", "name"); found.err() != nil || name.value != text || data.get("digests").get(text) == nil {
			t.Errorf("%q did not come back from\n%s\n%v", text, stored, found.err())
		}
	}
}

func TestEveryMistakeIsReportedWithItsLine(t *testing.T) {
	_, err := resolveIn(t, `version: 1
sead: 7
data:
  files: [missing.txt]
  weights: loud
pipeline:
  - use: sign
  - use: burer-montiero
  - use: burer-monteiro
    with:
      sing: 1
      tol: tight
      k: truth
  - use: sbm
`, nil)
	if !network.Refused(err) {
		t.Fatalf("got %v", err)
	}
	for _, want := range []string{
		`m.yaml:2: no key "sead" in a manifest; did you mean "seed"?`,
		`m.yaml:4: missing.txt: no such file`,
		`m.yaml:5: weights is "loud", but must be one of raw,`,
		`m.yaml:7: sign needs points`,
		`m.yaml:8: no component "burer-montiero"; did you mean "burer-monteiro"?`,
		`m.yaml:11: burer-monteiro has no parameter "sing"; did you mean "sign"?`,
		`m.yaml:12: burer-monteiro: tol is "tight"`,
		`m.yaml:13: burer-monteiro: k is truth, but the data has no truth`,
		`m.yaml:14: sbm is a generator`,
	} {
		if !strings.Contains(err.Error(), want) {
			t.Errorf("no %q in\n%v", want, err)
		}
	}
}

func TestUnusableDocumentsAreRefused(t *testing.T) {
	bomb := "a0: &a0 [1, 1]\n"
	for i := range 40 {
		bomb += strings.NewReplacer("N", string(rune('b'+i%20))+strings.Repeat("x", i/20), "P", lastAnchor(bomb)).Replace("N: &N [*P, *P]\n")
	}
	for text, want := range map[string]string{
		"":                            "empty",
		"# only a comment\n":          "empty",
		"just words":                  "must be a mapping",
		"data: {generate: sbm}":       "no version",
		"version: 2":                  "version 2 is not one",
		"version: 1\nversion: 1":      "m.yaml:2: not YAML",
		"version: 1\n---\nversion: 1": "second YAML document",
		"version: 1\nseed: *x":        "no anchor",
		"version: 1\nseed: -1":        "seed is -1",
		"version: 1\nrepeats: 2":      "this is a study",
		"version: 1\nplugin: ./evil":  `no key "plugin"`,
		strings.Repeat("[", 100_000):  "nested",
		strings.Repeat("- ", 20_000):  "nested",
		bomb:                          "aliases included",
	} {
		if _, err := resolveIn(t, text, nil); !network.Refused(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func lastAnchor(text string) string { return strings.Fields(text[strings.LastIndex(text, "&")+1:])[0] }

func TestSetReachesKeysStepsAndParameters(t *testing.T) {
	const text = "version: 1\ndata: {generate: sbm}\npipeline: [burer-monteiro, sign]\n"
	m, err := resolveIn(t, text, []string{"seed=5", "data.generate.with.n=60", "pipeline.0.with.sign=1", "pipeline.sign.with.k=2", "tol=1e-3", "burer-monteiro.problem=maxcut"})
	if err != nil {
		t.Fatal(err)
	}
	with := m.Pipeline[0].With
	if m.Seed != 5 || m.Data.Generate.With["n"] != 60 || with["sign"] != 1 || with["tol"] != 1e-3 || with["problem"] != "maxcut" || m.Pipeline[1].With["k"] != 2 {
		t.Errorf("got %+v", m)
	}
	for _, bad := range []string{"tol", "tol=", "toll=1", "pipeline.7.use=sign", "version.x=1"} {
		if _, err := resolveIn(t, text, []string{bad}); !network.Refused(err) {
			t.Errorf("--set %s: got %v", bad, err)
		}
	}
}

func TestDefaultIsWrittenOut(t *testing.T) {
	m, err := resolveIn(t, "version: 1\ndata: {generate: sbm}\npipeline: [{use: default, with: {k: truth}}]\n", nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(m.Pipeline) != len(DefaultPipeline()) || m.Pipeline[0].Use == DefaultName || m.Pipeline[0].With["k"] != TruthWord {
		t.Errorf("got %+v", m.Pipeline)
	}
}

func TestSchemaAgreesWithTheCheck(t *testing.T) {
	entries, _ := builtin.Entries(t.Context())
	text, err := json.Marshal(Schema(entries))
	var parsed jsonschema.Schema
	if err == nil {
		err = json.Unmarshal(text, &parsed)
	}
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	const start = "version: 1\ndata: {generate: {use: sbm, with: {n: 9}}}\n"
	for rest, valid := range map[string]bool{
		"pipeline: [{use: burer-monteiro, with: {sign: auto, k: truth}}, sign]": true,
		"hierarchy: {min_size: 20}\nseed: 4":                                    true,
		"pipeline: [{use: burer-monteiro, with: {sign: 2}}]":                    false,
		"pipeline: [nothing]":                                                   false,
		"sead: 1":                                                               false,
	} {
		var value any
		asJSON, _ := yaml.YAMLToJSON([]byte(start + rest))
		if err := json.Unmarshal(asJSON, &value); err != nil {
			t.Fatal(err)
		}
		_, checked := resolveIn(t, start+rest, nil)
		if bySchema := resolved.Validate(value); (bySchema == nil) != valid || (checked == nil) != valid {
			t.Errorf("%s: the schema says %v, and the check %v", rest, bySchema, checked)
		}
	}
}

func FuzzManifest(f *testing.F) {
	f.Add(twoSteps)
	f.Add("version: 1\ndata: &d {generate: sbm}\nvary: {seed: [1, 2]}\nmethods: {a: [louvain], b: {<<: *d}}\n")
	f.Fuzz(func(t *testing.T, text string) {
		document, err := Parse("m.yaml", []byte(text))
		if err == nil && document.IsStudy() {
			_, err = document.Study(t.Context(), builtin)
		} else if err == nil {
			_, err = document.Resolve(t.Context(), builtin)
		}
		if err != nil && !network.Refused(err) {
			t.Errorf("not a refusal: %v", err)
		}
	})
}
