package hierarchy

import (
	"context"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
)

// cheapIncidences is the size up to which the fallback takes about a tenth of a second.
const cheapIncidences = 1 << 18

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
// the first is no level above them. Where there are doubts, the fallback gives that answer.
func (s *search) split(ctx context.Context, p *part, steps []manifest.Step, start pipeline.State, seed uint64) (first division, err error) {
	first.steps = steps
	if first.State, err = s.runner.Chain(ctx, steps, start, seed); err != nil {
		return first, err
	}
	spectrum := screeOf(first.Steps)
	if p.take(first.Labels); first.Goal.KFixed {
		if p.level > 0 || len(s.Fallback) == 0 || spectrum.above(clearOfNoise) >= min(first.Goal.K, len(spectrum.values)) {
			return first, nil
		}
		// Vectors from the noise mark debris, such as leaves, sooner than communities.
		first.steps = s.Fallback
		first.State, err = s.runner.Chain(ctx, s.Fallback, start, seed)
		if err == nil {
			p.take(first.Labels)
		}
		return first, err
	}
	// Any power of counts saturates. That gives a negative eigenvalue, which sets strong nodes apart from weak ones.
	if (p.blocks.onlyRanks() || p.level == 0 && len(s.Fallback) > 0 && spectrum.negatives(p.count()) > 0) && p.evened() != nil {
		p.relabel(make(network.Labels, p.count()))
	}
	found, second, doubt := p.count(), division{steps: steps}, s.doubtsOf(p, spectrum)
	p.coarsen()
	switch most := spectrum.above(clearOfNoise); {
	case doubt != doubts{}:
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
	if doubt.spurious && finer.count() == 1 || finer.count() > p.count() && (doubt.arbitrary || !p.isLevelAbove(&finer)) {
		p.labels, p.blocks = finer.labels, finer.blocks
		return second, nil
	}
	if doubt.incomplete && p.count() > 1 && finer.count() == p.count() && p.prefer(finer.labels) {
		return second, nil
	}
	return first, nil
}

// doubts are the reasons to ask the fallback about a split.
type doubts struct {
	// incomplete says that the embedding may not have seen all of the communities.
	incomplete bool
	// arbitrary says that no clear gap marks their count, so that any answer with more is better.
	arbitrary bool
	// spurious says that noise may have made all of them.
	spurious bool
}

func (s *search) doubtsOf(p *part, spectrum scree) doubts {
	if len(s.Fallback) == 0 {
		return doubts{}
	}
	found := p.count()
	// A small or very sparse network shows no split, and the entries of a table are too dependent for a noise edge.
	blind, table := p.level == 0 && found <= 1, found > 1 && p.network.Tabular()
	faint := p.level == 0 && len(spectrum.values) > 0 && spectrum.above(clearOfNoise) < found
	// Without a wide gap the count may stop short. That is worth a look if more eigenvalues pass the edge, or a look is cheap.
	short := p.level == 0 && len(spectrum.values) > 0 && !spectrum.dropsAfter(found) && (spectrum.above(1) > found || p.network.Incidences() < cheapIncidences)
	return doubts{
		incomplete: spectrum.capped || faint || short,
		arbitrary:  blind || spectrum.capped && !spectrum.fallsAfter(found) || table && !spectrum.dropsAfter(found),
		// Hubs seem to avoid each other, since they share an edge only once.
		spurious: table || found > 1 && (faint || spectrum.negatives(found) == found-1),
	}
}
