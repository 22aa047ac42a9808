package refine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

// priorBonds gives a member of any edge the same say, in one channel or for -1 in all.
func (m *model) priorBonds(sign, only int) []float64 {
	bonds := make([]float64, len(m.channels))
	for i, c := range m.channels {
		switch {
		case only >= 0 && i != only && i+c.facing != only:
		case c.class != star:
			bonds[i] = float64(sign) * c.sign() * c.thin / (float64(c.size-1) * m.layerUnit(i))
		case sign > 0: // The noise that passes through a centre goes as its size times the bond's fourth power.
			bonds[i] = c.thin / (c.unit * math.Pow(m.starSize(i), 0.25))
		}
	}
	return bonds
}

// bolderBonds lies half way from there to giving each pair the same say, which suits large edges that are as pure as small ones.
func (m *model) bolderBonds(sign int) []float64 {
	bonds := m.priorBonds(sign, -1)
	for i, c := range m.channels {
		others, _ := c.companions()
		if c.class == star {
			others = math.Sqrt(m.starSize(i))
		}
		bonds[i] *= math.Sqrt(others)
	}
	return bonds
}

// layerUnit is the unit of the first channel of a channel's layer and class,
// so that weights of the two signs keep their proportion.
func (m *model) layerUnit(index int) float64 {
	if c := m.channels[index]; index > 0 && m.channels[index-1].layer == c.layer && m.channels[index-1].class == c.class {
		index--
	}
	return m.channels[index].unit
}

// explore tries starts, the cheap and the likely ones first.
func (s *searcher) explore() {
	defer func() { s.prior = nil }() // It may be as large as the model.
	signs := []int{1, -1}
	if s.Sign != 0 {
		signs = []int{s.Sign}
	}
	if s.modularity(); s.leftToSum() {
		return
	}
	// Where modularity has done well, a finer one may find so many communities that eigenvectors are not needed.
	early := s.decisive()
	if early {
		s.finer()
	}
	for _, sign := range signs {
		if s.doubtful() {
			s.spectral(s.priorBonds(sign, -1), foreseen)
		}
	}
	if !s.decisive() && slices.ContainsFunc(s.channels, func(c channel) bool { return c.class != s.channels[0].class }) {
		s.spectral(s.bolderBonds(signs[0]), foreseen)
	}
	if !early {
		s.finer()
	}
	s.nearness()
	s.untangle(signs)
	s.iterate()
}

// modularity tries the plain start, unless it has been tried.
func (s *searcher) modularity() {
	if s.plain == nil && s.Sign >= 0 {
		s.prior = s.flatten(s.priorBonds(1, -1))
		s.plain = s.greedy(s.prior, 1)
		s.consider("modularity", s.plain)
	}
}

// finer tries modularity at the higher resolutions at which many small communities show.
func (s *searcher) finer() {
	for i := 1; i <= s.spare(2) && s.Sign >= 0 && s.mayBeFiner(s.prior); i++ {
		before := s.best
		if s.consider("modularity", s.greedy(s.prior, math.Pow(3, float64(i)))); s.found() && (s.best == before || s.settled()) {
			break
		}
	}
}

// mayBeFiner reports whether there is room for communities that are smaller than
// those so far. They would have triangles, unless a network is small.
func (s *searcher) mayBeFiner(g *graph) bool {
	return (!s.found() || s.best.sign() > 0) && (s.spare(8) == 8 || !g.treelike())
}

// nearness takes a dense table for distances, and tries modularity on the largest of them less each.
// Eigenvectors alone miss many small communities that avoid their own weight.
func (s *searcher) nearness() {
	if s.Sign > 0 || s.weights == nil || len(s.channels) > 1 || s.channels[0].thin > 0.5 || s.decisive() && s.best.sign() > 0 {
		return
	}
	farthest, nearness := slices.Max(s.weights), slices.Clone(s.weights)
	for e, distance := range nearness {
		nearness[e] = max(faintest, farthest-distance)
	}
	g := s.reweighed(nearness).flatten([]float64{1})
	for _, resolution := range []float64{1, 1.5} {
		if labels := s.greedy(g, resolution); !s.shatters(labels) {
			s.consider("modularity of nearness", labels)
		}
	}
}

// untangle tries the starts for channels that cancel in their sum: all of them
// squared, which no sign affects, and each alone.
func (s *searcher) untangle(signs []int) {
	if len(s.channels) < 2 || s.decisive() {
		return
	}
	s.squared()
	// A channel with few edges for each node shows nothing alone.
	for i, c := range s.channels {
		for _, sign := range signs {
			if !s.decisive() && c.facing >= 0 && c.volume/c.unit >= float64(s.active) {
				s.spectral(s.priorBonds(sign, i), guessed)
			}
		}
	}
}

// iterate starts again with the bonds and the resolution of the best labels, while that helps.
func (s *searcher) iterate() {
	for round, failures := 0, 0; round < 8 && failures <= s.spare(8)/4 && s.best != nil && !s.stopped(); round++ {
		before, bonds := s.best, s.best.bonds()
		if len(bonds) > 1 && s.doubtful() && failures == 0 {
			s.spectral(bonds, learned)
		}
		if before.attracts() && (s.found() || s.K > 0) {
			if m := before.merger(); s.spare(1) > 0 && !s.settled() || round == 0 && (s.unforeseen(bonds) || m.blurred() && !s.settled()) {
				s.consider("modularity at the fitted resolution", s.greedy(s.flatten(bonds), m.resolution))
			}
		}
		progress := slight * math.Abs(before.merit)
		if s.spare(1) == 0 { // Near 0 the merit creeps up for many rounds, which a large network cannot afford.
			progress = max(progress, 10*slight*before.gain)
		}
		if s.best.merit <= before.merit+progress {
			failures++
		}
	}
}

// unforeseen reports whether bonds weigh one channel against another more than twice as heavily as the prior ones.
func (s *searcher) unforeseen(bonds []float64) bool {
	ratios := floats.DivTo(make([]float64, len(bonds)), bonds, s.priorBonds(1, -1))
	return len(bonds) > 1 && floats.Max(ratios) >= 2*floats.Min(ratios)
}

// greedy is multilevel modularity, at a resolution raised until there are K communities or more.
func (s *searcher) greedy(g *graph, resolution float64) network.Labels {
	for g.volume > 0 && !s.stopped() {
		labels, sizes := s.compact(g.multilevel(s.ctx, resolution, s.seed()))
		if len(sizes) >= s.K {
			return labels
		}
		resolution *= max(2, float64(s.K)/float64(len(sizes)))
	}
	return nil
}
