package hierarchy

import (
	"context"
	"math"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

// clearOfNoise is how far beyond the noise edge the eigenvalue of a community that can be recovered lies.
const clearOfNoise = 1.25

// split gives p the communities of its highest level. It returns the state of
// the chain that found them, perhaps in more pieces.
//
// Where the steps choose k, their count may be that of another level. Too many
// communities are joined again. Too few is what a gap between large and small
// communities gives, so when more eigenvalues than k clear the noise, the steps
// run again for that many. The second answer stands if it has more communities,
// and their links are all of one level.
func (s *search) split(ctx context.Context, p *part, steps []manifest.Step, start pipeline.State, seed uint64) (pipeline.State, error) {
	first, err := s.runner.Chain(ctx, steps, start, seed)
	if err != nil {
		return first, err
	}
	if p.take(first.Labels); first.Goal.KFixed {
		return first, nil
	}
	found, most := p.count(), aboveNoise(first.Steps)
	if p.coarsen(); found <= 1 || most <= found || most > p.Nodes {
		return first, nil
	}
	start.Goal.K, start.Goal.KFixed = most, true
	second, err := s.runner.Chain(ctx, steps, start, seed)
	if err != nil {
		return first, err
	}
	finer := *p
	finer.take(second.Labels)
	if finer.coarsen(); finer.count() <= p.count() || !finer.blocks.level() {
		return first, nil
	}
	p.labels, p.blocks = finer.labels, finer.blocks
	return second, nil
}

// aboveNoise counts the eigenvalues that are clear of the noise edge, in the last step that records both.
func aboveNoise(steps []result.Step) int {
	for _, step := range slices.Backward(steps) {
		spectrum := result.As[[]float64](step.Facts["spectrum"])
		if edge, ok := framework.Number(step.Facts["noise_edge"]); ok && spectrum != nil {
			return len(slices.DeleteFunc(spectrum, func(value float64) bool { return math.Abs(value) <= clearOfNoise*edge }))
		}
	}
	return 0
}
