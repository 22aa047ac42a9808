package network

import (
	"slices"
	"sort"
)

// WithoutFaces is the canonical network n with each layer that is a simplicial complex cut down to the edges that imply the
// rest: those that lie in no other, or the pairs if they say it more briefly, as in the cliques of a graph. Such a layer has no
// weights, and lists every subset of each edge, which methods would take for further evidence. It returns n itself if there is none.
func (n *Network) WithoutFaces() *Network {
	return n.replacing(func(l *Layer) (Layer, bool) {
		isFace := l.faces()
		if isFace == nil {
			return Layer{}, false
		}
		pairs, briefest := l.Only(func(e int) bool { return len(l.Edge(e)) == 2 }), l.Only(func(e int) bool { return !isFace[e] })
		// An edge says as much as a tree through its nodes.
		if len(briefest.Members)-briefest.Edges() > pairs.Edges() {
			briefest = pairs
		}
		briefest.Canonicalize(n.Nodes)
		return briefest, true
	})
}

// faces marks the edges that lie in another. It is nil unless the layer is a simplicial complex.
func (l *Layer) faces() (isFace []bool) {
	if l.Size > 0 || l.Weights != nil {
		return nil
	}
	var subset []int32
	for e := range l.Edges() {
		for i, edge := 0, l.Edge(e); len(edge) > 2 && i < len(edge); i++ {
			subset = append(append(subset[:0], edge[:i]...), edge[i+1:]...)
			at, found := sort.Find(l.Edges(), func(other int) int { return slices.Compare(subset, l.Edge(other)) })
			if !found {
				return nil
			}
			if isFace == nil {
				isFace = make([]bool, l.Edges())
			}
			isFace[at] = true
		}
	}
	return isFace
}
