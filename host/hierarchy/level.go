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
// for the whole network if fewer than k eigenvalues clear the noise, which may hide more,
// and for a table, whose entries may be too dependent for a noise edge. There it may find that there is no split.
func (s *search) split(ctx context.Context, p *part, steps []manifest.Step, start pipeline.State, seed uint64) (first division, err error) {
	first.steps = steps
	if first.State, err = s.runner.Chain(ctx, steps, start, seed); err != nil {
		return first, err
	}
	if p.take(first.Labels); first.Goal.KFixed {
		return first, nil
	}
	spectrum := screeOf(first.Steps)
	// Any power of counts saturates. That gives a negative eigenvalue, which sets strong nodes apart from weak ones.
	if (p.blocks.onlyRanks() || p.level == 0 && len(s.Fallback) > 0 && spectrum.negativeAmong(p.count())) && p.evened() != nil {
		p.relabel(make(network.Labels, p.count()))
	}
	found := p.count()
	p.coarsen()
	blind := p.level == 0 && found <= 1
	faint := p.level == 0 && len(spectrum.values) > 0 && spectrum.aboveNoise() < found
	table := found > 1 && p.network.Tabular()
	second, fallsBack := division{steps: steps}, (spectrum.capped || blind || faint || table) && len(s.Fallback) > 0
	switch most := spectrum.aboveNoise(); {
	case fallsBack:
		if second.steps = s.Fallback; spectrum.capped {
			spectrum.step.Notes = nil // The embedding's advice to look at more no longer holds.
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
	gapless := spectrum.capped && !spectrum.fallsAfter(found) || table && !spectrum.dropsAfter(found)
	if table && fallsBack && finer.count() == 1 || finer.count() > p.count() && (finer.blocks.level() || fallsBack && (blind || gapless)) {
		p.labels, p.blocks = finer.labels, finer.blocks
		return second, nil
	}
	return first, nil
}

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

// negativeAmong reports whether any of the first so many eigenvalues is negative.
func (s scree) negativeAmong(count int) bool {
	return slices.ContainsFunc(s.values[:min(count, len(s.values))], func(value float64) bool { return value < 0 })
}

// aboveNoise counts the eigenvalues that are clear of the noise edge.
func (s scree) aboveNoise() int {
	return floats.Count(func(value float64) bool { return math.Abs(value) > clearOfNoise*s.edge }, s.values)
}

// fallsAfter reports whether a clear gap follows so many eigenvalues.
func (s scree) fallsAfter(count int) bool {
	return 0 < count && count < len(s.values) && s.size(count-1)-s.size(count) > clearGap*(s.size(count-1)-s.edge)
}

// dropsAfter reports whether a gap follows so many eigenvalues that would be clear wherever the noise ends.
func (s scree) dropsAfter(count int) bool {
	return s.fallsAfter(count) && s.size(count-1) > levelRatio*s.size(count)
}
