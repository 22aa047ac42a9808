package linalg

import "github.com/coterie/coterie/framework/network"

// scatter adds the product of a layer's W with src to dst, a vector or a panel.
func scatter[T Float](dst, src []T, layer *network.Layer) {
	if useAVX2 {
		scatterAVX2(dst, src, layer)
		return
	}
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

// scatterAVX2 calls its kernels on short runs of edges, since the runtime cannot interrupt them.
func scatterAVX2[T Float](dst, src []T, layer *network.Layer) {
	size, vector := layer.Size, lanesOf[T]() == 1
	for lo, edges := 0, layer.Edges(); lo < edges; lo += streamGrain {
		hi := min(edges, lo+streamGrain)
		members, offsets, weights, step := layer.Members, []int64(nil), []float64{1}, 0
		if layer.Weights != nil {
			weights, step = layer.Weights[lo:hi], 8
		}
		spare := (edges - hi) * size
		if size > 0 {
			members = members[lo*size : hi*size]
		} else {
			offsets, spare = layer.Offsets[lo:hi+1], len(members)-int(layer.Offsets[hi])
		}
		switch small, ahead := 2 <= size && size <= 4, prefetchDistance(src, spare); {
		case small && vector:
			scatterSmallVectorAVX2(view[float64](dst), view[float64](src), members, size, weights, step, ahead)
		case small:
			scatterSmallPanelAVX2(view[float32](dst), view[float32](src), members, size, weights, step, ahead)
		case vector:
			scatterAnyVectorAVX2(view[float64](dst), view[float64](src), members, size, offsets, hi-lo, weights, step, ahead)
		default:
			scatterAnyPanelAVX2(view[float32](dst), view[float32](src), members, size, offsets, hi-lo, weights, step, ahead)
		}
	}
}
