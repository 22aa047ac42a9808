package refine

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// withinCore searches a dense core by itself, and gives those communities if f has fewer there. Pairs in such a core vary
// little, so faint differences count. Leaves, tails and the like hide that, since a channel has one dispersion for all of its nodes.
func (s *searcher) withinCore(n *network.Network, f *fit) (*fit, error) {
	core := s.core()
	if core == nil || s.stopped() {
		return f, nil
	}
	parts, members := n.Split(core)
	free := s.Search
	free.K = 0
	inner, err := free.searcher(s.ctx, s.part(parts[0], members[0])).choose(parts[0])
	inCore := make([]int, f.k())
	for _, node := range members[0] {
		inCore[f.labels[node]]++
	}
	outer := func(r int32) bool { return 2*inCore[r] < f.sizes[r] && 2*inCore[r] < len(members[0]) }
	found := len(slices.DeleteFunc(identity(f.k()), outer))
	if err != nil || inner.evidence <= 0 || inner.k() <= found || s.K > 0 && inner.k() != s.K {
		return f, err
	}
	labels := slices.Repeat(network.Labels{network.Unassigned}, s.nodes())
	for node, r := range f.labels {
		if s.K == 0 && r != network.Unassigned && outer(r) {
			labels[node] = int32(inner.k()) + r
		}
	}
	return s.extended(labels, members[0], inner.labels), nil
}

// extended gives some members their own labels, and fits these and the others once they have spread to the unassigned nodes.
func (m *model) extended(labels network.Labels, members []int32, own network.Labels) *fit {
	for i, node := range members {
		labels[node] = own[i]
	}
	// Components that get no label this way join the first community.
	labels = m.spread(labels)
	for node := range labels {
		labels[node] = max(0, labels[node])
	}
	return m.fit(labels, separate)
}

// core labels as 0 the nodes with a third as many neighbours as a typical end of an edge has. It is nil
// unless the network is a graph, those nodes have half of their pairs joined, and there are others.
func (m *model) core() network.Labels {
	if len(m.channels) != 1 || m.channels[0].class != 2 {
		return nil
	}
	var typical float64
	for node := range int32(m.nodes()) {
		degree := float64(len(m.neighbours(node)))
		typical += degree * degree / float64(len(m.others))
	}
	core, size, ends := make(network.Labels, m.nodes()), 0, 0
	for node := range int32(m.nodes()) {
		if degree := len(m.neighbours(node)); float64(degree) < typical/3 {
			core[node] = network.Unassigned
		} else {
			size, ends = size+1, ends+degree
		}
	}
	// At worst, each edge of the other nodes leads into the core.
	if within := 2*ends - len(m.others); size == m.active || 2*within < size*size || size < smallestDivisible {
		return nil
	}
	return core
}
