package rounding

import (
	"context"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/certificate"
	"github.com/coterie/coterie/solvers/linalg"
)

// batch is the number of cuts that one pass over the edges weighs: a bit of a word for each.
const batch = 64

// Hyperplane is the rounding of Goemans and Williamson (1995): the best of many
// cuts by a hyperplane, judged by the program's objective. The first hyperplane
// is that of Sign and the rest are random. For bisection each is moved to the
// median, so that the two sides differ by at most one node.
type Hyperplane struct {
	// Trials is the number of hyperplanes, at least 1. Each 64 cost one pass over the edges.
	Trials int
	// Deadline, unless zero, leaves only the first hyperplane when the others would not be done by then.
	Deadline time.Time
	Seed     uint64
}

// Round labels the nodes of a canonical network. A sign of 0 is read from the data.
func (h Hyperplane) Round(ctx context.Context, net *network.Network, problem network.Problem, factor *network.Points) (network.Labels, error) {
	if factor.Dim == 1 || factor.Rows < 2 { // Every hyperplane gives the same cut.
		return labelsOf(certificate.Round(problem.Kind, view(factor).Column(0))), nil
	}
	if problem.Sign == 0 {
		program, err := certificate.New(ctx, net, problem, h.Seed)
		if err != nil {
			return nil, err
		}
		problem = program.Problem
	}
	began := time.Now()
	turned, err := Principal(factor)
	if err != nil {
		return nil, err
	}
	// A batch takes about ten times as long as that did.
	if !h.Deadline.IsZero() && time.Until(h.Deadline) < 10*time.Since(began) {
		return labelsOf(certificate.Round(problem.Kind, view(turned).Column(0))), nil
	}
	labels, record := make(network.Labels, net.Nodes), math.Inf(-1)
	for done := 0; done < h.Trials && ctx.Err() == nil; done += batch {
		sides := h.sides(view(turned), problem.Kind, done)
		gains := cutWeights(net, sides)[:min(batch, h.Trials-done)]
		if problem.Kind == network.Bisection {
			floats.Scale(-float64(problem.Sign), gains)
		}
		if best := floats.MaxIdx(gains); gains[best] > record {
			record = gains[best]
			for i, side := range sides {
				labels[i] = int32(side >> best & 1)
			}
		}
	}
	return labels.BySize(), ctx.Err()
}

// sides gives each node a bit for each hyperplane of the batch that follows so many others.
func (h Hyperplane) sides(v linalg.Dense[float64], kind network.Kind, done int) []uint64 {
	const group = 8
	random, sides := parallel.Stream(h.Seed, "hyperplanes", done), make([]uint64, v.Rows)
	normals, heights := linalg.NewDense[float64](group, v.Cols), linalg.NewDense[float64](group, v.Rows)
	for first := 0; first < batch; first += group {
		for k := range normals.Data {
			normals.Data[k] = random.NormFloat64()
		}
		if done+first == 0 {
			clear(normals.Row(0)[1:])
		}
		linalg.Mul(heights, normals, v.T())
		for k := range group {
			for i, sign := range certificate.Round(kind, heights.Row(k)) {
				sides[i] |= math.Float64bits(sign) >> 63 << (first + k)
			}
		}
	}
	return sides
}

// cutWeights is the weight of W across each cut of a batch.
func cutWeights(net *network.Network, sides []uint64) []float64 {
	const grain = 1 << 16
	total := make([]float64, batch)
	for i := range net.Layers {
		layer := &net.Layers[i]
		floats.Add(total, parallel.Sums(layer.Edges(), grain, batch, func(lo, hi int, weights []float64) {
			var t tally
			for e := lo; e < hi; e++ {
				t.addEdge(layer.Edge(e), layer.Weight(e), sides)
			}
			t.addTo(weights)
		}))
	}
	return total
}

// A tally adds up weight by the pattern of cuts that a pair crosses.
type tally struct {
	// bytes takes the cuts eight at a time.
	bytes [batch / 8][256]float64
	// all is the weight that every cut crosses, which near rank one is most of what any does.
	all float64
}

func (t *tally) addEdge(edge []int32, weight float64, sides []uint64) {
	if len(edge) > 16 { // Counting each side is then cheaper than visiting the pairs.
		for cut := range batch {
			var count int
			for _, node := range edge {
				count += int(sides[node] >> cut & 1)
			}
			t.bytes[cut/8][1<<(cut%8)] += weight * float64(count) * float64(len(edge)-count)
		}
		return
	}
	for k, i := range edge[1:] {
		for _, j := range edge[:k+1] {
			crossed := sides[i] ^ sides[j]
			if crossed+1 <= 1 {
				t.all += weight * float64(crossed&1)
				continue
			}
			for at := range t.bytes {
				t.bytes[at][uint8(crossed)] += weight
				crossed >>= 8
			}
		}
	}
}

func (t *tally) addTo(weights []float64) {
	for cut := range weights {
		sum := t.all
		for pattern, weight := range t.bytes[cut/8][:] {
			sum += weight * float64(pattern>>(cut%8)&1)
		}
		weights[cut] += sum
	}
}
