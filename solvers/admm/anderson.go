package admm

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/coterie/coterie/solvers/linalg"
)

const (
	relaxation = 1.7
	// memory is the number of steps that are mixed.
	memory = 10
)

// anderson speeds up the iteration s += relaxation * r(s), by going to the mixture of
// the last few steps whose residuals best cancel (Anderson, 1965; Walker and Ni, 2011).
type anderson struct {
	// plain is where each of the last steps would have led, and residuals its r, in a ring of count.
	plain, residuals [][]float64
	count            int
	gram             [memory][memory]float64
	// mixed says that the state is a mixture, which must prove itself.
	mixed bool
}

func (a *anderson) forget() { a.count, a.mixed = 0, false }

// advance moves the state on, given its residual.
func (a *anderson) advance(state, residual []float64) {
	last, slot := (a.count+memory-1)%memory, a.count%memory
	if a.mixed && !(linalg.Dot(residual, residual) <= 1.5*a.gram[last][last]) {
		copy(state, a.plain[last])
		a.forget()
		return
	}
	if slot == len(a.plain) {
		a.plain, a.residuals = append(a.plain, make([]float64, len(state))), append(a.residuals, make([]float64, len(state)))
	}
	linalg.Axpy(state, relaxation, residual)
	copy(a.plain[slot], state)
	copy(a.residuals[slot], residual)
	a.count++
	held := min(a.count, memory)
	for j := range held {
		a.gram[slot][j] = linalg.Dot(residual, a.residuals[j])
		a.gram[j][slot] = a.gram[slot][j]
	}
	shares := a.shares(held, a.gram[slot][slot])
	if a.mixed = held > 1 && shares != nil; a.mixed {
		clear(state)
		for j, share := range shares {
			linalg.Axpy(state, share, a.plain[j])
		}
	}
}

// shares sum to 1 and give the shortest mixture of the residuals. It is nil if they are too alike to say.
func (a *anderson) shares(held int, latest float64) []float64 {
	gram := mat.NewSymDense(held, nil)
	for i := range held {
		for j := i; j < held; j++ {
			gram.SetSym(i, j, a.gram[i][j]/latest)
		}
		gram.SetSym(i, i, gram.At(i, i)*(1+1e-7))
	}
	var factor mat.Cholesky
	shares := linalg.Constant(held, 1)
	if vector := mat.NewVecDense(held, shares); !(latest > 0) || !factor.Factorize(gram) || factor.SolveVecTo(vector, vector) != nil {
		return nil
	}
	floats.Scale(1/floats.Sum(shares), shares)
	if size := floats.Norm(shares, 1); math.IsNaN(size) || size > 1e4 {
		return nil
	}
	return shares
}
