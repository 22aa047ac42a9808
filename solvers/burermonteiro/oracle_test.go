package burermonteiro_test

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/coterie/coterie/framework/network"
)

// costMatrix is C, straight from its definition.
func costMatrix(net *network.Network, problem network.Problem) *mat.Dense {
	c := mat.NewDense(net.Nodes, net.Nodes, nil)
	for _, layer := range net.Layers {
		for e := range layer.Edges() {
			for _, from := range layer.Edge(e) {
				for _, to := range layer.Edge(e) {
					switch i, j, w := int(from), int(to), layer.Weight(e); {
					case i == j:
					case problem.Kind == network.MaxCut:
						c.Set(i, j, c.At(i, j)-w/4)
						c.Set(i, i, c.At(i, i)+w/4)
					default:
						c.Set(i, j, c.At(i, j)+float64(problem.Sign)*w/2)
					}
				}
			}
		}
	}
	return c
}

// optimum brackets the optimum by a barrier method on the dual: it minimises
// sum(y) - mu log det Q'(Diag(y) - C)Q for falling mu, where Q spans the feasible directions.
func optimum(c *mat.Dense, balanced bool) (lo, hi float64) {
	n, _ := c.Dims()
	scale := mat.Norm(c, 1)
	if scale == 0 || balanced && n == 2 {
		value := mat.Trace(c) - c.At(0, n-1) - c.At(n-1, 0)
		return value, value
	}
	order := n
	if balanced {
		order--
	}
	q := mat.NewDense(n, order, nil)
	for k := range order {
		if q.Set(k, k, 1); balanced {
			q.Set(n-1, k, -1)
		}
	}
	y, mu := make([]float64, n), scale
	floats.AddConst(2*scale, y)
	for ; mu > 1e-8*scale; mu /= 8 {
		for decrement := 1.0; decrement > 1e-3; {
			decrement = newtonStep(c, q, y, mu)
		}
		hi = floats.Sum(y)
		lo = hi - 1.01*float64(n)*mu
	}
	return lo, hi
}

func newtonStep(c, q *mat.Dense, y []float64, mu float64) (decrement float64) {
	n := len(y)
	var slack, reduced, inverse, g, hessian mat.Dense
	slack.Sub(mat.NewDiagDense(n, y), c)
	reduced.Product(q.T(), &slack, q)
	_ = inverse.Inverse(&reduced) // The only error is a warning about the condition number.
	g.Product(q, &inverse, q.T())
	hessian.MulElem(&g, &g)
	gradient := mat.NewVecDense(n, nil)
	for i := range n {
		gradient.SetVec(i, 1/mu-g.At(i, i))
		hessian.Set(i, i, hessian.At(i, i)*(1+1e-13))
	}
	var step mat.VecDense
	_ = step.SolveVec(&hessian, gradient) // Likewise.
	decrement = math.Sqrt(math.Abs(mat.Dot(&step, gradient)))
	floats.AddScaled(y, -1/(1+decrement), step.RawVector().Data)
	return decrement
}

// bestRival is the greatest objective of any feasible signs but these and their negation.
func bestRival(c *mat.Dense, signs []float64, balanced bool) float64 {
	n, best := len(signs), math.Inf(-1)
	x := mat.NewVecDense(n, nil)
	for mask := range uint(1) << (n - 1) {
		if balanced && 2*bits.OnesCount(mask) != n {
			continue
		}
		for i := range n {
			x.SetVec(i, float64(mask>>i&1)*2-1)
		}
		if math.Abs(floats.Dot(x.RawVector().Data, signs)) != float64(n) {
			best = max(best, mat.Inner(x, c, x))
		}
	}
	return best
}
