package burermonteiro_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/burermonteiro"
	"github.com/coterie/coterie/solvers/certificate"
	"github.com/coterie/coterie/solvers/sbm"
)

var (
	within  = network.Problem{Kind: network.Bisection, Sign: 1, K: 2}
	between = network.Problem{Kind: network.Bisection, Sign: -1, K: 2}
	maxCut  = network.Problem{Kind: network.MaxCut, Sign: -1, K: 2}
)

func solve(t *testing.T, solver burermonteiro.Solver, net *network.Network, problem network.Problem) *network.Solution {
	t.Helper()
	solution, err := solver.Solve(t.Context(), net, problem)
	if err != nil {
		t.Fatal(err)
	}
	verdict, err := certificate.Verify(t.Context(), net, solution, solver.Seed+1)
	if err != nil || !verdict.BoundHolds || verdict.Violation > 1e-12 || solution.Unique && !verdict.Unique {
		t.Fatalf("%v: verdict %+v, %v, on bound %v by %s", problem, verdict, err, solution.Bound, solution.Proof)
	}
	return solution
}

// oddNetwork has few nodes, and by turns negative, tied or far-flung weights, pieces and hyperedges.
func oddNetwork(random *rand.Rand) *network.Network {
	n, pieces, law := 2+random.IntN(11), 1+random.IntN(5)/3*random.IntN(3), random.IntN(5)
	var edges [][]int32
	var weights []float64
	for range random.IntN(1 + n*n/(1+random.IntN(6))) {
		edge := []int32{random.Int32N(int32(n))}
		for range 1 + random.IntN(6)/4 {
			if node := random.Int32N(int32(n)); int(node-edge[0])%pieces == 0 {
				edge = append(edge, node)
			}
		}
		edges = append(edges, edge)
		weights = append(weights, [...]float64{
			1, float64(random.IntN(2)*2 - 1), random.NormFloat64(), random.Float64(), math.Pow(10, 12*random.Float64()-6),
		}[law])
	}
	return network.Hypergraph(n, edges, weights).Canonical()
}

func TestAgainstDenseOracleAndBruteForce(t *testing.T) {
	certified := 0
	for seed := range uint64(900) {
		net, problem := oddNetwork(rand.New(rand.NewPCG(seed, 0))), []network.Problem{within, between, maxCut}[seed%3]
		s := solve(t, burermonteiro.Solver{Seed: seed, Sweeps: 5000}, net, problem)
		c, balanced := costMatrix(net, problem), problem.Kind == network.Bisection
		lo, hi := optimum(c, balanced)
		slop := 1e-12 * mat.Norm(c, 1)
		if s.Bound < lo-slop || s.Objective > hi+slop || s.Status != network.Converged || s.Gap > 1e-4 {
			t.Errorf("seed %d: %s in [%v, %v], but the optimum is in [%v, %v]", seed, s.Status, s.Objective, s.Bound, lo, hi)
		}
		v := mat.NewDense(net.Nodes, s.Factor.Dim, s.Factor.Coords)
		var form mat.Dense
		if form.Product(v.T(), c, v); math.Abs(mat.Trace(&form)-s.Objective) > 10*slop {
			t.Errorf("seed %d: objective %v, but the factor gives %v", seed, s.Objective, mat.Trace(&form))
		}
		if s.Unique {
			certified++
			if rival := bestRival(c, s.Factor.Coords, balanced); rival >= s.Objective {
				t.Errorf("seed %d: certified %v, but other signs give %v", seed, s.Objective, rival)
			}
		}
	}
	if certified < 100 {
		t.Errorf("only %d answers were certified", certified)
	}
}

func graph(n int, join func(i int, to func(j int))) *network.Network {
	var ends []int32
	for i := range n {
		join(i, func(j int) { ends = append(ends, int32(i), int32(j)) })
	}
	return network.Graph(n, ends, nil).Canonical()
}

func ring(n int) *network.Network { return graph(n, func(i int, to func(int)) { to((i + 1) % n) }) }

func randomGraph(n, perNode int) *network.Network {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	return graph(n, func(_ int, to func(int)) {
		for range perNode {
			to(random.IntN(n))
		}
	})
}

func TestKnownOptima(t *testing.T) {
	star := graph(3000, func(_ int, to func(int)) { to(0) })
	triangles := graph(3000, func(i int, to func(int)) { to(i/3*3 + (i+1)%3) })
	everyone := make([]int32, 3001)
	for i := range everyone {
		everyone[i] = int32(i)
	}
	for name, c := range map[string]struct {
		net     *network.Network
		problem network.Problem
		optimum float64
	}{
		"one node":       {&network.Network{Nodes: 1}, maxCut, 0},
		"no edges":       {&network.Network{Nodes: 5}, within, 0},
		"ring":           {ring(2001), within, 2001 * math.Cos(2*math.Pi/2001)},
		"odd ring's cut": {ring(2001), maxCut, 2001 * (1 + math.Cos(math.Pi/2001)) / 2},
		"star":           {star, within, -1},
		"star's cut":     {star, maxCut, 2999},
		"triangles":      {triangles, within, 3000},
		"triangles' cut": {triangles, maxCut, 2250},
		"one hyperedge":  {network.Hypergraph(3001, [][]int32{everyone}, nil).Canonical(), maxCut, 3001 * 3001 / 4.0},
	} {
		s := solve(t, burermonteiro.Solver{}, c.net, c.problem)
		if slop := 1e-9 * (1 + math.Abs(c.optimum)); s.Objective > c.optimum+slop || s.Bound < c.optimum-slop || s.Status != network.Converged {
			t.Errorf("%s: %s in [%v, %v], want %v", name, s.Status, s.Objective, s.Bound, c.optimum)
		}
	}
}

func TestLargeHyperedgesAgreeWithTheirPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var edges [][]int32
	var weights []float64
	for e := range 500 {
		edge, weight := make([]int32, 2), 1.0
		if e < 3 {
			edge, weight = make([]int32, 80), 0.1*float64(2*e-1)
		}
		for k := range edge {
			edge[k] = random.Int32N(200)
		}
		edges, weights = append(edges, edge), append(weights, weight)
	}
	net := network.Hypergraph(200, edges, weights).Canonical()
	w := costMatrix(net, within)
	var ends []int32
	var sums []float64
	for i := range 200 {
		for j := range i {
			ends, sums = append(ends, int32(j), int32(i)), append(sums, 2*w.At(i, j))
		}
	}
	for _, problem := range []network.Problem{within, between, maxCut} {
		whole, pairs := solve(t, burermonteiro.Solver{}, net, problem), solve(t, burermonteiro.Solver{}, network.Graph(200, ends, sums).Canonical(), problem)
		if whole.Status != network.Converged || whole.Objective > pairs.Bound || pairs.Objective > whole.Bound {
			t.Errorf("%v: %s in [%v, %v], but the pairs give [%v, %v]", problem, whole.Status, whole.Objective, whole.Bound, pairs.Objective, pairs.Bound)
		}
	}
}

func TestPlantedSplitIsCertifiedWithoutSweeps(t *testing.T) {
	net, truth, err := sbm.Sampler{Seed: 1}.Hypergraph(t.Context(), 4000, []sbm.Rates{{D: 3, Alpha: []float64{14, 1}}})
	if err != nil {
		t.Fatal(err)
	}
	sweeps := -1
	solver := burermonteiro.Solver{Trace: func(i network.Iterate) { sweeps = i.Iteration }}
	s := solve(t, solver, net.Canonical(), network.Problem{Kind: network.Bisection, K: 2})
	if !s.Unique || s.Problem.Sign != 1 || sweeps != 0 {
		t.Fatalf("unique %v with sign %d after %d sweeps", s.Unique, s.Problem.Sign, sweeps)
	}
	for i, sign := range s.Factor.Coords {
		if (sign == s.Factor.Coords[0]) != (truth[i] == truth[0]) {
			t.Fatalf("node %d is misplaced", i)
		}
	}
}

func TestSplitJustShortOfTheOptimumIsBoundedWithoutSweeps(t *testing.T) {
	sampled, _, err := sbm.Sampler{Seed: 1}.Hypergraph(t.Context(), 2000, []sbm.Rates{{D: 3, Alpha: []float64{6.5, 1}}})
	if err != nil {
		t.Fatal(err)
	}
	net, sweeps := sampled.Canonical(), -1
	loose := solve(t, burermonteiro.Solver{Tolerance: 2e-3, Trace: func(i network.Iterate) { sweeps = i.Iteration }}, net, within)
	if loose.Status != network.Converged || loose.Unique || sweeps != 0 {
		t.Errorf("%s and unique %v after %d sweeps", loose.Status, loose.Unique, sweeps)
	}
	if tight := solve(t, burermonteiro.Solver{Tolerance: 1e-6}, net, within); tight.Objective <= loose.Objective || tight.Objective > loose.Bound {
		t.Errorf("the optimum %v is not inside (%v, %v]", tight.Objective, loose.Objective, loose.Bound)
	}
}

func TestOnlyARandomGraphStartsAgainWider(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	const side = 160
	torus := graph(side*side, func(i int, to func(int)) {
		to(i/side*side + (i+1)%side)
		to((i + side) % (side * side))
	})
	for net, want := range map[*network.Network]int{torus: 24, randomGraph(side*side, 3): 32} {
		if s := solve(t, burermonteiro.Solver{Tolerance: 1e-3, Sweeps: 72}, net, within); s.Factor.Dim != want {
			t.Errorf("rank %d on %d edges, want %d", s.Factor.Dim, net.Edges(), want)
		}
	}
}

func TestRankGrows(t *testing.T) {
	if s := solve(t, burermonteiro.Solver{Rank: 1}, randomGraph(800, 20), maxCut); s.Status != network.Converged || s.Factor.Dim <= 8 {
		t.Errorf("%s at rank %d", s.Status, s.Factor.Dim)
	}
}

func TestTightTolerance(t *testing.T) {
	for _, problem := range []network.Problem{within, maxCut} {
		if s := solve(t, burermonteiro.Solver{Tolerance: 1e-9}, randomGraph(101, 3), problem); s.Gap > 1e-9 {
			t.Errorf("%v: %s at gap %g", problem, s.Status, s.Gap)
		}
	}
}

func TestStoppingShortStillBounds(t *testing.T) {
	net := randomGraph(1501, 6)
	for _, problem := range []network.Problem{within, maxCut} {
		full := solve(t, burermonteiro.Solver{}, net, problem)
		for status, solver := range map[network.Status]burermonteiro.Solver{
			network.IterationLimit: {Sweeps: 5}, network.TimeLimit: {Deadline: time.Unix(1, 0)},
		} {
			if s := solve(t, solver, net, problem); s.Status != status || s.Bound < full.Objective || s.Objective > full.Bound || s.Bound > 2*full.Bound {
				t.Errorf("%v: %s in [%v, %v], want %s around %v", problem, s.Status, s.Objective, s.Bound, status, full.Objective)
			}
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("takes minutes under emulation")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	net, solver := randomGraph(4000, 70), burermonteiro.Solver{Tolerance: 1e-2}
	one := solve(t, solver, net, within)
	runtime.GOMAXPROCS(3)
	if !reflect.DeepEqual(one, solve(t, solver, net, within)) {
		t.Error("the answers on 1 and 3 threads differ")
	}
}

func TestRefusalsAndCancelling(t *testing.T) {
	for name, c := range map[string]struct {
		net     *network.Network
		problem network.Problem
	}{
		"three communities": {ring(6), network.Problem{Kind: network.Bisection, K: 3}},
		"one node":          {&network.Network{Nodes: 1}, within},
		"no node":           {&network.Network{}, maxCut},
		"vast weight":       {network.Graph(2, []int32{0, 1}, []float64{1e200}), maxCut},
	} {
		if _, err := (burermonteiro.Solver{}).Solve(t.Context(), c.net, c.problem); !network.Refused(err) {
			t.Errorf("%s: error %v is no refusal", name, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	solver := burermonteiro.Solver{Trace: func(network.Iterate) { cancel() }}
	if _, err := solver.Solve(ctx, ring(501), within); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v after cancelling", err)
	}
}

func ExampleSolver() {
	// Two triangles, joined by one edge.
	net := network.Graph(6, []int32{0, 1, 0, 2, 1, 2, 2, 3, 3, 4, 3, 5, 4, 5}, nil)
	s, err := burermonteiro.Solver{}.Solve(context.Background(), net, network.Problem{Kind: network.Bisection, Sign: 1, K: 2})
	if err != nil {
		panic(err)
	}
	fmt.Printf("objective %.3f, bound %.3f, unique %v\n", s.Objective, s.Bound, s.Unique)
	// Output: objective 5.000, bound 5.000, unique true
}
