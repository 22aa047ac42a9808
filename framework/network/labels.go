package network

import (
	"cmp"
	"fmt"
	"slices"
)

// Unassigned is the label of a node that the data says nothing about.
const Unassigned = -1

// Labels gives each node its community, counted from 0, or Unassigned.
type Labels []int32

// A Labelling is labels with a name, such as one level of a model's truth.
type Labelling struct {
	Name   string
	Labels Labels
	// Classes is what the user calls each label. It is nil when they are just numbers.
	Classes []string
}

// Sizes counts the nodes of each label up to the largest.
func (l Labels) Sizes() []int {
	if len(l) == 0 {
		return nil
	}
	sizes := make([]int, slices.Max(l)+1)
	for _, label := range l {
		if label != Unassigned {
			sizes[label]++
		}
	}
	return sizes
}

// BySize is the same partition with its communities numbered from the largest,
// with no number left out. Of two equal communities, the one with the earlier
// node comes first.
func (l Labels) BySize() Labels {
	sizes := l.Sizes()
	number := make([]int32, len(sizes))
	var order []int32
	for _, label := range l {
		if label != Unassigned && number[label] == 0 {
			number[label] = 1
			order = append(order, label)
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(sizes[b], sizes[a]) })
	for rank, label := range order {
		number[label] = int32(rank)
	}
	renumbered := slices.Clone(l)
	for i, label := range l {
		if label != Unassigned {
			renumbered[i] = number[label]
		}
	}
	return renumbered
}

// Validate reports the first way in which l does not label so many nodes.
func (l Labels) Validate(nodes int) error {
	if len(l) != nodes {
		return fmt.Errorf("%d labels for %d nodes", len(l), nodes)
	}
	for node, label := range l {
		if label < Unassigned || int(label) >= nodes {
			return fmt.Errorf("label %d of node %d is outside -1 to %d", label, node, nodes-1)
		}
	}
	return nil
}
