package refine

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

// despiteFringe searches the busy nodes of n by themselves, and hands their labels on to the rest. A node with an edge or two costs
// more to label than it tells, so a wide fringe of those leaves evidence only for a few specks beside one giant. It
// gives nil unless that is what became of modularity's communities, while without the fringe they have clearly more evidence.
func (s *searcher) despiteFringe(n *network.Network) (*fit, error) {
	if s.Sign < 0 || s.K == 1 || s.active < 2 {
		return nil, nil
	}
	if s.modularity(); s.plain == nil || s.stopped() || s.found() && !s.best.hasGiant() {
		return nil, nil
	}
	busy := s.busy()
	if busy == nil {
		return nil, nil
	}
	parts, members := n.Split(busy)
	inner := s.Search
	inner.Layout = new(Layout).of(parts[0])
	trial := inner.searcher(s.ctx, inner.Layout.starred().model)
	if trial.active < max(2, s.K) {
		return nil, nil
	}
	among := func(all network.Labels) *fit {
		labels := make(network.Labels, len(members[0]))
		for i, node := range members[0] {
			labels[i] = all[node]
		}
		return trial.climb(trial.fit(labels, separate))
	}
	var bar float64
	if s.found() {
		bar = 1.2 * max(0, among(s.best.labels).evidence)
	}
	if among(s.plain).evidence <= bar {
		return nil, nil
	}
	found, err := inner.Partition(s.ctx, parts[0])
	if err != nil || found.Evidence <= bar {
		return nil, err
	}
	return s.polish(s.extended(slices.Repeat(network.Labels{network.Unassigned}, s.nodes()), members[0], found.Labels), true), nil
}

// hasGiant reports whether one community holds three quarters of the nodes.
func (f *fit) hasGiant() bool { return f.k() < 2 || 4*slices.Max(f.sizes) >= 3*f.active }

// busy labels as 0 the nodes with more edges than the mean. It is nil unless
// they are under a third of all and have more edges than the rest, which have at most three each on average.
func (m *model) busy() network.Labels {
	degrees := make([]float64, m.firstCentre)
	for node := range degrees {
		for _, r := range m.runsOf(int32(node)) {
			degrees[node] += m.edgesIn(r)
		}
	}
	busy, total := make(network.Labels, len(degrees)), floats.Sum(degrees)
	count, theirs := 0, 0.0
	for node, degree := range degrees {
		if degree*float64(m.active) > total {
			count, theirs = count+1, theirs+degree
		} else {
			busy[node] = network.Unassigned
		}
	}
	if 3*count > m.active || 2*theirs < total || total-theirs > 3*float64(m.active-count) {
		return nil
	}
	return busy
}
