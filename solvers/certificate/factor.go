package certificate

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// rowGrain is the number of rows of a factor in one task.
const rowGrain = 2048

// Objective is <C, VV'> for a factor V whose rows have length 1.
func (p *Program) Objective(factor *network.Points) float64 {
	return sum(p.multipliers(factor, p.product(factor)))
}

// Evaluate gives the objective of a feasible factor V, and the dual vector y
// that comes closest to making it stationary: (Diag(y) - C) V = 0, but for a
// multiple of the ones vector in bisection. The sum of y is the objective.
func (p *Program) Evaluate(factor *network.Points) (objective float64, dual []float64) {
	product := p.product(factor)
	dual = p.multipliers(factor, product)
	objective = sum(dual)
	if p.Balanced() {
		// The multiplier of V'1 = 0 leaves the least tangential gradient.
		gradient, diagonal := centre(product), p.Diagonal()
		floats.Scale(p.Weight, gradient)
		for i := range dual {
			linalg.Axpy(gradient, diagonal[i]-dual[i], factor.Row(i))
		}
		multiplier := solveTangent(factor, gradient)
		for i := range dual {
			dual[i] -= linalg.Dot(multiplier, factor.Row(i))
		}
	}
	return objective, dual
}

// multipliers is the diagonal of C V V', given W V.
func (p *Program) multipliers(factor, product *network.Points) []float64 {
	y, diagonal := make([]float64, p.Nodes), p.Diagonal()
	parallel.For(p.Nodes, rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			y[i] = diagonal[i] + p.Weight*linalg.Dot(factor.Row(i), product.Row(i))
		}
	})
	return y
}

// product is W V.
func (p *Program) product(factor *network.Points) *network.Points {
	product := network.NewPoints(p.Nodes, factor.Dim)
	if p.matrix == nil && factor.Dim >= linalg.Lanes {
		p.matrix = linalg.Formed(p.W)
	}
	done := 0
	if p.matrix != nil {
		done = linalg.MulRows(view(product), p.matrix, view(factor))
	}
	column := make([]float64, p.Nodes)
	for k := done; k < factor.Dim; k++ {
		p.W.Apply(column, view(factor).Column(k))
		linalg.Copy(view(product).Slice(0, p.Nodes, k, k+1), linalg.DenseOf(p.Nodes, 1, column))
	}
	return product
}

// Violation says how far a factor is from feasible: the largest error in the
// diagonal of X or, in bisection, the length of the mean row if that is more.
func (p *Program) Violation(factor *network.Points) (violation float64) {
	for i := range factor.Rows {
		violation = max(violation, math.Abs(linalg.Dot(factor.Row(i), factor.Row(i))-1))
	}
	if p.Balanced() {
		violation = max(violation, floats.Norm(centre(factor), 2)/float64(p.Nodes))
	}
	return violation
}

// Repair gives a factor near this one that is feasible to rounding. It has two
// more columns when the rows cannot be balanced in their own dimension.
func (p *Program) Repair(factor *network.Points) *network.Points {
	repaired := widened(factor, 0)
	unitRows(repaired)
	random := p.random("repair")
	for jitter := 1e-4; p.Balanced() && !balance(repaired); jitter = min(1, 30*jitter) {
		repaired = widened(repaired, factor.Dim+2-repaired.Dim)
		for i := range repaired.Rows {
			repaired.Row(i)[factor.Dim] += jitter * random.NormFloat64()
			repaired.Row(i)[factor.Dim+1] += jitter * random.NormFloat64()
		}
		unitRows(repaired)
	}
	return repaired
}

// balance makes unit rows sum to zero by a Moebius map of the sphere, which moves
// them little if they nearly do. It is damped Newton for the conformal barycentre
// (Douady and Earle, 1986), which exists unless half of the rows coincide.
func balance(v *network.Points) bool {
	for range 60 {
		total := centre(v)
		if floats.Norm(total, 2) <= 1e-13*float64(v.Rows) {
			return true
		}
		shift := solveTangent(v, total)
		newton := floats.Norm(shift, 2)
		length := math.Tanh(min(1, math.Log1p(2*newton)/4))
		floats.Scale(length/newton, shift)
		parallel.For(v.Rows, rowGrain, func(lo, hi int) {
			for i := lo; i < hi; i++ {
				row := v.Row(i)
				linalg.Axpy(row, -2*(1-linalg.Dot(row, shift))/(1-length*length), shift)
				normalise(row)
			}
		})
	}
	return false
}

// solveTangent solves (n I - V'V) x = b. The matrix is the sum of the projections
// on the rows' tangent planes, and is lifted a little since collinear rows make it singular.
func solveTangent(v *network.Points, b []float64) []float64 {
	gram := linalg.Gram(view(v), view(v))
	floats.Scale(-1, gram.Data)
	for k := range v.Dim {
		gram.Set(k, k, gram.At(k, k)+float64(v.Rows)*(1+1e-11))
	}
	x := append([]float64(nil), b...)
	if !linalg.Cholesky(gram) {
		floats.Scale(1/float64(v.Rows), x)
		return x
	}
	linalg.SolveCholesky(gram, x)
	return x
}

// unitRows scales each row to length 1. A row of zeros becomes the first axis.
func unitRows(v *network.Points) {
	parallel.For(v.Rows, rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row := v.Row(i)
			if square := linalg.Dot(row, row); !(1e-200 < square && square < 1e200) {
				if largest := floats.Norm(row, math.Inf(1)); largest > 1e-300 {
					floats.Scale(1/largest, row)
				} else {
					row[0] = 1
				}
			}
			normalise(row)
		}
	})
}

// centre is the sum of the rows.
func centre(v *network.Points) []float64 {
	return parallel.Sums(v.Rows, rowGrain/2, v.Dim, func(lo, hi int, total []float64) {
		linalg.AddRows(total, v.Coords[lo*v.Dim:hi*v.Dim])
	})
}

// widened is a copy with so many more columns of zeros.
func widened(v *network.Points, columns int) *network.Points {
	wide := network.NewPoints(v.Rows, v.Dim+columns)
	parallel.For(v.Rows, rowGrain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			copy(wide.Row(i), v.Row(i))
		}
	})
	return wide
}

func view(v *network.Points) linalg.Dense[float64] { return linalg.DenseOf(v.Rows, v.Dim, v.Coords) }
