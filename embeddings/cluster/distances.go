package cluster

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// blockRows is the number of points in one matrix product, which stays in cache.
const blockRows = 96

// A ruler measures the squared distances from a cloud's points to some centres,
// as |x|^2 - 2 x.c + |c|^2. It takes both about the cloud's mean, where the
// terms do not cancel. With other columns it gives any affine functions of the points.
type ruler struct {
	cloud
	count int
	// columns has the column (-2 c, 1, |c|^2) for each centre, to meet the row (x, |x|^2, 1).
	columns []float64
}

func (c cloud) ruler(centres *network.Points) ruler {
	k, d := centres.Rows, c.dim()
	r := ruler{c, k, make([]float64, (d+2)*k)}
	for j := range k {
		for a, x := range centres.Row(j) {
			r.columns[a*k+j] = -2 * (x - c.mean[a])
		}
		r.columns[d*k+j], r.columns[(d+1)*k+j] = 1, squaredDistance(centres.Row(j), c.mean)
	}
	return r
}

// measure calls visit with each of these places in turn, and its squared
// distance to every centre. Rounding may leave one slightly negative.
func (r ruler) measure(places []int32, visit func(i int, squares []float64)) {
	k, d := r.count, r.dim()
	height := min(blockRows, len(places))
	block, squares := make([]float64, height*(d+2)), make([]float64, height*k)
	for ; len(places) > 0; places = places[height:] {
		height = min(height, len(places))
		for b, i := range places[:height] {
			row, norm := block[b*(d+2):][:d+2], 0.0
			for a, x := range r.at(int(i)) {
				row[a] = x - r.mean[a]
				norm += row[a] * row[a]
			}
			row[d], row[d+1] = norm, 1
		}
		linalg.Mul(linalg.DenseOf(height, k, squares), linalg.DenseOf(height, d+2, block), linalg.DenseOf(d+2, k, r.columns))
		for b, i := range places[:height] {
			visit(int(i), squares[b*k:][:k])
		}
	}
}

// each measures every point, on all threads. The points of one chunk of grain
// come in order.
func (r ruler) each(visit func(i int, squares []float64)) {
	parallel.For(r.size(), grain, func(lo, hi int) {
		places := make([]int32, hi-lo)
		for i := range places {
			places[i] = int32(lo + i)
		}
		r.measure(places, visit)
	})
}

// nearest labels each point by the nearest of the centres.
func (c cloud) nearest(centres *network.Points) network.Labels {
	labels := c.whole()
	c.ruler(centres).each(func(i int, squares []float64) { labels[i] = int32(floats.MinIdx(squares)) })
	return labels
}

// twoLeast is the place of the least value, that value, and the next.
func twoLeast(values []float64) (at int, least, next float64) {
	least, next = math.Inf(1), math.Inf(1)
	for j, v := range values {
		if v < next {
			if next = v; v < least {
				at, least, next = j, v, least
			}
		}
	}
	return at, least, next
}
