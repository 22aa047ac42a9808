package plugins

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/score"
	"github.com/coterie/coterie/solvers/certificate"
	"github.com/coterie/coterie/solvers/linalg"
)

// scatteredStrips is two rings, each node joined to its next three, and one edge between
// them. The first ring is heavier at one node, and the nodes are numbered at random.
func scatteredStrips(t *testing.T) (*network.Network, network.Labels) {
	const half = 33_000
	numbers, truth := rand.New(rand.NewPCG(1, 2)).Perm(2*half), make(network.Labels, 2*half)
	ends, weights := []int32{int32(numbers[9]), int32(numbers[half])}, []float64{1}
	for at, node := range numbers {
		truth[node] = int32(at / half)
		for step := 1; step <= 3; step++ {
			ends = append(ends, int32(node), int32(numbers[at/half*half+(at+step)%half]))
			weights = append(weights, 1+float64(max(0, 1-at)*(10+step)))
		}
	}
	n := network.Graph(2*half, ends, weights).Canonical()
	if linalg.LocalNumbers(n) == nil {
		t.Fatal("the network would not be renumbered")
	}
	return n, truth
}

func TestAnswersOnARenumberedNetworkAreInTheInputsOrder(t *testing.T) {
	n, truth := scatteredStrips(t)
	points := answerOf(t, "ase", framework.Request{Network: n, Params: settings{"dim": 1}}).Points
	product := make([]float64, n.Nodes)
	linalg.Unformed(n).Apply(product, points.Coords)
	for i, x := range points.Coords {
		if math.Abs(product[i]-points.Values[0]*x) > 0.05 {
			t.Fatalf("row %d of W x is %v, and of λ x %v", i, product[i], points.Values[0]*x)
		}
	}
	for _, solver := range []string{"spectral", "burer-monteiro"} {
		s := answerOf(t, solver, framework.Request{Network: n, Goal: framework.Goal{K: 2, Sign: 1}, Tolerance: 0.05}).Solution
		verdict, err := certificate.Verify(t.Context(), n, s, 7)
		if err != nil || !verdict.BoundHolds || math.Abs(verdict.Objective-s.Objective) > 1e-4*math.Abs(s.Objective) {
			t.Errorf("%s claims [%v, %v]: error %v, verdict %+v", solver, s.Objective, s.Bound, err, verdict)
		}
	}
	start := append(network.Labels{}, truth...)
	for node := 0; node < len(start); node += 50 {
		start[node] = 1 - start[node]
	}
	if ari := score.ARI(answerOf(t, "refine", framework.Request{Network: n, Labels: start}).Labels, truth); ari < 0.999 {
		t.Errorf("refine reached an ARI of %v", ari)
	}
	labels, inside := answerOf(t, "blockmodel", framework.Request{Network: n}).Labels, 0
	for e := range n.Edges() {
		if edge := n.Layers[0].Edge(e); labels[edge[0]] == labels[edge[1]] {
			inside++
		}
	}
	if len(labels.Sizes()) < 2 || float64(inside) < 0.8*float64(n.Edges()) {
		t.Errorf("blockmodel's %d communities hold %d of %d edges", len(labels.Sizes()), inside, n.Edges())
	}
}
