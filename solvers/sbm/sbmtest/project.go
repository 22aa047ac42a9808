package sbmtest

import "github.com/coterie/coterie/framework/network"

// Project joins every two members of each group, as co-authorship does. A pair's weight counts its groups.
func Project(nodes int, groups [][]int32) *network.Network {
	var ends []int32
	for _, group := range groups {
		for i, node := range group {
			for _, other := range group[:i] {
				ends = append(ends, other, node)
			}
		}
	}
	return network.Graph(nodes, ends, nil).Canonical()
}
