package refine

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	// deepest is how many times over a community may be divided.
	deepest = 3
	// smallestDivisible is two triangles.
	smallestDivisible = 6
	// worthScreening is the entries above which a look at the spectrum costs less than a search.
	worthScreening = 1 << 13
	// leastLeak bounds the ratio of the outside rate to a community's own, so
	// that one with no edge out of it can still be divided.
	leastLeak = 0.02
)

// blurred reports whether the resolution limit of modularity (Fortunato and Barthélemy,
// 2007) may have joined communities: whether chance puts few edges between a typical two.
func (m *merger) blurred() bool {
	k := float64(len(m.sizes))
	return m.volume/m.unit/(k*k) < 100
}

// dividesLast holds for a network too large to have its communities divided under each hardness of its weights.
func (s *searcher) dividesLast() bool { return s.uneven && s.spare(1) == 0 }

func (s *searcher) divideLast(n *network.Network, f *fit) (*fit, error) {
	if s.dividesLast() && f.k() > 1 {
		f = s.divide(n, f, deepest)
	}
	return f, nil
}

// divide searches each community by itself, since one resolution cannot suit
// all sizes. It keeps parts that save description length there, and whose edges
// between them are nearer to the outside rate than to the community's own. Groups
// that are only somewhat closer are structure within a community.
func (s *searcher) divide(n *network.Network, f *fit, depth int) *fit {
	if depth == 0 || s.K > 0 || !f.attracts() || s.stopped() {
		return f
	}
	m := f.merger()
	chosen := network.Labels(identity(f.k()))
	for r, size := range f.sizes {
		if size < smallestDivisible {
			chosen[r] = network.Unassigned
		}
	}
	if slices.Max(chosen) == network.Unassigned {
		return f
	}
	labels := slices.Clone(f.labels)
	relabel(labels, chosen)
	parts, members := n.Split(labels)
	inner, attraction, seed := make([]*fit, len(parts)), f.attraction(), s.seed()
	parallel.Each(len(parts), func(_, r int) {
		if observed, expected := m.counts(m.inner[r], m.volumes[r]); parts[r].Edges() > 0 && observed > 0 {
			leak := max(leastLeak, m.outside*expected/observed)
			inner[r] = s.within(s.part(parts[r], members[r]), attraction, logMean(1, leak), parallel.Derive(seed, "part", r))
		}
	})
	copy(labels, f.labels)
	k := int32(f.k())
	for r, part := range inner {
		for i := 0; part != nil && i < len(part.labels); i++ {
			if part.labels[i] > 0 {
				labels[members[r][i]] = k + part.labels[i] - 1
			}
		}
		if part != nil {
			k += int32(part.k() - 1)
		}
	}
	if int(k) == f.k() {
		return f
	}
	switch divided := s.climb(s.fit(labels, separate)); {
	case divided.evidence <= f.evidence:
		return f
	case divided.k() <= f.k()+f.k()/100: // The parts were merged again, as on a mesh.
		return divided
	default:
		return s.divide(n, divided, depth-1)
	}
}

// attraction is positive for the layers whose edges keep within communities.
func (f *fit) attraction() map[int]float64 {
	attraction := map[int]float64{}
	for i, bond := range f.bonds() {
		c := f.channels[i]
		attraction[c.layer] += bond * c.sign() * c.total
	}
	return attraction
}

// within divides a community's own network, or gives nil. Edges between the parts
// must be rarer than the share loosest of what chance would give.
func (s *searcher) within(m *model, attraction map[int]float64, loosest float64, seed uint64) *fit {
	if s.isSum() {
		m = m.pooled()
	}
	sub := Search{Sign: 1, Seed: seed, Deadline: s.Deadline}.searcher(s.ctx, m)
	bonds := sub.priorBonds(1, -1)
	for i, c := range sub.channels {
		if attraction[c.layer] <= 0 {
			bonds[i] = 0
		}
	}
	if len(sub.others) > worthScreening && !sub.hasOutlier(s.ctx, bonds, seed) {
		return nil
	}
	labels := sub.greedy(sub.flatten(bonds), 1)
	if labels == nil {
		return nil
	}
	f := sub.climb(sub.fit(labels, separate))
	if f.evidence <= 0 || f.merger().outside > loosest {
		return nil
	}
	return f
}
