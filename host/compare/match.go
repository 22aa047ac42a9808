package compare

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

// match puts the networks on one set of nodes, by name. An edge list cannot
// name a node without edges, so a node that one lacks counts as isolated there.
func (c *comparison) match(sets []*pipeline.Dataset) error {
	numbers := map[string]int32{}
	places := make([][]int32, len(sets))
	for i, set := range sets {
		for node := range set.Names.Len() {
			name := set.Names.At(node)
			if _, known := numbers[name]; !known {
				numbers[name] = int32(len(numbers))
			}
			places[i] = append(places[i], numbers[name])
		}
	}
	incomplete := 0
	for i, set := range sets {
		have, all := len(places[i]), len(numbers)
		if listsAll := set.Sources[0].Format == "matrix" && !c.Networks[i].LargestComponent; have < all && (listsAll || 3*have <= 2*all) {
			return network.Refuse("%s has only %s of the %s that the networks name; a matched test needs the same nodes in each, so fix the names or use mmd without --matched",
				c.names[i], result.Grouped(have), result.Count(all, "node"))
		}
		if have < all {
			incomplete++
		}
		if have < all || !slices.IsSorted(places[i]) {
			c.networks[i] = set.Network.Renumbered(places[i], all)
		}
	}
	if incomplete > 0 {
		c.note("Some of the %s are missing from %s, and count as having no edges there.", result.Count(len(numbers), "node"), result.Count(incomplete, "network"))
	}
	return nil
}
