package linalg

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

// An End says which eigenvalues come first.
type End int

// The ends of a spectrum.
const (
	Largest End = iota
	Smallest
	LargestMagnitude
)

// score is high for the eigenvalues that come first.
func (end End) score(value float64) float64 {
	switch end {
	case Smallest:
		return -value
	case LargestMagnitude:
		// Of a pair that differ only in sign and rounding, the positive comes first.
		return max(value, -value*(1-1e-6))
	}
	return value
}

// order lists the indices of values, from this end.
func (end End) order(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(end.score(values[j]), end.score(values[i])) })
	return order
}

const (
	// denseOrder is the order up to which a dense decomposition is the faster.
	denseOrder = 80
	// singleTolerance is the least residual that single precision reaches safely.
	singleTolerance = 2e-6
)

// Eigen finds the eigenpairs at one end of a symmetric operator's spectrum, by
// block Lanczos with full reorthogonalisation and thick restarts (Wu and Simon,
// 2000; Zhou and Saad, 2008). The block is at least as wide as Count, so a repeated
// eigenvalue is found as often as it occurs. It works on panels as far as single
// precision goes, and on vectors beyond that or when few pairs are wanted.
// Where the steps gain little, it takes them on a polynomial of the operator.
// It holds about 7 blocks. A small operator is decomposed densely.
type Eigen struct {
	// Count is the number of pairs, at least 1. No more than Size are returned.
	Count int
	End   End
	// Tolerance bounds each residual |Ax - λx|, as a share of the norm of A.
	// The default is 1e-5, and the least is 1e-13.
	Tolerance float64
	// Noise, if positive, is the edge of a bulk of eigenvalues whose vectors
	// nobody needs: those under Noise for Largest, over -Noise for Smallest, and
	// between the two for LargestMagnitude. Pairs there are left rough, once
	// enough steps have passed for any eigenvalue outside the bulk to show.
	Noise float64
	// Grow makes Count a limit: the block widens until it holds all the
	// eigenvalues outside the bulk and at least one more. So fewer than Count
	// pairs may be returned.
	Grow bool
	// Start has guesses at the wanted vectors as its columns. It may be empty.
	// Exact eigenvectors that are not the wanted ones can be mistaken for them.
	Start Dense[float64]
	// MaxSteps limits the block products. The default is 4,000.
	MaxSteps int
	// Deadline, unless zero, is when to settle for the pairs as they are.
	Deadline time.Time
	// Seed gives the random part of the first block.
	Seed uint64
}

// Eigenpairs are eigenvalues in order from the wanted end, with their vectors.
type Eigenpairs struct {
	Values []float64
	// Vectors has an orthonormal column for each value, and is stored row after row.
	Vectors Dense[float64]
	// Residuals estimates |Ax - λx| for each pair, down to the working precision.
	Residuals []float64
	// Steps counts the block products.
	Steps int
	// Converged is false when MaxSteps or the deadline came first.
	Converged bool
}

// Solve finds the eigenpairs of op. It fails only when ctx ends or op is not finite.
func (e Eigen) Solve(ctx context.Context, op Operator) (*Eigenpairs, error) {
	e.Count = max(0, min(e.Count, op.Size()))
	e.Tolerance, e.MaxSteps = max(cmp.Or(e.Tolerance, 1e-5), 1e-13), cmp.Or(e.MaxSteps, 4000)
	pairs, err := e.widen(ctx, op)
	if errors.Is(err, errRange) {
		pairs, err = e.rescale(ctx, op)
	}
	if errors.Is(err, errNotFinite) {
		err = network.Refuse("%w, or too large to add up; scale the weights down", err)
	}
	return pairs, err
}

// widen solves for more and more pairs while all of them lie outside the bulk.
func (e Eigen) widen(ctx context.Context, op Operator) (*Eigenpairs, error) {
	steps := 0
	for count := Lanes; ; count = wider(count) {
		stage := e
		if stage.Grow = e.Grow && count < e.Count && op.Size() > denseOrder; stage.Grow {
			stage.Count = count
		}
		pairs, err := stage.solve(ctx, op)
		if err != nil {
			return nil, err
		}
		pairs.Steps += steps
		if !stage.Grow || e.inBulk(pairs.Values[count-1]) {
			return pairs, nil
		}
		e.Start, e.Seed, steps = pairs.Vectors, e.Seed+1, pairs.Steps
	}
}

// wider goes 8, 16, 24, 56, 120, 248: by single panels while most networks have their answer.
func wider(count int) int {
	if count < 3*Lanes {
		return count + Lanes
	}
	return 2*count + Lanes
}

func (e Eigen) inBulk(value float64) bool { return e.Noise > 0 && e.End.score(value) < e.Noise }

// solve picks the method and the precision.
func (e Eigen) solve(ctx context.Context, op Operator) (*Eigenpairs, error) {
	n := op.Size()
	switch {
	case e.Count == 0:
		return &Eigenpairs{Vectors: NewDense[float64](n, 0), Converged: true}, nil
	case n <= max(denseOrder, 8*Lanes*((e.Count+Lanes-1)/Lanes)):
		return e.solveDense(op)
	case e.Count == 1:
		return runLanczos[float64](ctx, e, op)
	case e.Tolerance >= singleTolerance:
		return runLanczos[float32](ctx, e, op)
	}
	rough := e
	rough.Tolerance = singleTolerance
	pairs, err := runLanczos[float32](ctx, rough, op)
	if err != nil || !pairs.Converged || e.Grow && !e.inBulk(pairs.Values[e.Count-1]) {
		return pairs, err
	}
	e.Start, e.MaxSteps = pairs.Vectors, max(1, e.MaxSteps-pairs.Steps)
	fine, err := runLanczos[float64](ctx, e, op)
	if err == nil {
		fine.Steps += pairs.Steps
	}
	return fine, err
}

func (e Eigen) solveDense(op Operator) (*Eigenpairs, error) {
	var dense SymEigen
	if err := dense.Factorize(ToDense(op)); err != nil {
		return nil, err
	}
	wanted := e.End.order(dense.Values)[:e.Count]
	return &Eigenpairs{Values: pick(dense.Values, wanted), Vectors: dense.Vectors(wanted...),
		Residuals: make([]float64, e.Count), Converged: true}, nil
}

// rescale solves for an operator whose products are too large or too small to
// square, by bringing them near 1 in double precision.
func (e Eigen) rescale(ctx context.Context, op Operator) (*Eigenpairs, error) {
	n := op.Size()
	probe, product := make([]float64, n), make([]float64, n)
	randomize(probe, 0, 1, e.Seed)
	op.Apply(product, probe)
	unit := floats.Norm(product, math.Inf(1))
	if unit-unit != 0 || floats.HasNaN(product) {
		return nil, errNotFinite
	}
	if unit < 0x1p-1000 {
		unit = 1
	}
	scaled := Shift(op, 1/unit, nil)
	e.Noise /= unit
	pairs, err := e.widen(ctx, rescaled{wrapper{n, scaled.Apply, func(dst, src []float32) {
		for lane := range Lanes {
			Copy(DenseOf(n, 1, probe), DenseOf(n, Lanes, src).Slice(0, n, lane, lane+1))
			scaled.Apply(product, probe)
			Copy(DenseOf(n, Lanes, dst).Slice(0, n, lane, lane+1), DenseOf(n, 1, product))
		}
	}}})
	if err == nil {
		floats.Scale(unit, pairs.Values)
		floats.Scale(unit, pairs.Residuals)
	}
	return pairs, err
}

// rescaled marks an operator whose range needs no second check.
type rescaled struct{ Operator }

func pick(values []float64, indices []int) []float64 {
	picked := make([]float64, len(indices))
	for i, index := range indices {
		picked[i] = values[index]
	}
	return picked
}
