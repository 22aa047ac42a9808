package refine

import (
	"sync"

	"github.com/coterie/coterie/framework/network"
)

// A Layout keeps one network as it is laid out for moving nodes, which takes as long
// as several sweeps. The zero Layout is empty. It is safe for concurrent use.
type Layout struct {
	once sync.Once
	// plain is the given network without faces, and with its tables lifted.
	given, plain *network.Network
	// paired takes a large edge as a sample of its pairs. Starred takes it as a star, and is the same view if there is none.
	paired, starred func() view
	// homes has the layer of the starred view for each kind of large edge.
	homes map[kind]int
}

// A view is a model and the network that it was laid out from.
type view struct {
	*model
	network *network.Network
}

// of readies the layout, which may be nil, for n.
func (l *Layout) of(n *network.Network) *Layout {
	if l == nil {
		l = new(Layout)
	}
	l.once.Do(func() {
		l.given, n = n, withoutRepeats(n.WithoutFaces())
		l.plain = n.Lifted()
		l.paired = sync.OnceValue(func() view {
			m := newModel(l.plain, n.Nodes)
			if l.plain != n {
				m.unlifted = n
			}
			return view{m, l.plain}
		})
		l.starred = sync.OnceValue(func() view {
			var starred *network.Network
			if starred, l.homes = withStars(l.plain); starred == l.plain {
				return l.paired()
			}
			return view{newModel(starred, n.Nodes), starred}
		})
	})
	return l
}

// result describes a fit of either view.
func (l *Layout) result(f *fit) *Result {
	result := &Result{Labels: f.labels[:f.firstCentre], K: f.k(), Evidence: f.evidence}
	if f.k() > 1 {
		result.Sign, result.Weights = f.sign(), l.weights(f)
	}
	return result
}

// mayNeedPairs reports whether pairs could show what a fit of stars does not. Stars cannot
// say that an edge is more mixed than chance would have it, and have no sum over channels.
func (f *fit) mayNeedPairs() bool { return f.hasStars() && (f.evidence <= 0 || f.unevenlyUsed()) }

// outdoesStars compares a fit of pairs with one of stars.
func (f *fit) outdoesStars(stars *fit) bool {
	switch {
	case f.k() < 2 || stars.k() < 2:
		return f.k() > 1
	case f.isSum(): // It has outdone the channels' pairs, which have less evidence than their stars.
		return f.evidence > stars.evidence/3
	}
	return f.evidence > stars.evidence && (f.evidence > 0 || f.sign() < 0)
}

// despiteStars looks among the pairs, which are the searcher's model, for those two things.
func (s *searcher) despiteStars(n *network.Network, stars *fit) (*fit, error) {
	f, err := s.despiteChannels(n, s.fit(stars.labels, separate))
	if err == nil && s.Sign == 0 && max(f.evidence, stars.evidence) <= 0 && s.largeEdgesMayMix() {
		mixing := s.Search
		mixing.Sign = -1
		f, err = mixing.searcher(s.ctx, s.model).choose(n)
	}
	if err != nil || f.outdoesStars(stars) {
		return f, err
	}
	return stars, nil
}

func (s *searcher) largeEdgesMayMix() bool {
	bonds := s.priorBonds(-1, -1)
	for i, c := range s.channels {
		if !c.sampled() {
			bonds[i] = 0
		}
	}
	return len(s.others) <= worthScreening || s.hasOutlier(s.ctx, bonds, s.seed())
}
