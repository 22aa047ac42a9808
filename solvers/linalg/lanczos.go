package linalg

import (
	"context"
	"errors"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/parallel"
)

// errRange says that an operator's products are too large or too small to square.
var errRange = errors.New("products out of range")

// lanczos keeps A V = V H + Q B, where V is the first done slabs of the basis,
// Q the block after them, and B is zero but for its last columns, coupling.
type lanczos[T Float] struct {
	Eigen
	basis[T]
	op Operator
	// A block has width slabs. V grows to limit slabs, and a restart keeps keep.
	width, limit, keep int
	done               int
	// recent is the first slab to which the product of Q is coupled.
	recent      int
	h, coupling Dense[float64]
	ritz        SymEigen
	// norm is the largest Ritz value so far in magnitude, and worst the least score.
	norm, worst float64
	// excess is the logarithm of the largest residual over its limit, at step lastLook.
	excess             float64
	lastLook, nextLook int
	// products counts the block products.
	products int
	stage[T]
}

func runLanczos[T Float](ctx context.Context, e Eigen, op Operator) (*Eigenpairs, error) {
	l := newLanczos[T](e, op)
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := l.expand(); err != nil {
			return nil, err
		}
		size, full := l.done*l.lanes, l.done+l.width > l.limit
		last := l.products >= e.MaxSteps || !e.Deadline.IsZero() && time.Now().After(e.Deadline)
		// On a small operator, a step costs less than a look at the Ritz values.
		if !full && !last && l.filter == nil && l.products < l.nextLook && l.rows*l.width < 64*size*size {
			continue
		}
		if err := l.ritz.Factorize(l.h.Slice(0, size, 0, size)); err != nil {
			return nil, err
		}
		order := l.end().order(l.ritz.Values)
		if full {
			order = order[:l.keep*l.lanes]
		} else {
			order = order[:l.width*l.lanes]
		}
		y := l.ritz.Vectors(order...)
		wanted := y.Slice(0, size, 0, e.Count)
		pairs := &Eigenpairs{Values: pick(l.ritz.Values, order[:e.Count]), Residuals: l.residuals(wanted), Steps: l.products}
		if l.filter == nil {
			if pairs.Converged = l.settled(pairs); pairs.Converged || last {
				pairs.Vectors = l.export(wanted)
				return pairs, nil
			}
			l.planLook(pairs)
		}
		if l.changeStage(pairs, full, last) {
			l.startAgain(y.Slice(0, size, 0, l.width*l.lanes))
			l.keepOutliers()
		} else if full {
			l.restart(y, pick(l.ritz.Values, order))
		}
	}
}

func newLanczos[T Float](e Eigen, op Operator) *lanczos[T] {
	l := &lanczos[T]{Eigen: e, op: op, basis: newBasis[T](op.Size(), e.Seed), worst: math.Inf(1)}
	l.width, l.slack = parallel.Chunks(e.Count, l.lanes), min(1e-5, e.Tolerance/20)
	columns := l.width * l.lanes
	blocks := max(5, min(20, 96/columns))
	if l.rows > 1<<17 { // Long columns make a deep basis cost more than the steps it saves.
		blocks = max(5, min(12, 48/columns))
	}
	blocks = min(blocks, l.rows/columns-2)
	l.limit, l.keep = blocks*l.width, (blocks+1)/3*l.width
	l.h = NewDense[float64](l.limit*l.lanes, l.limit*l.lanes)
	l.reserve(l.width)
	for j := range columns {
		if j < e.Start.Cols {
			guess := e.Start.Slice(0, l.rows, j, j+1)
			Copy(l.column(j), guess)
		} else {
			l.randomizeColumn(j)
		}
	}
	l.orthonormalize(0, 0, l.width)
	return l
}

// expand moves Q into V, and makes the next Q from its product.
func (l *lanczos[T]) expand() error {
	next := l.done + l.width
	l.reserve(next + l.width)
	for i := range l.width {
		if l.filter == nil {
			apply(l.op, l.slabs[next+i], l.slabs[l.done+i])
		} else {
			l.filter.apply(l.feed(), &l.terms, l.slabs[next+i], l.slabs[l.done+i])
		}
	}
	if l.products++; l.filter != nil {
		l.products += l.filter.degree - 1
	}
	if _, checked := l.op.(rescaled); l.products == 1 && !checked && !inRange(l.slabs[next:next+l.width]) {
		return errRange
	}
	along, coupling := l.orthonormalize(l.recent, next, l.width)
	Copy(l.h.Slice(0, next*l.lanes, l.done*l.lanes, next*l.lanes), along)
	l.coupling, l.recent, l.done = coupling, l.done, next
	return nil
}

// inRange reports whether sums of squares of the slabs' entries, and of their
// rounding errors, are safe in single precision.
func inRange[T Float](slabs [][]T) bool {
	var squares float64
	for _, slab := range slabs {
		squares += parallel.Sum(len(slab), streamGrain, func(lo, hi int) (sum float64) {
			for _, v := range slab[lo:hi] {
				sum += float64(v) * float64(v)
			}
			return sum
		})
	}
	return 1e-12 < squares && squares < 1e24
}

// residuals is |B y| for each column of y.
func (l *lanczos[T]) residuals(y Dense[float64]) []float64 {
	by := NewDense[float64](y.Cols, l.coupling.Rows)
	Mul(by, y.Slice(y.Rows-l.coupling.Cols, y.Rows, 0, y.Cols).T(), l.coupling.T())
	norms := make([]float64, y.Cols)
	for j := range norms {
		norms[j] = floats.Norm(by.Row(j), 2)
	}
	return norms
}

// settled reports whether more steps would tell the caller nothing that it needs.
func (l *lanczos[T]) settled(pairs *Eigenpairs) bool {
	least, most := l.ritz.Values[0], l.ritz.Values[len(l.ritz.Values)-1]
	l.norm = max(l.norm, -least, most)
	l.worst = min(l.worst, l.End.score(least), l.End.score(most))
	if l.Grow && !l.inBulk(pairs.Values[l.Count-1]) {
		return true // Ritz values only move outwards, so the block is too narrow.
	}
	for i, value := range pairs.Values {
		if pairs.Residuals[i] > l.Tolerance*l.norm {
			return l.inBulk(value) && l.nothingHidden(l.End.score(value), pairs.Steps)
		}
	}
	return true
}

// nothingHidden reports whether an eigenvalue outside the bulk would by now have
// displaced the first rough Ritz value, whose score is edge. Its share of a random
// start is about 1/sqrt(n), and grows as a Chebyshev polynomial on the rest of the
// spectrum. One within 3% of the rest is not told apart from it.
func (l *lanczos[T]) nothingHidden(edge float64, steps int) bool {
	radius := (edge - l.worst) / 2
	if l.End == LargestMagnitude {
		radius = edge
	}
	growth := math.Acosh(1 + max(0.03, (l.Noise-edge)/radius))
	return steps >= 5 && float64(steps-1)*growth >= math.Log(4*math.Sqrt(float64(l.rows)))
}

// planLook guesses when the residuals will be small enough, if they fall somewhat faster than they have.
func (l *lanczos[T]) planLook(pairs *Eigenpairs) {
	excess, wait := math.Log(floats.Max(pairs.Residuals)/(l.Tolerance*l.norm)), 3.0
	if rate := (l.excess - excess) / float64(pairs.Steps-l.lastLook); l.lastLook > 0 && rate > 0 {
		wait = min(5, excess/(1.3*rate))
	}
	l.excess, l.lastLook, l.nextLook = excess, pairs.Steps, pairs.Steps+int(math.Ceil(wait))
}

// restart shrinks V to the Ritz vectors V y, which have these values.
func (l *lanczos[T]) restart(y Dense[float64], values []float64) {
	l.sweep(l.slabs[:l.keep], l.slabs[:l.done], y, nil)
	for i := range l.width {
		l.slabs[l.keep+i], l.slabs[l.done+i] = l.slabs[l.done+i], l.slabs[l.keep+i]
	}
	clear(l.h.Data)
	for i, value := range values {
		l.h.Set(i, i, value)
	}
	l.done, l.recent = l.keep, 0
}

// startAgain makes the Ritz vectors V y the first block, since the operator has changed.
func (l *lanczos[T]) startAgain(y Dense[float64]) {
	l.sweep(l.slabs[:l.width], l.slabs[:l.done], y, nil)
	l.orthonormalize(0, 0, l.width)
	clear(l.h.Data)
	l.done, l.recent, l.lastLook, l.nextLook = 0, 0, 0, 0
}

// export is V y in double precision. It spoils the basis.
func (l *lanczos[T]) export(y Dense[float64]) Dense[float64] {
	padded := NewDense[float64](y.Rows, l.width*l.lanes)
	pack(padded, y)
	l.sweep(l.slabs[:l.width], l.slabs[:l.done], padded, nil)
	l.slabs = append([][]T(nil), l.slabs[:l.width]...) // The rest may be collected to make room.
	vectors := NewDense[float64](l.rows, y.Cols)
	parallel.For(l.rows, chunkRows*4, func(lo, hi int) {
		for i, slab := range l.slabs {
			left, right := i*l.lanes, min(y.Cols, (i+1)*l.lanes)
			Copy(vectors.Slice(lo, hi, left, right), DenseOf(l.rows, l.lanes, slab).Slice(lo, hi, 0, right-left))
		}
	})
	return vectors
}
