package main

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
)

func TestThresholdAgreesWithGenerate(t *testing.T) {
	u, model := newUser(t), []string{"--set", "alpha=[4.7, 9.4, 18.8]"}
	for _, command := range [][]string{{"threshold"}, {"generate", "hypergraph-sbm", "--no-report"}} {
		if got := u.result(append(command, model...)...); math.Abs(got.Xi+5.2875) > 1e-9 || math.Abs(got.Information-0.545359) > 5e-7 {
			t.Errorf("%s: xi %v, information %v", command[0], got.Xi, got.Information)
		}
	}
	// A model far too large to sample still has a threshold.
	if text := u.run(append([]string{"threshold", "--set", "n=2000000000"}, model...)...); !strings.Contains(text, "with 2 such layers") {
		t.Error(text)
	}
	if _, stderr, status := u.try("threshold", "--set", "d=3"); status != 2 || !strings.Contains(stderr, "alpha") {
		t.Errorf("status %d: %s", status, stderr)
	}
}

func TestScoreTakesSeveralLabels(t *testing.T) {
	u := newUser(t)
	u.write("cliques.edges", twoCliques(letters[:6]...))
	u.write("true.csv", "node,community\na,x\nb,x\nc,x\nd,y\ne,y\nf,y\n")
	u.write("off.csv", "node,community\nf,1\ne,1\nd,0\nc,0\nb,0\na,0\n")
	var got struct {
		Modularity float64
		Scores     []struct {
			Errors   int
			Cut, ARI float64
		}
	}
	if err := json.Unmarshal([]byte(u.run("score", "cliques.edges", "true.csv", "off.csv", "--truth", "true.csv", "--json")), &got); err != nil {
		t.Fatal(err)
	}
	if s := got.Scores; math.Abs(got.Modularity-5.0/14) > 1e-12 || s[0].ARI != 1 || s[0].Cut != 1 || s[1].Errors != 1 || s[1].Cut != 2 {
		t.Errorf("got %+v", got)
	}
}
