package admm

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/certificate"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// settleSteps is the least number of iterations between changes of rho.
	settleSteps = 20
	// band is the ratio of the residuals within which rho stays.
	band = 2.0
)

// A splitting is ADMM in its Douglas-Rachford form, on one matrix S = Z + U:
//
//	Z = entries(S),  X = cone(2Z - S + C / rho),  S += X - Z.
//
// The multipliers of the entries' constraints are rho U. It works on D X D, where
// D evens out the degrees. Symmetric matrices are packed: the upper triangle, row after row.
type splitting struct {
	n int
	// scale is the diagonal of D.
	scale []float64
	// floor is the least entry of X, or -Inf.
	floor       float64
	rho         float64
	cost, state []float64
	// residual is X - Z, and primal and dual the squares of its parts on and off the entries that are held.
	residual     []float64
	primal, dual float64
	// imbalance adds up the logarithms of primal over dual since rho was last looked at.
	imbalance       float64
	steps, lastLook int

	// offset is the diagonal of C, which changes only the multipliers.
	offset   []float64
	work     linalg.Dense[float64]
	cone     cone
	anderson anderson
}

func newSplitting(p certificate.Communities, tolerance float64, seed uint64) *splitting {
	n, size := p.Nodes, p.Nodes*(p.Nodes+1)/2
	s := &splitting{
		n: n, scale: evenScale(p.Reach()), floor: math.Inf(-1), offset: p.Diagonal(), work: linalg.NewDense[float64](n, n),
		cost: make([]float64, size), state: make([]float64, size), residual: make([]float64, size),
		cone: cone{exact: tolerance < 1e-6, seed: seed},
	}
	if p.Problem.K > 2 {
		s.floor = p.Floor()
	}
	if p.Balanced() {
		s.cone.null = linalg.Constant(n, 1)
		floats.Div(s.cone.null, s.scale)
		floats.Scale(1/floats.Norm(s.cone.null, 2), s.cone.null)
	}
	for i := range n {
		columns, values := p.Matrix().Row(i)
		for at, j := range columns {
			if int(j) > i {
				s.row(s.cost, i)[int(j)-i] = p.Weight * values[at] / (s.scale[i] * s.scale[j])
			}
		}
	}
	// X has a norm of about N, and the slack about that of C.
	if s.rho = floats.Norm(s.cost, 2) / float64(n); s.rho == 0 {
		s.rho = 1
	}
	// Multipliers that start high keep the first projections of low rank.
	for i, d := range s.scale {
		s.row(s.state, i)[0] = d*d + 2*math.Sqrt(float64(n))
	}
	return s
}

// evenScale is the fourth root of each degree's share of the mean. The diagonals
// of the scaled X and of its slack then both go as the square root.
func evenScale(degrees []float64) []float64 {
	scale, mean := linalg.Constant(len(degrees), 1), floats.Sum(degrees)/float64(len(degrees))
	for i := 0; mean > 0 && i < len(scale); i++ {
		scale[i] = math.Pow(0.1+0.9*degrees[i]/mean, 0.25)
	}
	return scale
}

// row is row i of a packed matrix, from the diagonal on.
func (s *splitting) row(packed []float64, i int) []float64 { return packed[i*s.n-i*(i-1)/2:][:s.n-i] }

// step finds Z, X and the residual of the current state.
func (s *splitting) step(ctx context.Context) error {
	for i, d := range s.scale {
		state, out, z := s.row(s.state, i), s.work.Row(i)[i:], s.row(s.residual, i)
		copy(z, state)
		if least := s.floor * d; !math.IsInf(least, -1) {
			for j, e := range s.scale[i:] {
				z[j] = max(z[j], least*e)
			}
		}
		z[0] = d * d
		floats.ScaleTo(out, 2, z)
		linalg.Axpy(out, -1, state)
		linalg.Axpy(out, 1/s.rho, s.row(s.cost, i))
	}
	if err := s.cone.project(ctx, s.work); err != nil {
		return err
	}
	s.primal, s.dual = 0, 0
	for i := range s.n {
		state, x, r := s.row(s.state, i), s.work.Row(i)[i:], s.row(s.residual, i)
		if !math.IsInf(s.floor, -1) {
			for j := 1; j < len(r); j++ {
				if r[j] != state[j] {
					s.primal += 2 * (x[j] - r[j]) * (x[j] - r[j])
				}
			}
		}
		floats.SubTo(r, x, r)
		s.primal += r[0] * r[0]
		s.dual += 2*linalg.Dot(r, r) - r[0]*r[0]
	}
	s.dual -= s.primal
	return ctx.Err()
}

// advance moves the state on. Now and then it changes rho, so that the two residuals stay alike.
func (s *splitting) advance() {
	s.steps++
	s.imbalance += math.Log((s.primal + 1e-30) / (max(0, s.dual) + 1e-30))
	if s.steps-s.lastLook >= max(settleSteps, s.steps/8) {
		change := math.Exp(s.imbalance / float64(2*(s.steps-s.lastLook)))
		s.imbalance, s.lastLook = 0, s.steps
		if change > band || change < 1/band {
			s.rescale(min(4, max(0.25, change)))
			return
		}
	}
	s.anderson.advance(s.state, s.residual)
}

// rescale multiplies rho by change, and keeps the multipliers as they are.
func (s *splitting) rescale(change float64) {
	for i, d := range s.scale {
		state := s.row(s.state, i)
		for j, e := range s.scale[i:] {
			z := max(state[j], s.floor*d*e)
			if j == 0 {
				z = d * d
			}
			state[j] = z + (state[j]-z)/change
		}
	}
	s.rho *= change
	s.anderson.forget()
}

// factor is V, where VV' is X without its scaling, and the first column the longest.
func (s *splitting) factor() *network.Points {
	v := s.cone.factor
	factor := network.NewPoints(s.n, max(1, v.Cols))
	for i, d := range s.scale {
		floats.ScaleTo(factor.Row(i)[:v.Cols], 1/d, v.Row(i))
	}
	return factor
}

// multipliers is the dual vector, as package certificate lays it out.
func (s *splitting) multipliers() []float64 {
	dual := slices.Clone(s.offset)
	for i, d := range s.scale {
		state := s.row(s.state, i)
		dual[i] += s.rho * (state[0] - d*d) * d * d
		for j := 1; !math.IsInf(s.floor, -1) && j < len(state); j++ {
			both := d * s.scale[i+j]
			dual = append(dual, s.rho*max(0, s.floor*both-state[j])*both)
		}
	}
	return dual
}
