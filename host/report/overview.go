package report

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// overviewWork bounds the multiplications in one step of an overview, which then takes some milliseconds.
const overviewWork = 5e6

// overviewNote ends the caption of a figure that comes from an overview.
const overviewNote = " They are from the normalised matrix W, for the eye alone: the method did not use them."

// addOverview gives labels that came with no points a rough spectral embedding to be
// judged by. It leaves out a network on which that would take long.
func (p *picture) addOverview(n *network.Network, labels network.Labels, sign int) {
	k := len(labels.Sizes())
	eigen := linalg.Eigen{Count: (k + 4 + linalg.Lanes) / linalg.Lanes * linalg.Lanes, Tolerance: 1e-2, MaxSteps: 9}
	work := n.Nodes*eigen.Count + n.Incidences()
	if float64(work)*float64(eigen.Count) > overviewWork {
		return
	}
	if sign < 0 {
		eigen.End = linalg.LargestMagnitude
	}
	w := linalg.Unformed(n)
	scale := linalg.Degrees(w)
	mean := floats.Norm(scale, 1) / float64(n.Nodes)
	for i, degree := range scale {
		scale[i] = 1 / math.Sqrt(math.Abs(degree)+mean/4)
	}
	pairs, err := eigen.Solve(context.Background(), linalg.Scale(w, scale))
	if err != nil {
		return
	}
	// No plane parts more communities than there are hues.
	if p.Overview = pairs.Values; k > len(hues) {
		return
	}
	points := network.NewPoints(n.Nodes, min(max(k, 2), len(pairs.Values)))
	for i := range points.Rows {
		copy(points.Row(i), pairs.Vectors.Row(i))
		// Two coordinates show as they are. More are put on the sphere, which takes out the degrees.
		if length := floats.Norm(points.Row(i), 2); length > 0 && points.Dim > 2 {
			floats.Scale(1/length, points.Row(i))
		}
	}
	p.Scatter = scatterOf(points, labels)
}
