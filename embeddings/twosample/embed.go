package twosample

import (
	"context"
	"math"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

func embed(ctx context.Context, n *network.Network, dim int, halves bool, seed uint64) (*network.Points, error) {
	op := linalg.FromNetwork(n)
	a, at := linalg.Adjacency(n)
	d := linalg.Degrees(op)
	for i := range d {
		d[i] /= float64(max(1, n.Nodes-1))
		if halves {
			d[i] /= 2
		}
	}
	op = linalg.Shift(op, 1, d)
	if halves {
		a, at = linalg.Shift(a, 1, d), linalg.Shift(at, 1, d)
		op = linalg.Product(a, at)
	}
	e, err := linalg.Eigen{Count: dim, End: linalg.LargestMagnitude, Seed: seed, Tolerance: 1e-3}.Solve(ctx, op)
	if err != nil {
		return nil, err
	}
	h := 1
	if halves {
		h = 2
	}
	p := network.NewPoints(n.Nodes, dim*h)
	p.Halves, p.Values = halves, make([]float64, p.Dim)
	for c, v := range e.Values {
		u, w := e.Vectors.Column(c), make([]float64, n.Nodes)
		if halves {
			v = math.Sqrt(v)
			at.Apply(w, u)
			p.Values[dim+c] = v
		}
		p.Values[c] = v
		for i := range u {
			p.Row(i)[c] = u[i] * math.Sqrt(math.Abs(v))
			if halves {
				p.Row(i)[dim+c] = w[i] / math.Sqrt(v)
			}
		}
	}
	return p, nil
}
