package refine

import (
	"context"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// Modularity maximises the modularity of a symmetric matrix without negative entries, at a
// resolution, by the multilevel method that Search starts from. Unit divides the entries.
func Modularity(ctx context.Context, w *network.Matrix, unit, resolution float64, seed uint64) (network.Labels, error) {
	g := &graph{volumes: make([]float64, w.Rows()), inner: make([]float64, w.Rows())}
	g.rows = rows{offsets: w.Offsets, others: w.Columns, weights: parallel.Make[float32](len(w.Columns))}
	for node := range g.volumes {
		for e := w.Offsets[node]; e < w.Offsets[node+1]; e++ {
			g.weights[e] = float32(max(w.Values[e]/unit, 1e-30))
			g.volumes[node] += float64(g.weights[e])
		}
		g.volume += g.volumes[node]
	}
	if g.volume == 0 {
		return identity(w.Rows()), nil
	}
	return g.multilevel(ctx, resolution, seed), ctx.Err()
}
