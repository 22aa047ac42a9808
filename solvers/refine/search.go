package refine

import (
	"context"
	"time"

	"github.com/coterie/coterie/framework/network"
)

// A Search finds communities from nothing. It starts from multilevel modularity
// and from both ends of the Bethe Hessian's spectrum, improves each start by moving
// nodes and merging communities, and keeps the one with the most evidence. It gives
// one community when no labels save description length and no eigenvalue stands
// out from the noise. Time and memory are about linear in the members of the edges.
type Search struct {
	// K is the number of communities, or 0 to choose it.
	K int
	// Sign is 1 for communities that hold their edges, -1 for those that avoid them, and 0 for either.
	Sign int
	Seed uint64
	// Deadline, unless zero, is when to try no more starts.
	Deadline time.Time
	// Layout, unless nil, keeps the work of laying the network out for a later call.
	Layout *Layout
	// Observe, unless nil, hears of each start once it has been improved.
	Observe func(start string, k int, evidence float64)
}

// Partition labels a canonical network. Components too small to say which
// community they belong to are unassigned or, if K is 0 and they have a cycle,
// communities of their own.
func (s Search) Partition(ctx context.Context, n *network.Network) (*Result, error) {
	layout := s.Layout.of(n)
	parts := findComponents(layout.plain, s.K)
	f, err := s.bestOf(ctx, layout, parts.minor)
	if err != nil {
		return nil, err
	}
	result := layout.result(f)
	if s.K == 0 && s.Sign >= 0 {
		parts.separate(result)
	}
	return result, ctx.Err()
}

// bestOf gives the best fit of any view of a network, less its minor components.
func (s Search) bestOf(ctx context.Context, layout *Layout, minor []bool) (*fit, error) {
	first := layout.starred
	if s.Sign < 0 {
		first = layout.paired
	}
	all := s.searcher(ctx, first().without(minor))
	fromBusy, err := all.despiteFringe(layout.plain)
	if err != nil || fromBusy != nil && all.spare(1) == 0 {
		return fromBusy, err
	}
	f, err := all.search(first().network)
	if err == nil && !s.late() && f.mayNeedPairs() {
		f, err = s.searcher(ctx, layout.paired().without(minor)).despiteStars(layout.plain, f)
	}
	if err == nil && fromBusy != nil && (f.hasGiant() || f.k() < fromBusy.k()) {
		return fromBusy, nil
	}
	return f, err
}

func (s Search) late() bool { return Refiner{Deadline: s.Deadline}.late() }

// search gives the best fit of the model, which is one of n.
func (s *searcher) search(n *network.Network) (*fit, error) {
	f, err := s.choose(n)
	for softer := range s.softer() {
		if err == nil {
			f, err = s.searcher(s.ctx, softer).reconsider(n, f)
		}
	}
	// Each of these mends one way in which a network may depart from the model, and leaves any other fit be.
	for _, revise := range []func(*searcher, *network.Network, *fit) (*fit, error){
		(*searcher).amongHeavy, (*searcher).finerIfFaint, (*searcher).divideLast, (*searcher).despiteTriangles, (*searcher).withinCore, (*searcher).despiteChannels,
	} {
		if err == nil && !s.late() {
			f, err = revise(s.searcher(s.ctx, f.model), n, f)
		}
	}
	if err == nil && s.K == 0 && n.Tabular() {
		return s.searcher(s.ctx, s.model).review(n, f)
	}
	return f, err
}

// choose runs the search on the model of n.
func (s *searcher) choose(n *network.Network) (*fit, error) {
	if s.K == 1 || s.active < 2 {
		return s.whole(), nil
	}
	s.explore()
	f := s.finish()
	if s.Sign == 0 && f.k() > 1 && f.sign() < 0 && f.hasSides() && !s.stopped() {
		if modules, err := s.acrossSides(n, f); err != nil || modules != nil {
			return modules, err
		}
	}
	if s.K > 0 && !s.stopped() && s.mayBeMiscut(f) {
		return s.recount(n, f)
	}
	if s.K == 0 && f.k() > 1 && s.err == nil {
		if s.Sign == 0 && (s.strengthsExplain(f) || s.hubsExplain(n, f)) {
			return s.despiteDegrees(n, f)
		}
		if !s.dividesLast() {
			f = s.divide(n, f, deepest)
		}
		f, s.err = s.moreParts(f)
	}
	return f, s.err
}

// finish gives the best start separate rates, and decides whether there is structure at all.
func (s *searcher) finish() *fit {
	var best *fit
	if s.best != nil {
		best = s.climb(s.best.under(separate))
	}
	// Shared rates suit communities of one scale, and may shatter or miss one that is far from it.
	if s.plain != nil && !s.stopped() && (s.spare(1) > 0 && !s.settled() || !s.decisive() || len(s.channels) > 1 && !s.best.strong()) {
		if f := s.climb(s.fit(s.plain, separate)); s.beats(f, best) && f.evidence > 0 {
			best = f
		}
	}
	// Many single nodes are one community whose rate is the outside one, and cost no more to state only because their order is free.
	if s.K == 0 && best != nil && best.singles() > max(2, best.k()/2) {
		best = s.polish(s.fit(best.singlesJoined(), separate), false)
	}
	convincing := best != nil && (s.found() || best.evidence > 0) && best.sign() != -s.Sign
	// Faint evidence merges too much, so the spectrum may overrule it.
	open := !convincing || !best.clear() && finerThan(s.detected, best)
	switch {
	case s.K > 0 && best == nil:
		return s.fit(s.padded(make(network.Labels, s.nodes()), s.K), separate)
	case open && s.detected != nil && s.detected.sign() != -s.Sign && s.standsOut(s.detectedBy):
		return s.detected
	case s.K > 0 || convincing:
		return best
	}
	return s.whole()
}
