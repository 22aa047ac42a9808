package formats

import (
	"context"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/testenv"
)

// The counts are those that the data's authors publish. Edges are counted
// without direction, and -1 stands for a count that is not published.
func TestPublicData(t *testing.T) {
	for _, c := range []struct {
		pattern               string
		nodes, edges, layers  int
		truth                 string
		classes, largestPiece int
	}{
		{"karate/karate.edges", 34, 78, 1, "karate/karate.clusters", 2, 34},
		{"football/football.edges", 115, 613, 1, "football/football.clusters", 12, 115},
		{"polblogs/polblogs.edges", 1224, 16715, 1, "polblogs/polblogs.clusters", 2, 1222},
		{"email-eu-core/eu-core.edges", 1005, 16064, 1, "email-eu-core/eu-core.clusters", 42, 986},
		{"high-school/hyperedges-*", 327, 7818, 1, "high-school/node-labels-contact-high-school-classes.txt", 9, 327},
		{"senate-bills/hyperedges-*", 294, -1, 3, "senate-bills/node-labels-SC-congress-bills.txt", 2, -1},
		{"medulla/*.edges", 1781, 8911, 1, "", 0, -1},
		{"mushroom-body/left_adjacency.csv", 209, -1, 1, "mushroom-body/left_cell_labels.csv", 4, -1},
		{"mushroom-body/right_adjacency.csv", 213, -1, 1, "mushroom-body/right_cell_labels.csv", 4, -1},
		{"karate/karate.gml", 34, 78, 1, "gt", 2, 34},
		{"football/football.gml", 115, 613, 1, "football/football.clusters", 12, 115},
		{"polblogs/polblogs.gml", 1490, 16715, 1, "value", 2, 1222},
		{"medulla/*.txt", 1781, 8911, 1, "", 0, -1},
		{"aucs/aucs.mpx", 61, 620, 5, "role", 8, 61},
		{"enron/*-nverts.txt", 143, -1, 1, "", 0, -1},
		{"enron/*-[ns]*.txt", 143, -1, 1, "", 0, -1},
		{"hmetis/ibm01.hgr", 12752, -1, 1, "", 0, 12752},
		{"hmetis/unweighted_hypergraph.hgr", 7, 4, 1, "", 0, 7},
		{"hmetis/hypergraph_with_node_and_edge_weights.hgr", 7, 4, 1, "", 0, 7},
		{"hif/examples/diseasome.json", 516, -1, 1, "", 0, -1},
		{"gset/G1.txt", 800, 19176, 1, "", 0, 800},
		{"gset/G11.txt", 800, 1600, 1, "", 0, 800},
		{"gset/G14.txt", 800, 4694, 1, "", 0, 800},
		{"gset/G60.txt", 7000, 17148, 1, "", 0, -1},
		{"gset/G81.txt", 20000, 40000, 1, "", 0, 20000},
		{"bisection/gpp100.mtx", 100, 264, 1, "", 0, -1},
	} {
		t.Run(c.pattern, func(t *testing.T) {
			paths, _ := filepath.Glob(testenv.Public(t, c.pattern))
			var files []File
			for _, path := range paths {
				files = append(files, File{Path: path})
			}
			d := mustRead(t, files, Options{})
			n := d.Network.Undirected()
			got := []int{n.Nodes, n.Edges(), len(n.Layers), n.Components().Sizes()[0]}
			if want := []int{c.nodes, c.edges, c.layers, c.largestPiece}; !slices.EqualFunc(got, want, func(a, b int) bool { return a == b || b < 0 }) {
				t.Errorf("nodes, edges, layers and largest component are %v, want %v", got, want)
			}
			if c.truth == "" {
				return
			}
			spec := c.truth
			if filepath.Dir(spec) != "." {
				spec = testenv.Public(t, spec)
			}
			truth, _, err := d.ReadLabels(spec)
			if err != nil || len(truth.Classes) != c.classes || c.layers == 1 && slices.Contains(truth.Labels, network.Unassigned) {
				t.Errorf("classes %q, want %d for all nodes: %v", truth.Classes, c.classes, err)
			}
		})
	}
}

func TestHIFStandard(t *testing.T) {
	for _, folder := range []string{"compliant", "examples", "non-compliant"} {
		paths, _ := filepath.Glob(testenv.Public(t, "hif/"+folder+"/*.json"))
		if len(paths) == 0 {
			t.Errorf("no files in %s", folder)
		}
		for _, path := range paths {
			_, err := Read(context.Background(), []File{{Path: path}}, Options{})
			if folder != "non-compliant" && err != nil {
				t.Error(err)
			} else if folder == "non-compliant" && (!network.Refused(err) || !regexp.MustCompile(`json:\d+: `).MatchString(err.Error())) {
				t.Errorf("%s: got %v, want a refusal with a line", path, err)
			}
		}
	}
}
