package refine

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// mayBeMiscut reports whether some of K communities are single nodes or would be better as one, or several have no evidence.
// Then a large one may have been cut while small ones stayed together.
func (s *searcher) mayBeMiscut(f *fit) bool {
	if f.evidence <= 0 {
		return s.K > 2 && s.spare(1) > 0
	}
	return f.singles() > 0 || f.merged(s.ctx, 0) != nil
}

// recount undoes that by a search that is free to choose their number.
func (s *searcher) recount(n *network.Network, f *fit) (*fit, error) {
	free := s.Search
	free.K = 0
	other, err := free.searcher(s.ctx, s.model).choose(n)
	// Single nodes would make up any shortfall at little cost, but they are not what a user who gives K is after.
	if err == nil && other.k()+max(f.singles(), s.K/4) >= s.K {
		if other = s.climb(s.fit(s.padded(slices.Clone(other.labels), s.K), separate)); s.beats(other, f) {
			return other, nil
		}
	}
	return f, err
}

// singles counts the communities of one node.
func (f *fit) singles() (count int) {
	for _, size := range f.sizes {
		if size == 1 {
			count++
		}
	}
	return count
}

// singlesJoined is the labels with all those as one community.
func (f *fit) singlesJoined() network.Labels {
	numbers, first := network.Labels(identity(f.k())), slices.Index(f.sizes, 1)
	for r, size := range f.sizes {
		if size == 1 {
			numbers[r] = int32(first)
		}
	}
	labels := slices.Clone(f.labels)
	relabel(labels, numbers)
	return labels
}
