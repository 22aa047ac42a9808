package sbm

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// A graph is independent edges, laid out as rectangles of pairs. In a rectangle
// with factor p, the pair (i, j) is an edge with probability p affinity(i, j).
type graph struct {
	directed bool
	// affinity is at most reach[i] reach[j]. Both are nil when it is always 1.
	affinity func(i, j int32) float64
	reach    []float64

	patches []patch
	// expected bounds the mean number of edges.
	expected float64
}

// A band is nodes whose reach lies within a factor of 2 below top, so that
// drawing at the top rate and then thinning wastes a constant share.
type band struct {
	nodes    []int32
	top, sum float64
}

type patch struct {
	rows, columns []int32
	// diagonal says that rows and columns are one list.
	diagonal bool
	// Candidates are drawn with probability bound.
	factor, bound float64
}

func (g *graph) bands(nodes []int32) []band {
	if g.reach == nil {
		return []band{{nodes, 1, float64(len(nodes))}}
	}
	byExponent := map[int]band{}
	for _, node := range nodes {
		_, exponent := math.Frexp(g.reach[node])
		b := byExponent[exponent]
		byExponent[exponent] = band{append(b.nodes, node), max(b.top, g.reach[node]), b.sum + g.reach[node]}
	}
	var bands []band
	for _, exponent := range slices.Sorted(maps.Keys(byExponent)) {
		bands = append(bands, byExponent[exponent])
	}
	return bands
}

func (g *graph) add(rows, columns band, diagonal bool, p float64) {
	bound := min(1, p*rows.top*columns.top)
	if bound == 0 || len(columns.nodes) == 0 {
		return
	}
	g.patches = append(g.patches, patch{rows.nodes, columns.nodes, diagonal, p, bound})
	edges := min(p*rows.sum*columns.sum, float64(len(rows.nodes))*float64(len(columns.nodes)))
	if diagonal && !g.directed {
		edges /= 2
	}
	g.expected += edges
}

// between joins two disjoint sets. The factor back matters only to a directed graph.
func (g *graph) between(a, b []band, forth, back float64) {
	for _, rows := range a {
		for _, columns := range b {
			if g.add(rows, columns, false, forth); g.directed {
				g.add(columns, rows, false, back)
			}
		}
	}
}

func (g *graph) within(set []band, p float64) {
	for i, b := range set {
		g.add(b, b, true, p)
		g.between(set[i:i+1], set[i+1:], p, p)
	}
}

func (s Sampler) graph(ctx context.Context, nodes int, g *graph) (*network.Network, error) {
	if err := s.Admit(nodes, 2*g.expected); err != nil {
		return nil, err
	}
	var tasks []task
	for _, p := range g.patches {
		// A task numbers its pairs with float64 values, which are exact below 2^53.
		step := int(max(1, min(taskEdges/p.bound, 1<<52)/float64(len(p.columns))))
		for lo := 0; lo < len(p.rows); lo += step {
			tasks = append(tasks, func(r *rand.Rand, ends []int32) []int32 {
				return g.draw(r, p, lo, min(lo+step, len(p.rows)), ends)
			})
		}
	}
	ends, err := s.run(ctx, "pairs", tasks, 2*g.expected)
	n := network.Graph(nodes, ends, nil)
	n.Layers[0].Directed = g.directed
	return n, err
}

// draw appends the edges in rows lo to hi of a patch.
func (g *graph) draw(r *rand.Rand, p patch, lo, hi int, ends []int32) []int32 {
	triangle, first := p.diagonal && !g.directed, 0
	if triangle {
		first = lo
	}
	width, c := len(p.columns)-first, coinOf(p.bound)
	for at, end := c.after(r, -1), float64((hi-lo)*width); at < end; at = c.after(r, at) {
		row, column := lo+int(at)/width, first+int(at)%width
		if p.diagonal && column == row || triangle && column < row {
			continue
		}
		i, j := p.rows[row], p.columns[column]
		if g.affinity == nil || r.Float64()*p.bound < p.factor*g.affinity(i, j) {
			ends = append(ends, i, j)
		}
	}
	return ends
}
