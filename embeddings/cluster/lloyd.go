package cluster

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	maxLloydSteps = 100
	// settledGain ends Lloyd's steps once one lowers the cost by no more than this share.
	settledGain = 1e-5
)

// A fit is clusters of a cloud, and their means.
type fit struct {
	cloud
	labels  network.Labels
	centres *network.Points
	sizes   []int
	// cost is the sum of squared distances from the points to their centres.
	cost float64
}

// lloyd moves each point to its nearest centre, and each centre to the mean of
// its points, until they settle. After the first step it measures only points
// whose nearest centre may have changed (Hamerly, 2010).
func lloyd(ctx context.Context, c cloud, centres *network.Points) *fit {
	k := centres.Rows
	f := &fit{cloud: c, labels: c.whole(), centres: centres, sizes: make([]int, k)}
	// slack is a lower bound on how much farther a point's second centre is than its own.
	slack := make([]float64, c.size())
	sums, drift := network.NewPoints(k, c.dim()), make([]float64, k)
	for step := 0; step == 0 || step < maxLloydSteps && ctx.Err() == nil; step++ {
		for _, chunk := range f.reassign(slack, drift, step == 0) {
			f.cost += chunk.change
			for _, m := range chunk.moves {
				f.transfer(sums, m)
			}
		}
		gain := f.recentre(sums, drift)
		if f.cost -= gain; gain <= settledGain*f.cost || gain == 0 {
			break
		}
	}
	return f
}

// A move takes the point at a place from a cluster, or from none, to the one that its label names.
type move struct{ place, from int32 }

// moves is what one step did to a chunk of points, and to their cost.
type moves struct {
	moves  []move
	change float64
}

func (f *fit) reassign(slack, drift []float64, first bool) []moves {
	ruler, farthest := f.ruler(f.centres), floats.Max(drift)
	chunks := make([]moves, parallel.Chunks(f.size(), grain))
	parallel.For(f.size(), grain, func(lo, hi int) {
		var (
			doubtful = make([]int32, 0, hi-lo)
			done     moves
		)
		for i := lo; i < hi; i++ {
			if slack[i] -= drift[f.labels[i]] + farthest; slack[i] <= 0 {
				doubtful = append(doubtful, int32(i))
			}
		}
		if first {
			done.moves = make([]move, 0, hi-lo)
		}
		ruler.measure(doubtful, func(i int, squares []float64) {
			to, least, next := twoLeast(squares)
			slack[i] = math.Sqrt(max(0, next)) - math.Sqrt(max(0, least))
			switch from := f.labels[i]; {
			case first:
				done.moves, done.change = append(done.moves, move{int32(i), network.Unassigned}), done.change+least
			case int(from) != to:
				done.moves, done.change = append(done.moves, move{int32(i), from}), done.change+least-squares[from]
			}
			f.labels[i] = int32(to)
		})
		chunks[lo/grain] = done
	})
	return chunks
}

func (f *fit) transfer(sums *network.Points, m move) {
	point, to := f.at(int(m.place)), int(f.labels[m.place])
	floats.Add(sums.Row(to), point)
	f.sizes[to]++
	if m.from != network.Unassigned {
		floats.Sub(sums.Row(int(m.from)), point)
		f.sizes[m.from]--
	}
}

// recentre moves the centres to their means, notes how far each went, and gives
// the fall in cost. The centre of an empty cluster stays.
func (f *fit) recentre(sums *network.Points, drift []float64) (gain float64) {
	mean := make([]float64, f.dim())
	for j, size := range f.sizes {
		if drift[j] = 0; size > 0 {
			square := squaredDistance(floats.ScaleTo(mean, 1/float64(size), sums.Row(j)), f.centres.Row(j))
			copy(f.centres.Row(j), mean)
			drift[j], gain = math.Sqrt(square), gain+float64(size)*square
		}
	}
	return gain
}
