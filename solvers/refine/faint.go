package refine

import "github.com/coterie/coterie/framework/network"

// lenience is how many times over edges count once there is known to be faint structure.
const lenience = 1.17

// finerIfFaint searches again where f has communities that barely pay for their labels. Evidence charges in full for the label
// of each doubtful node, though another would do as well. That is a safe test of structure, but it merges small, faint communities.
func (s *searcher) finerIfFaint(n *network.Network, f *fit) (*fit, error) {
	if s.K > 0 || f.k() < 2 || f.clear() || s.spare(1) == 0 || s.stopped() || n.Tabular() {
		return f, nil
	}
	finer, err := s.Search.searcher(s.ctx, s.worthMore(lenience)).choose(n)
	if err != nil || finer.evidence <= 0 || !finerThan(finer, f) {
		return f, err
	}
	return s.fit(finer.labels, separate), nil
}

// finerThan reports whether both fits are there, and f has more communities of the same sign.
func finerThan(f, other *fit) bool {
	return f != nil && other != nil && f.k() > other.k() && f.sign() == other.sign()
}
