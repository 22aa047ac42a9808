package hierarchy

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/score"
)

// splitFamily gives labels to the members of one motif that split, and a Stop to
// the rest. The largest member settles the number of communities for all. It
// returns the members whose communities correspond, number by number. An only
// child is its parent again, which had no structure.
func (s *search) splitFamily(ctx context.Context, family []*part, onlyChild bool) (alike []*part, err error) {
	var open []*part
	for _, p := range family {
		switch {
		case onlyChild || p.Edges == 0:
			p.Stop = result.NoStructure
		case p.Nodes < s.MinSize:
			p.Stop = result.TooSmall
		case p.level == s.Depth:
			p.Stop = result.TooDeep
		default:
			open = append(open, p)
		}
	}
	slices.SortStableFunc(open, func(a, b *part) int { return cmp.Compare(b.Nodes, a.Nodes) })
	var first division
	wanted, rest := 0, open
	for ; wanted == 0 && len(rest) > 0; rest = rest[1:] {
		if err := s.attempt(rest[0], func(p *part) (err error) {
			if first, err = s.splitFirst(ctx, p); err == nil {
				wanted = max(1, p.count())
			}
			return err
		}); err != nil {
			return nil, err
		}
	}
	if wanted > 1 {
		found := len(first.Labels.Sizes())
		if err := s.each(ctx, rest, func(s *search, ctx context.Context, p *part) error {
			return s.attempt(p, func(p *part) error { return s.splitLike(ctx, p, first.steps, found, wanted) })
		}); err != nil {
			return nil, err
		}
	}
	for _, p := range open {
		switch {
		case p.Stop == result.Refused:
		case p.count() <= 1:
			p.Stop, p.labels = result.NoStructure, nil
		case p.count() == wanted && (len(alike) == 0 || p.aligned):
			alike = append(alike, p)
		}
	}
	if len(alike) < 2 || alike[0].blocks == nil {
		return alike, nil
	}
	return alike, s.pool(ctx, alike)
}

// attempt tries to split a part. A refusal leaves it whole, and is no error.
func (s *search) attempt(p *part, split func(*part) error) error {
	err := s.share(p)
	if err == nil {
		err = split(p)
	}
	if network.Refused(err) {
		s.note(p, "Community %s was not split: %v.", p.Path, err)
		p.Stop, p.labels = result.Refused, nil
	} else if err != nil {
		return p.blame(err)
	}
	return nil
}

// splitFirst lets the pipeline choose.
func (s *search) splitFirst(ctx context.Context, p *part) (division, error) {
	if !s.testsStructure() {
		if state, err := s.runner.Chain(ctx, s.Structure, s.start(p, 0), s.seedOf(p)); err != nil || state.Goal.K == 1 {
			return division{}, err
		}
	}
	return s.split(ctx, p, s.below, s.start(p, 0), s.seedOf(p))
}

// testsStructure reports whether the pipeline starts with the test for structure, and heeds it.
func (s *search) testsStructure() bool {
	same := func(a, b manifest.Step) bool { return a.Use == b.Use && reflect.DeepEqual(a.With, b.With) }
	return slices.EqualFunc(s.below[:min(len(s.below), len(s.Structure))], s.Structure, same) && !fixesK(s.below)
}

func fixesK(steps []manifest.Step) bool {
	return slices.ContainsFunc(steps, func(step manifest.Step) bool { return step.With["k"] != framework.AutoWord })
}

// splitLike splits p as the first of its motif was: into found communities, which join into wanted.
// Sparse communities share a motif easily, so one may have fewer than the first. Its pieces then join again.
func (s *search) splitLike(ctx context.Context, p *part, steps []manifest.Step, found, wanted int) error {
	state, err := s.runner.Chain(ctx, steps, s.start(p, found), s.seedOf(p))
	if err != nil {
		return err
	}
	p.take(state.Labels)
	if p.coarsen(s.MinSize); found == wanted || p.count() == wanted {
		return nil
	}
	return s.splitLike(ctx, p, steps, wanted, wanted)
}

// start is the state from which to split p into k communities, or any number for 0.
func (s *search) start(p *part, k int) pipeline.State {
	return pipeline.State{Network: p.network, Goal: framework.Goal{K: k, KFixed: k > 0, Sign: s.sign}}
}

// pool clusters the aligned points of a motif's members all at once, so that a
// community has one number in all of them. A member takes those labels where they
// fit its edges better than its own, and otherwise only their numbers: a poor
// alignment then costs it nothing.
func (s *search) pool(ctx context.Context, members []*part) error {
	pooled := &network.Points{Dim: members[0].points.Dim, Halves: members[0].points.Halves}
	for _, p := range members {
		pooled.Rows, pooled.Coords = pooled.Rows+p.Nodes, append(pooled.Coords, p.points.Coords...)
	}
	steps, own, err := s.pointSteps(ctx)
	if err != nil {
		return err
	}
	k := members[0].count()
	state, err := s.runner.Chain(ctx, steps, pipeline.State{Points: pooled, Goal: framework.Goal{K: k, KFixed: true}}, s.seedOf(members[0]))
	if err != nil {
		return members[0].blame(err)
	}
	for _, p := range members {
		var labels network.Labels
		labels, state.Labels = state.Labels[:p.Nodes], state.Labels[p.Nodes:]
		if own && p.prefer(labels) {
			continue
		}
		p.relabel(permutation(score.Match(p.labels, labels)))
	}
	return nil
}

// pointSteps is the end of the pipeline that turns an embedding's points into
// labels. For a pipeline with no such end it is k-means, and own is false.
func (s *search) pointSteps(ctx context.Context) (steps []manifest.Step, own bool, err error) {
	for i, step := range slices.Backward(s.below) {
		entry, err := s.runner.Caller.Describe(ctx, step.Use)
		switch last := i == len(s.below)-1; {
		case err != nil:
			return nil, false, err
		case last && entry.Role == framework.Clusterer, !last && entry.Has(framework.NeedsPoints):
			continue
		case !last && entry.Role == framework.Embedding:
			return s.below[i+1:], true, nil
		}
		break
	}
	return []manifest.Step{manifest.Use("kmeans")}, false, nil
}

// permutation completes a matching, by giving the spare numbers to the unmatched.
func permutation(partners []int32) network.Labels {
	numbers, taken := make(network.Labels, len(partners)), make([]bool, len(partners))
	matched := func(partner int32) bool { return partner >= 0 && int(partner) < len(partners) }
	for c, partner := range partners {
		if matched(partner) {
			numbers[c], taken[partner] = partner, true
		}
	}
	for c, partner := range partners {
		if !matched(partner) {
			spare := slices.Index(taken, false)
			numbers[c], taken[spare] = int32(spare), true
		}
	}
	return numbers
}

// estimate sets the blocks and shares of one of p's motifs, from the members
// that split alike, or else from all its members as one block.
func (p *part) estimate(motif *result.Motif, alike []*part) {
	var all []*blocks
	for _, member := range alike {
		all = append(all, member.blocks)
	}
	if len(alike) == 0 && p.blocks != nil {
		for _, c := range motif.Members {
			all = append(all, p.blocks.only(c))
		}
	}
	if len(all) > 0 && all[0] != nil {
		total := pooledBlocks(all)
		motif.Blocks, motif.Shares = total.densities(), total.shares()
	}
}
