package refine

import (
	"context"
	"math"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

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
	// prior is the graph that modularity sees, until the starts are done.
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

// decisive reports whether it saves enough to spare the starts for faint structure: a good part of its gain or, since many
// communities are dear to state, half a nat for each node. A large network cannot afford those starts once it saves anything.
func (s *searcher) decisive() bool {
	return s.found() && (s.best.clear() || 2*s.best.evidence > float64(s.active) || s.spare(1) == 0)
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
