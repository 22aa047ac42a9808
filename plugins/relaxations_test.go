package plugins

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/solvers/certificate"
)

// oddNetwork has few nodes, and may have negative weights, isolated nodes, several components or no edges.
func oddNetwork(rng *rand.Rand, nodes int) *network.Network {
	var edges [][]int32
	weights, negative := []float64{}, rng.IntN(3) == 0
	for range rng.IntN(4 * nodes) {
		edges, weights = append(edges, []int32{rng.Int32N(int32(nodes)), rng.Int32N(int32(nodes)), rng.Int32N(int32(nodes))}[:2+rng.IntN(2)]), append(weights, 1)
		if negative {
			weights[len(weights)-1] = rng.NormFloat64()
		}
	}
	return network.Hypergraph(nodes, edges, weights).Canonical()
}

// bestPartition is the most that s times the weight within k equal communities can be.
func bestPartition(w *mat.Dense, k int, sign float64, labels []int) float64 {
	n, node := w.RawMatrix().Rows, len(labels)
	if node == n {
		return 0
	}
	best := math.Inf(-1)
	for label := range min(k, slices.Max(append([]int{-1}, labels...))+2) {
		size, gain := 0, 0.0
		for other, theirs := range labels {
			if theirs == label {
				size, gain = size+1, gain+sign*w.At(node, other)
			}
		}
		if size < n/k {
			best = max(best, gain+bestPartition(w, k, sign, append(labels, label)))
		}
	}
	return best
}

// assertFeasible checks the factor and its objective against the definition of the k-community program.
func assertFeasible(t *testing.T, s *network.Solution, w *mat.Dense) {
	t.Helper()
	n := s.Factor.Rows
	var x mat.Dense
	v := mat.NewDense(n, s.Factor.Dim, s.Factor.Coords)
	x.Mul(v, v.T())
	for i := range n {
		if row := x.RawRowView(i); math.Abs(row[i]-1) > 1e-9 || floats.Min(row) < -1e-9 || math.Abs(floats.Sum(row)-float64(n)/float64(s.Problem.K)) > 1e-9 {
			t.Fatalf("row %d of X is %v", i, row)
		}
	}
	if x.MulElem(&x, w); math.Abs(float64(s.Problem.Sign)*mat.Sum(&x)/2-s.Objective) > 1e-8 {
		t.Fatalf("objective %v, but <W, X> is %v", s.Objective, mat.Sum(&x))
	}
}

func TestRelaxationsAgreeOnOddNetworks(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 150 {
		n := oddNetwork(rng, 2+rng.IntN(11))
		request := framework.Request{Network: n, Seed: uint64(trial), Goal: framework.Goal{K: min(n.Nodes, max(2, 1+rng.IntN(4))), Sign: 1 - 2*rng.IntN(2)}}
		k := request.Goal.K
		if k == 2 && rng.IntN(3) == 0 {
			request.Kind = network.MaxCut
		}
		t.Run(fmt.Sprint(trial), func(t *testing.T) {
			tight := answerOf(t, "admm", request).Solution
			if tight.Status != network.Converged || tight.Gap > network.DefaultTolerance {
				t.Fatalf("admm ended %s with gap %g", tight.Status, tight.Gap)
			}
			solutions := []*network.Solution{tight, answerOf(t, "spectral", request).Solution}
			if k == 2 {
				solutions = append(solutions, answerOf(t, "burer-monteiro", request).Solution)
			} else {
				assertFeasible(t, tight, adjacencyOf(n))
			}
			reached := math.Inf(-1)
			if k > 2 && n.Nodes%k == 0 {
				reached = bestPartition(adjacencyOf(n), k, float64(request.Goal.Sign), nil)
			}
			for _, s := range solutions {
				reached = max(reached, s.Objective)
			}
			for i, s := range solutions {
				verdict, err := certificate.Verify(t.Context(), n, s, 99)
				if err != nil || !verdict.BoundHolds || s.Bound < reached-1e-9 || s.Unique && !verdict.Unique || !verdict.Feasible && (i != 1 || k == 2) {
					t.Errorf("solver %d: error %v, verdict %+v, bound %v, reached %v", i, err, verdict, s.Bound, reached)
				}
			}
		})
	}
}

func TestSpectralBoundIsThatOfTheEigenvalues(t *testing.T) {
	const nodes = 200
	for _, k := range []int{2, 4} {
		n := drawn(t, "sbm", 5, settings{"n": nodes, "k": k, "degree": 30, "mixing": 0.2})
		w, centring := adjacencyOf(n), mat.NewDense(nodes, nodes, slices.Repeat([]float64{-1.0 / nodes}, nodes*nodes))
		for i := range nodes {
			centring.Set(i, i, 1-1.0/nodes)
		}
		var centred mat.Dense
		var eigen mat.EigenSym
		centred.Product(centring, w, centring)
		eigen.Factorize(mat.NewSymDense(nodes, centred.RawMatrix().Data), false)
		for sign, values := range map[int][]float64{1: eigen.Values(nil)[nodes-k+1:], -1: eigen.Values(nil)[:k-1]} {
			want := float64(sign) * nodes / 2 * floats.Sum(values)
			if k > 2 {
				want = (want + float64(sign)*mat.Sum(w)/2) / float64(k)
			}
			s := answerOf(t, "spectral", framework.Request{Network: n, Goal: framework.Goal{K: k, Sign: sign}}).Solution
			if s.Bound < want || s.Bound > want+3e-4*math.Abs(want) || sign == 1 && s.Gap > 0.15 {
				t.Errorf("k = %d, sign %d: objective %v and bound %v, want a bound of %v", k, sign, s.Objective, s.Bound, want)
			}
		}
	}
}

func TestADMMOnPlantedModels(t *testing.T) {
	// This is large enough for the partial eigendecompositions.
	request := framework.Request{Network: drawn(t, "hypergraph-sbm", 6, settings{"n": 160, "d": 4, "alpha": []float64{7.3, 18.8, 18.8}})}
	dense, thin := answerOf(t, "admm", request).Solution, answerOf(t, "burer-monteiro", request).Solution
	if dense.Status != network.Converged || dense.Problem.Sign != -1 || dense.Objective > thin.Bound || thin.Objective > dense.Bound {
		t.Errorf("admm %s in [%v, %v], burer-monteiro in [%v, %v]", dense.Status, dense.Objective, dense.Bound, thin.Objective, thin.Bound)
	}
	request.Deadline = time.Unix(1, 0)
	if late := answerOf(t, "admm", request).Solution; late.Status != network.TimeLimit || late.Bound < thin.Objective || late.Objective > thin.Bound {
		t.Errorf("after the deadline: %s in [%v, %v]", late.Status, late.Objective, late.Bound)
	}
	request = framework.Request{Network: drawn(t, "hypergraph-sbm", 7, settings{"n": 60, "d": 4, "layers": 5, "alpha": []float64{18.8, 9.4, 4.7}})}
	if !answerOf(t, "admm", request).Solution.Unique {
		t.Error("five layers were not certified")
	}
}

func TestRelaxationsRefuse(t *testing.T) {
	for _, c := range []struct {
		name, words string
		request     framework.Request
	}{
		{"admm", "use burer-monteiro", framework.Request{Network: &network.Network{Nodes: 2_000_000}}},
		{"admm", "two sides", framework.Request{Network: &network.Network{Nodes: 9}, Kind: network.MaxCut, Goal: framework.Goal{K: 3}}},
		{"spectral", "cannot form", framework.Request{Network: &network.Network{Nodes: 3}, Goal: framework.Goal{K: 4}}},
		{"spectral", "too small", framework.Request{Network: &network.Network{Nodes: 1}}},
	} {
		if _, _, err := launch.Local(Builtin()).Call(t.Context(), c.name, &c.request, nil); !network.Refused(err) || !strings.Contains(err.Error(), c.words) {
			t.Errorf("%s: got %v, want a refusal with %q", c.name, err, c.words)
		}
	}
}
