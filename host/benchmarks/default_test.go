package benchmarks

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/coterie/coterie/host/testenv"
)

// BenchmarkDefaultMillion races whole processes from the same file, and scores both sides' labels.
func BenchmarkDefaultMillion(b *testing.B) {
	layers, truth := generated(b, "sbm", 1, "n=1000000", "k=20", "degree=20", "mixing=0.3")
	folder, theirs := b.TempDir(), filepath.Join(b.TempDir(), "leiden.csv")
	race(b, coterie(b, "detect", layers[0], "--no-report", "--overwrite", "-o", folder).wall(b),
		python(b, "COTERIE_PYTHON", "leiden.py", layers[0], theirs).wall(b))
	for side, labels := range map[string]string{"ours": filepath.Join(folder, "labels.csv"), "peer": theirs} {
		b.ReportMetric(coterie(b, "score", layers[0], labels, "--truth", truth, "--json").run(b).number(b, "ari"), side+"-ari")
	}
}

// BenchmarkDefaultPublic gives the median ARI over five seeds, on largest components.
func BenchmarkDefaultPublic(b *testing.B) {
	const school = "-contact-high-school-classes.txt"
	networks := []struct{ name, edges, truth, k string }{
		{"karate", "karate.edges", "karate.clusters", "2"},
		{"football", "football.edges", "football.clusters", "12"},
		{"polblogs", "polblogs.edges", "polblogs.clusters", "2"},
		{"email-eu-core", "eu-core.edges", "eu-core.clusters", "42"},
		{"high-school", "hyperedges" + school, "node-labels" + school, "9"},
	}
	for _, given := range []bool{false, true} {
		b.Run(fmt.Sprintf("k-given=%v", given), func(b *testing.B) {
			var mean float64
			for _, n := range networks {
				detect := job(b, "detect", testenv.Public(b, n.name+"/"+n.edges), "--truth", testenv.Public(b, n.name+"/"+n.truth), "--largest-component")
				if given {
					detect = append(detect, "-k", n.k)
				}
				ari := median(overSeeds(b, detect, 5, "ari"))
				mean += ari / float64(len(networks))
				b.ReportMetric(ari, n.name)
			}
			b.ReportMetric(mean, "mean")
		})
	}
}

func overSeeds(b *testing.B, c command, seeds int, key string) (values []float64) {
	for seed := range seeds {
		values = append(values, slices.Concat(c, command{"--seed", strconv.Itoa(seed + 1)}).run(b).number(b, key))
	}
	return values
}

// trials runs a pipeline on so many draws of a model, and gives a key of each result.
func trials(b *testing.B, model, pipeline string, draws int, key string) []float64 {
	path := filepath.Join(b.TempDir(), "trial.yaml")
	text := fmt.Sprintf("version: 1\ndata: {generate: %s}\npipeline: %s\n", model, pipeline)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		b.Fatal(err)
	}
	return overSeeds(b, job(b, "run", path), draws, key)
}

func meanOf(values []float64) (mean float64) {
	for _, v := range values {
		mean += v / float64(len(values))
	}
	return mean
}

// shareOf is the share of the values that equal want.
func shareOf(values []float64, want float64) float64 {
	return float64(len(slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v != want }))) / float64(len(values))
}

// BenchmarkDefaultPaper counts errors at N = 2,000 beside Algorithm 1, which is told the sign.
func BenchmarkDefaultPaper(b *testing.B) {
	const draws = 10
	logRatio := 0.0
	for _, scenario := range []struct{ name, alpha, sign string }{
		{"hom-assort", "18.8, 7.3, 7.3", "1"}, {"hom-disassort", "7.3, 18.8, 18.8", "-1"},
		{"inhom-assort", "18.8, 9.4, 4.7", "1"}, {"inhom-disassort", "4.7, 9.4, 18.8", "-1"},
	} {
		model := "{use: hypergraph-sbm, with: {n: 2000, d: 4, alpha: [" + scenario.alpha + "]}}"
		ours := meanOf(trials(b, model, "[default]", draws, "errors"))
		paper := meanOf(trials(b, model, "[{use: burer-monteiro, with: {sign: "+scenario.sign+"}}, sign]", draws, "errors"))
		b.ReportMetric(ours, scenario.name+"-default")
		b.ReportMetric(paper, scenario.name+"-sdp")
		logRatio += math.Log(ours/paper) / 4
	}
	b.ReportMetric(math.Exp(logRatio), "ratio")
	cancelling := "{use: hypergraph-sbm, with: {n: 2000, layers: [{d: 4, alpha: [18.8, 9.4, 4.7]}, {d: 4, alpha: [4.7, 9.4, 18.8]}]}}"
	b.ReportMetric(shareOf(trials(b, cancelling, "[default]", draws, "errors"), 0), "exact-when-cancelling")
}

// BenchmarkDefaultLFR gives the mean ARI on graphs of about 100 communities, with k unknown.
func BenchmarkDefaultLFR(b *testing.B) {
	for _, mixing := range []string{"0.3", "0.5", "0.6", "0.7"} {
		model := "{use: lfr, with: {n: 5000, degree: 20, max_degree: 50, min_size: 20, max_size: 100, mixing: " + mixing + "}}"
		b.ReportMetric(meanOf(trials(b, model, "[default]", 5, "ari")), "mixing="+mixing)
	}
}

// BenchmarkDefaultNull gives the share of 100 structureless networks that get one community.
func BenchmarkDefaultNull(b *testing.B) {
	const draws = 100
	for name, model := range map[string]string{
		"erdos-renyi-sparse": "{use: sbm, with: {n: 1000, k: 1, degree: 4}}",
		"erdos-renyi-small":  "{use: sbm, with: {n: 50, k: 1, degree: 8}}",
		"hypergraph":         "{use: hypergraph-sbm, with: {n: 300, d: 4, alpha: [5, 5, 5]}}",
	} {
		b.ReportMetric(shareOf(trials(b, model, "[default]", draws, "communities"), 1), name)
	}
	var counts []float64
	for seed := range uint64(draws) {
		counts = append(counts, job(b, "detect", configurationGraph(b, seed), "--weights", "binary").run(b).number(b, "communities"))
	}
	b.ReportMetric(shareOf(counts, 1), "power-law")
}

// configurationGraph writes a random matching of stubs, whose counts follow a power law of exponent 2.3.
func configurationGraph(b *testing.B, seed uint64) string {
	const nodes = 1000
	random := rand.New(rand.NewPCG(seed, 1))
	var stubs []string
	for node := range nodes {
		degree := min(nodes, 3*math.Pow(1-random.Float64(), -1/1.3))
		stubs = append(stubs, slices.Repeat([]string{strconv.Itoa(node)}, int(degree))...)
	}
	random.Shuffle(len(stubs), func(i, j int) { stubs[i], stubs[j] = stubs[j], stubs[i] })
	var text bytes.Buffer
	for pair := range slices.Chunk(stubs[:len(stubs)/2*2], 2) {
		fmt.Fprintln(&text, strings.Join(pair, " "))
	}
	path := filepath.Join(b.TempDir(), "graph.edges")
	if err := os.WriteFile(path, text.Bytes(), 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}
