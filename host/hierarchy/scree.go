package hierarchy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/result"
)

const (
	// clearOfNoise is how far beyond the noise edge the eigenvalue of a community that can be recovered lies.
	clearOfNoise = 1.25
	// clearGap is the share of an eigenvalue's height above the noise from which a fall to the next marks a level.
	clearGap = 0.15
	// The eigenvalues on the two sides of a wide gap have at least this ratio, and no noise makes the next one.
	wideGap, hugeGap = 1.5, 4
)

// A scree is the eigenvalues that a step looked at, by falling magnitude, and its noise edge.
type scree struct {
	step   *result.Step
	values []float64
	edge   float64
	// capped says that it stopped looking above the edge.
	capped bool
}

// screeOf is that of the last step that records one. It may be empty.
func screeOf(steps []result.Step) scree {
	for i, step := range slices.Backward(steps) {
		values := result.As[[]float64](step.Facts["spectrum"])
		if edge, ok := framework.Number(step.Facts["noise_edge"]); ok && values != nil {
			return scree{&steps[i], values, edge, step.Facts["capped"] == true}
		}
	}
	return scree{}
}

func (s scree) size(place int) float64 { return math.Abs(s.values[place]) }

// negatives counts those among the first so many eigenvalues.
func (s scree) negatives(count int) int {
	return floats.Count(func(value float64) bool { return value < 0 }, s.values[:min(count, len(s.values))])
}

// above counts the eigenvalues beyond so many times the noise edge.
func (s scree) above(times float64) int {
	return floats.Count(func(value float64) bool { return math.Abs(value) > times*s.edge }, s.values)
}

// fallsAfter reports whether a clear gap follows so many eigenvalues.
func (s scree) fallsAfter(count int) bool {
	return 0 < count && count < len(s.values) && s.size(count-1)-s.size(count) > clearGap*(s.size(count-1)-s.edge)
}

// dropsAfter reports whether so many eigenvalues end at a gap, and are so many times the next. Such a gap is clear wherever the noise ends.
func (s scree) dropsAfter(count int, times float64) bool {
	return s.fallsAfter(count) && s.size(count-1) > times*s.size(count)
}
