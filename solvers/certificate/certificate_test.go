package certificate

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
	"github.com/coterie/coterie/solvers/sbm"
)

var (
	within = network.Problem{Kind: network.Bisection, Sign: 1, K: 2}
	maxCut = network.Problem{Kind: network.MaxCut, Sign: -1, K: 2}
)

func newProgram(t *testing.T, net *network.Network, problem network.Problem) *Program {
	t.Helper()
	p, err := New(t.Context(), net, problem, 1)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func gaussians(random *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = random.NormFloat64()
	}
	return x
}

func randomGraph(random *rand.Rand, n, edges int) *network.Network {
	ends := make([]int32, 2*edges)
	for k := range ends {
		ends[k] = random.Int32N(int32(n))
	}
	weights := gaussians(random, edges)
	floats.AddConst(1, weights)
	return network.Graph(n, ends, weights).Canonical()
}

// leastEigenvalue is that of the slack by a dense decomposition, in the complement of 1 for bisection.
func leastEigenvalue(s slack) float64 {
	n := s.Nodes
	a := mat.NewDense(n, n, linalg.ToDense(s.W).Data)
	a.Scale(-s.Weight, a)
	a.Add(a, mat.NewDiagDense(n, s.diagonal))
	if s.Balanced() {
		mean := mat.NewDense(n, n, linalg.Constant(n*n, 1/float64(n)))
		var across, projected mat.Dense
		across.Sub(mat.NewDiagDense(n, linalg.Constant(n, 1)), mean)
		projected.Product(&across, a, &across)
		mean.Scale(mat.Norm(a, 1)+1, mean)
		a.Add(&projected, mean)
	}
	var eigen mat.EigenSym
	eigen.Factorize(mat.NewSymDense(n, a.RawMatrix().Data), false)
	return eigen.Values(nil)[0]
}

func TestEachProofFindsTheEdgeOfDefiniteness(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		n := 2 + random.IntN(90)
		p := newProgram(t, randomGraph(random, n, 1+random.IntN(4*n)), []network.Problem{within, maxCut}[seed%2])
		dual := gaussians(random, n)
		edge := -leastEigenvalue(p.slackOf(dual))
		for _, margin := range []float64{-1, -1e-9, 1e-6, 1} {
			s := p.slackOf(dual)
			floats.AddConst(edge+margin, s.diagonal)
			p.envelope = newEnvelope(p.Matrix())
			if proved, _ := s.factors(t.Context()); proved != (margin > 0) {
				t.Errorf("seed %d: Cholesky is wrong at least eigenvalue %g", seed, margin)
			}
			p.envelope.work = math.Inf(1)
			if method, _ := s.positive(t.Context(), 5000); (method != "") != (margin > 0) {
				t.Errorf("seed %d: proof %q at least eigenvalue %g", seed, method, margin)
			}
		}
	}
}

func TestBoundFollowsTheLeastEigenvalue(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 1))
		n := 30 + random.IntN(60)
		p := newProgram(t, randomGraph(random, n, 20*n), []network.Problem{within, maxCut}[seed%2])
		method := Cholesky
		if p.envelope = newEnvelope(p.Matrix()); seed%4 < 2 {
			p.envelope.work, method = math.Inf(1), Lanczos
		} else {
			p.envelope.work = 0
		}
		dual := gaussians(random, n)
		floats.Add(dual, p.Diagonal())
		lift := -float64(n) * leastEigenvalue(p.slackOf(dual))
		exact := floats.Sum(dual) + lift
		for _, goal := range []float64{math.NaN(), exact - 1e-6} {
			proof, err := p.Bound(t.Context(), dual, goal)
			if err != nil || proof.Method != method || proof.Bound < exact || proof.Bound > exact+0.011*lift {
				t.Fatalf("seed %d: bound %v by %s, %v; want just above %v", seed, proof.Bound, proof.Method, err, exact)
			}
		}
		if proof, _ := p.Bound(t.Context(), dual, exact+1e-3); proof.Bound != exact+1e-3 || leastEigenvalue(p.slackOf(proof.Dual)) < 0 {
			t.Errorf("seed %d: bound %v for the goal %v", seed, proof.Bound, exact+1e-3)
		}
	}
}

func TestRepair(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 2))
		n, dim := 2+random.IntN(20), 1+random.IntN(4)
		p := newProgram(t, randomGraph(random, n, 2*n), within)
		factor := &network.Points{Rows: n, Dim: dim, Coords: gaussians(random, n*dim)}
		floats.Scale([]float64{1, 0, 1e250, 1e-250}[seed%4], factor.Coords[:random.IntN(n+1)*dim])
		feasible := p.Repair(factor)
		if violation := p.Violation(feasible); !(violation < 1e-12) {
			t.Fatalf("seed %d: violation %g", seed, violation)
		}
		nudged := widened(feasible, 0)
		floats.AddScaled(nudged.Coords, 1e-6, gaussians(random, len(nudged.Coords)))
		if change := p.Objective(p.Repair(nudged)) - p.Objective(feasible); math.Abs(change) > 1e-2 {
			t.Errorf("seed %d: a small repair changed the objective by %g", seed, change)
		}
	}
}

// With unequal densities, the slack of mu = 0 is often indefinite at a unique optimum.
func TestUniqueSearchesTheMultiplier(t *testing.T) {
	needed := 0
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 3))
		const n = 60
		var ends []int32
		signs := slices.Concat(linalg.Constant(n/2, 1), linalg.Constant(n/2, -1))
		for i := range int32(n) {
			for j := range i {
				if random.Float64() < [...]float64{0.15, 0.15, 0.9}[int(signs[i]+signs[j])/2+1] {
					ends = append(ends, j, i)
				}
			}
		}
		p := newProgram(t, network.Graph(n, ends, nil).Canonical(), within)
		split := p.Split(signs)
		proof, err := p.Unique(t.Context(), split)
		if err != nil || proof == nil || leastEigenvalue(p.slackOf(proof.Dual)) < -1e-9 {
			continue
		}
		if leastEigenvalue(p.slackOf(p.Dual(split))) < -1e-6 {
			needed++
		}
	}
	if needed < 25 {
		t.Errorf("%d of 30 optima were proved with a multiplier", needed)
	}
}

func TestRoundSplitsAtTheMedian(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	for trial := range 100 {
		x := gaussians(random, 1+random.IntN(3000))
		for i, v := range x {
			x[i] = [...]float64{v, math.Round(v), math.Exp(150 * v), 7}[trial%4]
		}
		signs, top, bottom := Round(network.Bisection, x), math.Inf(1), math.Inf(-1)
		for i, sign := range signs {
			if sign > 0 {
				top = min(top, x[i])
			} else {
				bottom = max(bottom, x[i])
			}
		}
		if floats.Sum(signs) != float64(len(x)%2) || top < bottom {
			t.Fatalf("trial %d: the signs sum to %v, and the halves meet at %v and %v", trial, floats.Sum(signs), bottom, top)
		}
	}
}

func TestSignIsReadFromTheData(t *testing.T) {
	for _, c := range []struct {
		alpha []float64
		sign  int
	}{{[]float64{18.8, 7.3, 7.3}, 1}, {[]float64{7.3, 18.8, 18.8}, -1}, {[]float64{18.8, 9.4, 4.7}, 1}, {[]float64{4.7, 9.4, 18.8}, -1}} {
		for seed := range uint64(10) {
			net, _, err := sbm.Sampler{Seed: seed}.Hypergraph(t.Context(), 500, []sbm.Rates{{D: 4, Alpha: c.alpha}})
			if err != nil {
				t.Fatal(err)
			}
			if sign := newProgram(t, net.Canonical(), network.Problem{Kind: network.Bisection, K: 2}).Problem.Sign; sign != c.sign {
				t.Errorf("alpha %v, seed %d: sign %d", c.alpha, seed, sign)
			}
		}
	}
}

func TestVerify(t *testing.T) {
	// A triangle's max-cut program has the optimum 9/4, at three vectors 120 degrees apart.
	net, root := network.Graph(3, []int32{0, 1, 0, 2, 1, 2}, nil), math.Sqrt(3)/2
	factor := func(scale float64) *network.Points {
		return &network.Points{Rows: 3, Dim: 2, Coords: []float64{scale, 0, -0.5, root, -0.5, -root}}
	}
	optimal := []float64{0.75, 0.75, 0.75}
	for name, c := range map[string]struct {
		network.Solution
		feasible, holds, isFalse bool
		bound                    float64
	}{
		"right":             {network.Solution{Factor: factor(1), Dual: optimal, Bound: 2.25}, true, true, false, 2.25},
		"nearly feasible":   {network.Solution{Factor: factor(1.0001), Dual: optimal, Bound: 2.3}, true, true, false, 2.3},
		"far from feasible": {network.Solution{Factor: factor(2), Bound: 3}, false, false, false, math.Inf(1)},
		"below the optimum": {network.Solution{Factor: factor(1), Dual: []float64{0.74, 0.74, 0.74}, Bound: 2.22}, true, false, true, 2.25},
		"unsupported":       {network.Solution{Factor: factor(1), Dual: []float64{-1e9, 0, 0}, Bound: 2.25}, true, false, false, 3},
	} {
		c.Problem, c.Unique = maxCut, true
		v, err := Verify(t.Context(), net, &c.Solution, 1)
		if err != nil || v.Feasible != c.feasible || v.BoundHolds != c.holds || v.BoundFalse != c.isFalse || v.Unique ||
			math.Abs(v.Objective-2.25) > 1e-12 || v.Bound < c.bound || v.Bound > c.bound+1e-3 {
			t.Errorf("%s: %+v, %v", name, v, err)
		}
	}
}

func ExampleVerify() {
	square := network.Graph(4, []int32{0, 1, 0, 3, 1, 2, 2, 3}, nil)
	claim := &network.Solution{
		Problem: network.Problem{Kind: network.MaxCut, Sign: -1, K: 2},
		Factor:  &network.Points{Rows: 4, Dim: 1, Coords: []float64{1, -1, 1, -1}},
		Bound:   4,
	}
	verdict, err := Verify(context.Background(), square, claim, 1)
	if err != nil {
		panic(err)
	}
	fmt.Println(verdict.Objective, verdict.BoundHolds, verdict.Unique)
	// Output: 4 true true
}
