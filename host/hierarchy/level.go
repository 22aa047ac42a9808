package hierarchy

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

const (
	// clearOfNoise is how far beyond the noise edge the eigenvalue of a community that can be recovered lies.
	clearOfNoise = 1.25
	// clearGap is the share of an eigenvalue's height above the noise from which a fall to the next marks a level.
	clearGap = 0.15
)

// A division is the state of the chain that split a part, perhaps in more pieces than it has now, and that chain's steps.
type division struct {
	pipeline.State
	steps []manifest.Step
}

// split gives p the communities of its highest level.
//
// Where the steps choose k, their count may be that of another level. Too many
// communities are joined again. Too few is what a gap between large and small
// communities gives, so when more eigenvalues than k clear the noise, the steps
// run again for that many. The second answer stands if it has more communities, and
// their links are all of one level.
//
// The fallback gives that answer if the embedding saw no end of such eigenvalues, or saw
// no split of the whole network, as in one that is small or very sparse. It need only
// find more communities, unless k lay at a clear gap. It also gives the second answer
// for the whole network if fewer than k eigenvalues clear the noise, which may hide more.
func (s *search) split(ctx context.Context, p *part, steps []manifest.Step, start pipeline.State, seed uint64) (first division, err error) {
	first.steps = steps
	if first.State, err = s.runner.Chain(ctx, steps, start, seed); err != nil {
		return first, err
	}
	if p.take(first.Labels); first.Goal.KFixed {
		return first, nil
	}
	values := screeOf(first.Steps)
	// Any power of counts saturates. That gives a negative eigenvalue, which sets strong nodes apart from weak ones.
	if (p.blocks.onlyRanks() || p.level == 0 && len(s.Fallback) > 0 && values.negative < p.count()) && p.evened() != nil {
		p.relabel(make(network.Labels, p.count()))
	}
	found := p.count()
	p.coarsen()
	blind := p.level == 0 && found <= 1
	faint := p.level == 0 && len(values.sizes) > 0 && values.aboveNoise() < found
	second, fallsBack := division{steps: steps}, (values.capped || blind || faint) && len(s.Fallback) > 0
	switch most := values.aboveNoise(); {
	case fallsBack:
		if second.steps = s.Fallback; values.capped {
			values.step.Notes = nil // The embedding's advice to look at more no longer holds.
		}
	case found <= 1 || most <= found || most > p.Nodes:
		return first, nil
	default:
		start.Goal.K, start.Goal.KFixed = most, true
	}
	if second.State, err = s.runner.Chain(ctx, second.steps, start, seed); err != nil {
		return first, err
	}
	finer := *p
	finer.take(second.Labels)
	finer.coarsen()
	if finer.count() > p.count() && (finer.blocks.level() || fallsBack && (blind || values.capped && !values.fallsAfter(found))) {
		p.labels, p.blocks = finer.labels, finer.blocks
		return second, nil
	}
	return first, nil
}

// A scree is the magnitudes of the eigenvalues that a step looked at, and its noise edge.
type scree struct {
	step  *result.Step
	sizes []float64
	edge  float64
	// negative is the place of the first negative eigenvalue, or beyond any.
	negative int
	// capped says that it stopped looking above the edge.
	capped bool
}

// screeOf is that of the last step that records one. It may be empty.
func screeOf(steps []result.Step) scree {
	for i, step := range slices.Backward(steps) {
		sizes := result.As[[]float64](step.Facts["spectrum"])
		if edge, ok := framework.Number(step.Facts["noise_edge"]); ok && sizes != nil {
			negative := math.MaxInt
			for j, value := range sizes {
				if sizes[j] = math.Abs(value); value < 0 {
					negative = min(negative, j)
				}
			}
			return scree{&steps[i], sizes, edge, negative, step.Facts["capped"] == true}
		}
	}
	return scree{negative: math.MaxInt}
}

// aboveNoise counts the eigenvalues that are clear of the noise edge.
func (s scree) aboveNoise() int {
	return floats.Count(func(size float64) bool { return size > clearOfNoise*s.edge }, s.sizes)
}

// fallsAfter reports whether a clear gap follows so many eigenvalues.
func (s scree) fallsAfter(count int) bool {
	return 0 < count && count < len(s.sizes) && s.sizes[count-1]-s.sizes[count] > clearGap*(s.sizes[count-1]-s.edge)
}
