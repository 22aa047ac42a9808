package refine

import (
	"context"
	"math"
	"time"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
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
	parts, first := findComponents(layout.plain, s.K), layout.starred
	if s.Sign < 0 {
		first = layout.paired
	}
	v := first()
	all := s.searcher(ctx, v.without(parts.minor))
	f, err := all.despiteFringe(layout.plain)
	if f == nil && err == nil {
		if f, err = all.search(v.network); err == nil && !s.late() && f.mayNeedPairs() {
			f, err = s.searcher(ctx, layout.paired().without(parts.minor)).despiteStars(layout.plain, f)
		}
	}
	if err != nil {
		return nil, err
	}
	result := layout.result(f)
	if s.K == 0 && s.Sign >= 0 {
		parts.separate(result)
	}
	return result, ctx.Err()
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

// A searcher is the state of a search.
type searcher struct {
	Search
	*model
	ctx context.Context
	// best has the most evidence under shared rates so far. It may be nil.
	best *fit
	// detected is the start with the most eigenvalues above the noise, or nil, and detectedBy the bonds that showed them.
	detected   *fit
	detectedBy []float64
	// plain is the start from modularity at resolution 1, or nil.
	plain network.Labels
	// prior is the graph that modularity sees, once it has been needed.
	prior  *graph
	starts int
	// confirmed says that a later start has ended where the best did.
	confirmed bool
	err       error
}

func (s Search) searcher(ctx context.Context, m *model) *searcher {
	s.K = min(s.K, m.active)
	return &searcher{Search: s, model: m, ctx: ctx}
}

// holding is a fresh search of m for communities that hold their edges.
func (s *searcher) holding(m *model) *searcher {
	other := s.Search
	other.Sign = 1
	return other.searcher(s.ctx, m)
}

// budget is the number of entries that the starts which only make sure may read between them.
const budget = 1 << 20

// spare is how many such starts the network's size allows, at most most.
func (s *searcher) spare(most int) int { return min(most, budget/(len(s.others)+8*s.active+1)) }

func (s *searcher) seed() uint64 {
	s.starts++
	return parallel.Derive(s.Seed, "start", s.starts)
}

func (s *searcher) stopped() bool {
	return s.err != nil || s.ctx.Err() != nil || s.best != nil && s.late()
}

// found reports whether the best start saves description length.
func (s *searcher) found() bool { return s.best != nil && s.best.evidence > 0 }

// decisive reports whether it saves enough to spare the starts for faint structure.
// A large network cannot afford them once it saves anything.
func (s *searcher) decisive() bool {
	return s.found() && (s.best.clear() || s.spare(1) == 0)
}

// clear reports whether a good part of the gain is left once the labels are paid for.
func (f *fit) clear() bool { return f.evidence > f.gain/4 }

// strong reports whether most of it is.
func (f *fit) strong() bool { return f.evidence > f.gain/2 }

// doubtful reports whether eigenvectors are likely to repay their cost.
func (s *searcher) doubtful() bool {
	return !s.decisive() || s.best.k() <= manyCommunities && (!s.best.strong() || s.spare(64) == 64)
}

func (s *searcher) whole() *fit { return s.fit(make(network.Labels, s.nodes()), shared) }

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

// reconsider takes the answer under harder weights. If that has evidence, it
// stands unless these weights support it better, since weights are the user's word.
func (s *searcher) reconsider(n *network.Network, harder *fit) (*fit, error) {
	if harder.evidence <= 0 {
		f, err := s.choose(n)
		if f.k() > 1 && (harder.k() < 2 || f.evidence > 0) {
			return f, err
		}
		return harder, err
	}
	f := s.fit(harder.labels, separate)
	// The weights then tell what the edges alone do not, and a climb would drift to some other structure of those.
	if harder.strong() && f.gain < 0.75*harder.gain {
		return harder, nil
	}
	if f = s.climb(f); !s.beats(f, harder) || f.k() < harder.k() && harder.strong() && n.Tabular() {
		return harder, nil
	}
	// Only a large rise suggests that the harder weights hid something.
	if f.gain < 1.2*harder.gain || s.dividesLast() {
		return f, nil
	}
	again, err := s.choose(n)
	if s.beats(again, f) {
		f = again
	}
	return f, err
}

// consider improves a start, which may be nil, and keeps it if it is the best so far.
func (s *searcher) consider(start string, labels network.Labels) {
	if labels == nil || s.stopped() {
		return
	}
	f := s.climb(s.fit(labels, shared))
	if s.Observe != nil {
		s.Observe(start, f.k(), f.evidence)
	}
	same := s.best != nil && f.k() == s.best.k() && math.Abs(f.merit-s.best.merit) <= slight*math.Abs(f.merit)
	if s.confirmed = s.confirmed || same; s.beats(f, s.best) {
		s.best, s.confirmed = f, same
	}
}

// slight is the share of the merit within which two starts count as one answer.
const slight = 1e-3

// settled reports whether more starts would only repeat the best, and cost enough to be worth sparing.
func (s *searcher) settled() bool { return s.confirmed && s.decisive() && s.spare(64) < 64 }

// beats compares a fit with another, which may be nil.
func (s *searcher) beats(f, other *fit) bool {
	if f.k() < 2 || s.K > 0 && f.k() != s.K {
		return false
	}
	if other == nil {
		return true
	}
	if s.Sign != 0 && f.sign() != other.sign() {
		return f.sign() == s.Sign
	}
	return f.standing() > other.standing()
}

// standing is the merit. Any tree can be split into odd and even, so such a split
// has long odds against it unless it has evidence.
func (f *fit) standing() float64 {
	if f.evidence <= 0 && f.multipartite() {
		return f.merit - math.Log(float64(f.active)) - 2
	}
	return f.merit
}

// searchGain, in nats for each node, is a sweep's gain that is not worth another during a search.
const searchGain = 2e-3

func (s *searcher) polish(f *fit, keepK bool) *fit {
	return Refiner{Sweeps: 30, Seed: s.seed(), Deadline: s.Deadline}.polish(s.ctx, f, keepK, searchGain)
}

// climb merges communities and moves nodes, in turn, while the evidence grows or there are more than K.
func (s *searcher) climb(f *fit) *fit {
	for polished := false; s.ctx.Err() == nil; polished = true {
		next := f
		if merged := f.merged(s.ctx, s.K); merged != nil {
			next = s.fit(merged, f.family)
		} else if polished {
			break
		}
		next = s.polish(next, s.K > 0)
		switch forced := s.K > 0 && f.k() > s.K; {
		case !forced && (next.k() < 2 || next.merit < f.merit):
			if !polished {
				f = s.polish(f, true)
			}
			return f
		case next.k() == f.k() && next.merit-f.merit <= searchGain*float64(f.active):
			return next
		}
		f = next
	}
	return f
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
