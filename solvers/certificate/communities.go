package certificate

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// Eigenvalues is a proof by a dense eigendecomposition, with a margin for its rounding errors.
const Eigenvalues = "dense-eigenvalues"

// Communities is the program with K equal communities (Amini and Levina, 2018):
// maximise <C, X> over X that is positive semidefinite and non-negative, with a
// unit diagonal and row sums N / K.
//
// The centred matrix Y = (K X - J) / (K - 1) is feasible for bisection, and has no
// entry under Floor. A dual vector concerns Y. After its first N entries y comes one of:
//   - the upper triangle, row after row, of a non-negative matrix P. If Diag(y) - C - P
//     is positive semidefinite across 1, then <C, Y> <= sum(y) + sum(P) / (K - 1).
//   - the columns, one after another, of a matrix G, if the length is not that of a triangle. If
//     Diag(y) - C + GG' is so, then <C, Y> <= sum(y) + |G|² N / (K - 1), as no eigenvalue of Y is larger.
type Communities struct{ *Program }

// NewCommunities states the problem for any K from 2. With K = 2, use its Program.
func NewCommunities(ctx context.Context, net *network.Network, problem network.Problem, seed uint64) (Communities, error) {
	switch {
	case problem.K < 2:
		return Communities{}, network.Refuse("a relaxation needs k of at least 2, not %d", problem.K)
	case problem.K > 2 && problem.Kind == network.MaxCut:
		return Communities{}, network.Refuse("a cut has two sides, not %d; use problem bisection with sign -1", problem.K)
	case problem.K > max(2, net.Nodes):
		return Communities{}, network.Refuse("%d nodes cannot form %d communities", net.Nodes, problem.K)
	}
	p, err := New(ctx, net, problem, seed)
	return Communities{p}, err
}

// Floor is the least entry of Y.
func (c Communities) Floor() float64 { return -1 / float64(c.Problem.K-1) }

// uncentre is <C, X> for the X whose Y has this value.
func (c Communities) uncentre(value float64) float64 {
	k := float64(c.Problem.K)
	return ((k-1)*value + c.Weight*sum(c.rowSums())) / k
}

// Uncentred is the factor of X, given one of Y. It has a constant last column.
func (c Communities) Uncentred(centred *network.Points) *network.Points {
	factor, k := widened(centred, 1), float64(c.Problem.K)
	floats.Scale(math.Sqrt(1-1/k), factor.Coords)
	for i := range factor.Rows {
		factor.Row(i)[centred.Dim] = math.Sqrt(1 / k)
	}
	return factor
}

// Settle gives a feasible factor of X near this factor of Y, and its objective.
// It blends Y with a point inside the feasible set, just enough to lift every entry to Floor.
func (c Communities) Settle(centred *network.Points) (factor *network.Points, objective float64) {
	centred = c.Repair(centred)
	if short := c.Floor() - leastEntry(centred); short > 64*epsilon {
		inside, least := c.interior()
		share := short / (short + least - c.Floor())
		floats.Scale(math.Sqrt(1-share), centred.Coords)
		centred = widened(centred, inside.Dim)
		for i := range c.Nodes {
			floats.ScaleTo(centred.Row(i)[centred.Dim-inside.Dim:], math.Sqrt(share), inside.Row(i))
		}
	}
	return c.Uncentred(centred), c.uncentre(c.Objective(centred))
}

// interior is a thin factor of a feasible Y, and a bound under its entries.
// With the nodes on a circle, Y is Fejér's kernel of order m, less 1, over m - 1.
func (c Communities) interior() (factor *network.Points, least float64) {
	m := min(c.Nodes, 2*c.Problem.K)
	factor = network.NewPoints(c.Nodes, 2*(m-1))
	for i := range c.Nodes {
		for h := 1; h < m; h++ {
			size := math.Sqrt(2 * float64(m-h) / float64(m*(m-1)))
			sin, cos := math.Sincos(2 * math.Pi * float64(h*i%c.Nodes) / float64(c.Nodes))
			factor.Row(i)[2*h-2], factor.Row(i)[2*h-1] = size*cos, size*sin
		}
	}
	return factor, -1 / float64(m-1)
}

// leastEntry is the least entry of VV'.
func leastEntry(factor *network.Points) float64 {
	const side = 512
	v, least := view(factor), math.Inf(1)
	products := make([]float64, min(side, v.Rows)*min(side, v.Rows))
	for top := 0; top < v.Rows; top += side {
		for left := top; left < v.Rows; left += side {
			a, b := v.Slice(top, min(v.Rows, top+side), 0, v.Cols), v.Slice(left, min(v.Rows, left+side), 0, v.Cols)
			block := linalg.DenseOf(a.Rows, b.Rows, products)
			linalg.Mul(block, a, b.T())
			least = min(least, floats.Min(block.Data))
		}
	}
	return least
}

// Partition is the objective of a feasible X that follows labels from 0 to K - 1:
// one value between communities, and one within each that makes up its row sums.
// For equal communities these are 0 and 1.
func (c Communities) Partition(labels network.Labels) float64 {
	sizes, n := labels.Sizes(), float64(c.Nodes)
	within, counts := make([]float64, len(sizes)), make([]float64, len(sizes))
	for _, layer := range c.net.Layers {
		for e := range layer.Edges() {
			for _, node := range layer.Edge(e) {
				within[labels[node]] += 2 * layer.Weight(e) * counts[labels[node]]
				counts[labels[node]]++
			}
			for _, node := range layer.Edge(e) {
				counts[labels[node]] = 0
			}
		}
	}
	rowSum, between := n/float64(c.Problem.K), 0.0
	for _, size := range sizes {
		if 0 < size && float64(size) < rowSum {
			between = max(between, (rowSum-float64(size))/(n-float64(size)))
		}
	}
	total := between * (sum(c.rowSums()) - sum(within))
	for label, size := range sizes {
		if size > 1 {
			total += within[label] * (rowSum - 1 - (n-float64(size))*between) / float64(size-1)
		}
	}
	return c.Weight * total
}

// Prove is an upper bound on the optimum from any dual vector. The proof's own
// dual has y moved by as much as its slack needs.
func (c Communities) Prove(ctx context.Context, dual []float64) (*Proof, error) {
	n := c.Nodes
	proof := &Proof{Dual: slices.Clone(dual)}
	y, rest := proof.Dual[:n], proof.Dual[n:]
	var lift, price float64
	switch {
	case c.meanWeight == 0: // With no edges, no margin for rounding is small enough.
		return c.trivial(), nil
	case !(floats.Norm(dual, math.Inf(1)) < 1e30*weightLimit), len(rest)%n != 0 && len(rest) != n*(n-1)/2:
		return c.Prove(ctx, c.trivial().Dual)
	case len(rest) == n*(n-1)/2:
		for i, entry := range rest {
			rest[i] = max(0, entry)
		}
		least, err := c.leastOfSlack(y, rest)
		if err != nil {
			return nil, err
		}
		lift, price, proof.Method = -least, 2*sum(rest), Eigenvalues
	default:
		lift, proof.Method = c.slackWith(y, rest).lift(ctx, nil, 1e-6*max(math.Abs(sum(y)), c.meanWeight)/float64(n))
		price = linalg.Dot(rest, rest) * float64(n)
	}
	floats.AddConst(lift, y)
	price *= (1 + c.rounding()) / float64(c.Problem.K-1)
	proof.Bound = c.uncentre(sum(y)+sumNoise(y)+price) + c.noise()
	return proof, ctx.Err()
}

// leastOfSlack lies just under the least eigenvalue of Diag(y) - C - P across the ones vector.
func (c Communities) leastOfSlack(y, triangle []float64) (float64, error) {
	n, w := c.Nodes, c.Matrix()
	slack := linalg.NewDense[float64](n, n)
	for i := range n {
		slack.Set(i, i, y[i])
		for j := i + 1; j < n; j, triangle = j+1, triangle[1:] {
			slack.Set(i, j, -triangle[0])
			slack.Set(j, i, -triangle[0])
		}
		columns, values := w.Row(i)
		for at, j := range columns {
			slack.Row(i)[j] -= c.Weight * values[at]
		}
	}
	size := floats.Norm(slack.Data, 2)
	linalg.Deflate(slack, c.ones()[0], size)
	var eigen linalg.SymEigen
	if err := eigen.Factorize(slack); err != nil {
		return 0, err
	}
	return eigen.Values[0] - 8*epsilon*float64(n)*size, nil
}

// slackWith is Diag(y) - C + GG', as the slack of a program with GG' taken into its W.
func (c Communities) slackWith(y, columns []float64) slack {
	p := *c.Program
	p.reach, p.negative = slices.Clone(c.Reach()), true
	for g := range slices.Chunk(columns, c.Nodes) {
		p.W = linalg.RankOne(p.W, -1/c.Weight, g)
		total := floats.Norm(g, 1) / math.Abs(c.Weight)
		for i, entry := range g {
			p.reach[i] += math.Abs(entry) * total
		}
	}
	p.matrix, p.envelope = &network.Matrix{}, &envelope{entries: math.MaxInt} // This W is too dense to factorise.
	return p.slackOf(y)
}

// verify is Verify for more than two communities.
func (c Communities) verify(ctx context.Context, s *network.Solution) (Verdict, error) {
	v := Verdict{Violation: max(0, -leastEntry(s.Factor)), Bound: math.Inf(1)}
	centred, mean := widened(s.Factor, 0), centre(s.Factor)
	floats.Scale(1/float64(c.Nodes), mean)
	for i := range c.Nodes {
		row := centred.Row(i)
		v.Violation = max(v.Violation, math.Abs(linalg.Dot(row, row)-1), math.Abs(linalg.Dot(row, mean)-1/float64(c.Problem.K)))
		floats.Sub(row, mean)
	}
	_, v.Objective = c.Settle(centred)
	leeway := 1e-5*max(math.Abs(v.Objective), c.meanWeight) + 2*c.noise()
	v.Feasible, v.BoundFalse = v.Violation <= FeasibleWithin, s.Bound < v.Objective-leeway
	if s.Dual != nil {
		proof, err := c.Prove(ctx, s.Dual)
		if err != nil {
			return Verdict{}, err
		}
		v.Bound, v.Proof = max(proof.Bound, v.Objective), proof.Method
		v.BoundHolds = !v.BoundFalse && !math.IsInf(s.Bound, 1) && proof.Bound <= s.Bound+leeway
	}
	v.Gap = c.Gap(v.Objective, v.Bound)
	return v, nil
}
