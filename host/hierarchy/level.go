package hierarchy

import (
	"context"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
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
// the first is no level above them. Where there are doubts, the fallback gives that answer.
func (s *search) split(ctx context.Context, p *part, steps []manifest.Step, start pipeline.State, seed uint64) (first division, err error) {
	first.steps = steps
	if first.State, err = s.runner.Chain(ctx, steps, start, seed); err != nil {
		return first, err
	}
	if p.take(first.Labels); first.Goal.KFixed {
		return s.keepCount(ctx, p, first, start, seed)
	}
	spectrum := screeOf(first.Steps)
	// Any power of counts saturates. That gives a negative eigenvalue, which sets strong nodes apart from weak ones.
	if (p.blocks.onlyRanks() || p.level == 0 && len(s.Fallback) > 0 && spectrum.negatives(p.count()) > 0) && p.evened() != nil {
		p.relabel(make(network.Labels, p.count()))
	}
	found, second, doubt := p.count(), division{steps: steps}, s.doubtsOf(p, spectrum)
	// The sides of a bipartite network leave nothing to compare or to split again.
	if p.coarsen(s.MinSize); p.level == 0 && len(s.Fallback) > 0 && p.blocks.hollow() {
		p.relabel(make(network.Labels, p.count()))
		doubt.arbitrary = true
	}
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
	finer.coarsen(s.MinSize)
	if doubt.spurious && finer.count() == 1 || finer.count() > p.count() && (doubt.arbitrary || !p.isLevelAbove(&finer)) {
		p.labels, p.blocks, p.tiled = finer.labels, finer.blocks, doubt != doubts{} && finer.count() > manyPatches
		return second, nil
	}
	if doubt.incomplete && p.count() > 1 && finer.count() == p.count() && p.prefer(finer.labels) {
		return second, nil
	}
	return first, nil
}

// keepCount lets the fallback find a given number of communities at the top, where fewer eigenvalues clear
// the noise. Vectors from the noise mark debris, such as leaves, sooner than communities.
func (s *search) keepCount(ctx context.Context, p *part, first division, start pipeline.State, seed uint64) (division, error) {
	spectrum := screeOf(first.Steps)
	if p.level > 0 || len(s.Fallback) == 0 || spectrum.above(clearOfNoise) >= min(first.Goal.K, len(spectrum.values)) {
		return first, nil
	}
	state, err := s.runner.Chain(ctx, s.Fallback, start, seed)
	if err != nil {
		return first, err
	}
	p.take(state.Labels)
	return division{state, s.Fallback}, nil
}
