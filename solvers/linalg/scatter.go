package linalg

import "github.com/coterie/coterie/framework/network"

// scatter adds the product of a layer's W with src to dst, a vector or a panel.
func scatter[T Float](dst, src []T, layer *network.Layer) {
	lanes := lanesOf[T]()
	for e := range layer.Edges() {
		edge, weight := layer.Edge(e), T(layer.Weight(e))
		for lane := range lanes {
			var sum T
			for _, node := range edge {
				sum += src[int(node)*lanes+lane]
			}
			for _, node := range edge {
				at := int(node)*lanes + lane
				dst[at] += weight * (sum - src[at])
			}
		}
	}
}
