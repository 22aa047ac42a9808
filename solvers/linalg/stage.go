package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A stage is a stretch of Lanczos steps on the operator itself, or on one filter of
// it. Only the first kind judges the pairs, so a poor filter costs nothing but time.
type stage struct {
	filter *filter
	terms  scratch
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
		met := true
		for i, value := range pairs.Values {
			met = met && pairs.Residuals[i] <= l.Tolerance*math.Abs(value)
		}
		if !met && !last && (l.products-l.began < stageSteps*l.filter.degree || l.filter.degree == mostDegree) {
			return false
		}
		if l.unfinished = l.filter.degree; met {
			l.unfinished = 0
		}
		l.filter, l.began, l.marked = nil, l.products, 0
		return true
	}
	degree := 3 * l.unfinished
	if degree == 0 && full {
		degree = l.degreeByPace(pairs)
	}
	lastValue := pairs.Values[l.Count-1]
	if l.unfinished = 0; degree == 0 || l.inBulk(lastValue) || l.MaxSteps-l.products < 4*worthFiltering {
		return false
	}
	l.filter, l.began = newFilter(l.End, l.End.score(pairs.Values[0]), l.End.score(lastValue), l.worst, degree), l.products
	return l.filter != nil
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
