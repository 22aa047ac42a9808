package derived

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// Renumber gives labels of the input's nodes to the view's.
func (v *View) Renumber(labels network.Labels) network.Labels {
	if v.numbers == nil || len(labels) != len(v.numbers) {
		return labels
	}
	moved := make(network.Labels, len(labels))
	for node, label := range labels {
		moved[v.numbers[node]] = label
	}
	return moved
}

// restore takes rows of the view's nodes back to the input's order.
func (v *View) restore[T any](rows []T, width int) []T {
	if v.numbers == nil {
		return rows
	}
	restored := parallel.Make[T](len(rows))
	parallel.For(len(v.numbers), 1<<14, func(lo, hi int) {
		for node := lo; node < hi; node++ {
			copy(restored[node*width:][:width], rows[int(v.numbers[node])*width:])
		}
	})
	return restored
}

// Labels gives labels of the view's nodes to the input's.
func (v *View) Labels(labels network.Labels) network.Labels { return v.restore(labels, 1) }

// Points gives points of the view's nodes to the input's, in place.
func (v *View) Points(p *network.Points) *network.Points {
	p.Coords = v.restore(p.Coords, p.Dim)
	return p
}

// Solution gives a solution on the view's nodes to the input's, in place. Its dual must be columns with an entry for each node.
func (v *View) Solution(s *network.Solution) *network.Solution {
	v.Points(s.Factor)
	for column := range slices.Chunk(s.Dual, v.Network.Nodes) {
		copy(column, v.restore(column, 1))
	}
	return s
}
