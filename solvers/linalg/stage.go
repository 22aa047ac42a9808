package linalg

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/parallel"
)

// A stage is a stretch of Lanczos steps on the operator itself, or on one filter of
// it. Only the first kind judges the pairs, so a poor filter costs nothing but time.
type stage[T Float] struct {
	filter     *filter
	terms, fed scratch
	// The filter sees the converged outliers lowered by these amounts. Their vectors are the first columns of the slabs.
	lowering []float64
	outliers [][]T
	// began is the count of products at the start, and marked that at the last restart, when the excess was mark.
	began, marked int
	mark          float64
	// unfinished is the degree of the last filter if it ran out of steps, and else 0.
	unfinished int
}

const (
	// worthFiltering is the steps still to go from which a filter pays for the basis that it throws away.
	worthFiltering = 30
	// emerging is the steps in which an outlier may still be rising out of a random start, so that the pace says nothing.
	emerging = 18
	// stageSteps is how long a filter serves before the Ritz values are used to make a better one.
	stageSteps = 24
	// From wideBlock slabs, keeping a block orthogonal costs many times its product, so a filter pays from the start.
	wideBlock = 6
)

// end is where the wanted values lie in this stage.
func (l *lanczos[T]) end() End {
	if l.filter != nil && l.End == Smallest {
		return Largest
	}
	return l.End
}

// changeStage takes up a filter or drops one, and reports whether it did.
func (l *lanczos[T]) changeStage(pairs *Eigenpairs, full, last bool) bool {
	if l.filter != nil {
		// What the filter leaves of a residual lies within its radius, which outliers may far exceed.
		met, tolerance := true, l.Tolerance*max(1, l.norm/math.Abs(l.filter.radius)/2)
		for i, value := range pairs.Values {
			met = met && pairs.Residuals[i] <= tolerance*math.Abs(value)
		}
		if !met && !last && (l.products-l.began < stageSteps*l.filter.degree || l.filter.degree == mostDegree) {
			return false
		}
		if l.unfinished = l.filter.degree; met {
			l.unfinished = 0
		}
		l.filter, l.lowering, l.began, l.marked = nil, nil, l.products, 0
		return true
	}
	degree := 3 * l.unfinished
	if degree == 0 && l.width >= wideBlock && l.products-l.began >= 4 && floats.Max(pairs.Residuals) > 30*l.Tolerance*l.norm {
		degree = 13
	} else if degree == 0 && full {
		degree = l.degreeByPace(pairs)
	}
	lastValue := pairs.Values[l.Count-1]
	if l.unfinished = 0; degree == 0 || l.inBulk(lastValue) || l.MaxSteps-l.products < 4*worthFiltering {
		return false
	}
	l.chooseFilter(pairs, degree)
	l.began = l.products
	return l.filter != nil
}

// chooseFilter sets a filter, if any helps. A few eigenvalues far beyond the rest would keep its degree
// low, so once they have converged they are lowered, at the cost of two passes for each product.
func (l *lanczos[T]) chooseFilter(pairs *Eigenpairs, degree int) {
	from := func(first int) *filter {
		return newFilter(l.End, l.End.score(pairs.Values[first]), l.End.score(pairs.Values[l.Count-1]), l.worst, degree)
	}
	if l.filter = from(0); l.filter != nil && l.filter.degree > leastDegree {
		return
	}
	for next := 1; next < l.Count && pairs.Residuals[next-1] < l.Tolerance*l.norm/10; next++ {
		if f := from(next); f != nil && (l.filter == nil || f.degree > l.filter.degree) {
			l.filter, l.lowering = f, slices.Clone(pairs.Values[:next])
		}
	}
	for i, value := range l.lowering {
		l.lowering[i] = l.filter.excess(value)
	}
}

// keepOutliers copies them from the first block of a stage.
func (l *lanczos[T]) keepOutliers() {
	for i, slab := range l.slabs[:parallel.Chunks(len(l.lowering), l.lanes)] {
		if i == len(l.outliers) {
			l.outliers = append(l.outliers, parallel.Make[T](len(slab)))
		}
		copy(l.outliers[i], slab)
	}
}

// feed gives the products that the filter takes.
func (l *lanczos[T]) feed() feed[T] {
	if f, ok := l.op.(*formed); ok && len(l.lowering) == 0 && (l.lanes == 1 || f.stripes() == nil) {
		return f.feedRuns[T](&l.fed)
	}
	return feedWhole(l.applyLowered, &l.fed)
}

// applyLowered is the product with A - U Diag(lowering) U', where U is the outliers.
func (l *lanczos[T]) applyLowered(dst, src []T) {
	if apply(l.op, dst, src); len(l.lowering) == 0 {
		return
	}
	u := slices.Clip(l.outliers[:parallel.Chunks(len(l.lowering), l.lanes)])
	along := l.sweep([][]T{src}, nil, Dense[float64]{}, u)
	for i, amount := range l.lowering {
		floats.Scale(amount, along.Row(i))
	}
	clear(along.Data[len(l.lowering)*l.lanes:])
	l.sweep([][]T{dst}, append(u, dst), removal(along, identity(l.lanes)), nil)
}

// degreeByPace is the degree that suits the steps still to go, at the pace since the last restart. It is 0 if they are few.
func (l *lanczos[T]) degreeByPace(pairs *Eigenpairs) int {
	excess := math.Log(floats.Max(pairs.Residuals) / (l.Tolerance * l.norm))
	pace, known := (l.mark-excess)/float64(l.products-l.marked), l.marked > 0 && l.products-l.began >= emerging
	if l.mark, l.marked = excess, l.products; !known || excess < worthFiltering*pace {
		return 0
	}
	return int(min(21, excess/max(pace, 1e-3)/6))
}
