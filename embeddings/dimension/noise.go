package dimension

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/linalg"
)

// NoiseEdge estimates the magnitude that chance alone gives the eigenvalues of
// S W S, where S has the diagonal scale, or is the identity for nil. For an
// unweighted sparse graph with even degrees d it is 2.1 sqrt(d). It allows for
// density, weights, hubs and the skew that hyperedges bring.
func NoiseEdge(n *network.Network, scale []float64) float64 {
	if n.Directed() { // Reciprocal edges are one entry, and far from independent.
		n = n.Undirected()
	}
	m := newMoments(n, scale)
	variances := make([]float64, n.Nodes)
	others := &network.Network{Nodes: n.Nodes}
	for i := range n.Layers {
		if layer := &n.Layers[i]; layer.Size == 2 {
			m.addPairs(variances, variances, layer, true)
		} else {
			others.Layers = append(others.Layers, *layer)
		}
	}
	m.addHyperedges(variances, others)
	m.allowForOverlap(n, linalg.Unformed, variances)
	return m.edge(variances)
}

// allowForOverlap raises the variances of independent layers to those that their sum has, if that is clearly more.
// Layers that share their chance edges, as snapshots do, add up their noise.
func (m *moments) allowForOverlap(n *network.Network, matrix func(*network.Network) linalg.Operator, variances ...[]float64) {
	if len(n.Layers) < 2 || n.Nodes == 0 {
		return
	}
	// The squares of a matrix's entries add up to the mean square of its product with random signs. Centred ones leave out each row's mean.
	w, signs, product := matrix(n), make([]float64, n.Nodes), make([]float64, n.Nodes)
	random, probes, squares := parallel.Stream(0, "overlap", 0), min(32, 1+1<<16/n.Nodes), 0.0
	for range probes {
		for i := range signs {
			signs[i] = float64(random.Uint64()%2)*2 - 1
		}
		floats.AddConst(-floats.Sum(signs)/float64(n.Nodes), signs)
		w.Apply(product, floats.MulTo(signs, signs, m.scale))
		for i, x := range product {
			entry := x / m.weightUnit * m.scale[i]
			squares += entry * entry / float64(probes)
		}
	}
	if times := min(squares/floats.Sum(variances[0]), float64(len(n.Layers))); times > 1.25 {
		m.third *= times * math.Sqrt(times)
		for _, side := range variances {
			floats.Scale(times, side)
		}
	}
}

// DirectedNoiseEdge is NoiseEdge for the singular values of the adjacency matrix.
func DirectedNoiseEdge(n *network.Network) float64 {
	m := newMoments(n, nil)
	rows, columns := make([]float64, n.Nodes), make([]float64, n.Nodes)
	others := &network.Network{Nodes: n.Nodes}
	for i := range n.Layers {
		if layer := &n.Layers[i]; layer.Directed {
			m.addPairs(rows, columns, layer, false)
		} else {
			others.Layers = append(others.Layers, *layer)
		}
	}
	m.addHyperedges(rows, others)
	m.addHyperedges(columns, others)
	m.allowForOverlap(n, func(n *network.Network) linalg.Operator { forth, _ := linalg.Adjacency(n); return forth }, rows, columns)
	return (m.edge(rows) + m.edge(columns)) / 2
}

// moments adds up the variance in each row of the matrix. Weights and scales are
// taken in units of the largest, so that their powers stay finite.
type moments struct {
	scale []float64
	// scaled is false when the scales are all 1.
	scaled                bool
	weightUnit, scaleUnit float64
	// third is the trace of the noise's cube: hyperedges hold triangles.
	third float64
	// sum adds up the entries of the pairs.
	sum float64
	// firsts holds the sum and the sum of squares of each row of one layer, and seconds of each column.
	firsts, seconds [][2]float64
}

func newMoments(n *network.Network, scale []float64) *moments {
	m := &moments{scale: linalg.Constant(n.Nodes, 1), scaleUnit: 1, weightUnit: max(1e-300, n.LargestWeight())}
	if largest := floats.Norm(scale, math.Inf(1)); largest > 0 {
		m.scaleUnit, m.scaled = largest, true
		floats.ScaleTo(m.scale, 1/largest, scale)
	}
	m.firsts, m.seconds = parallel.Make[[2]float64](n.Nodes), parallel.Make[[2]float64](n.Nodes)
	return m
}

// addPairs adds the squared deviations of a layer's entries from the mean of their row, and of their column.
func (m *moments) addPairs(rows, columns []float64, layer *network.Layer, symmetric bool) {
	firsts, seconds := m.firsts, m.seconds
	// One thread takes the rows and one the columns, so that no sum depends on how many there are.
	parallel.For(2, 2-min(1, layer.Edges()>>16), func(lo, hi int) {
		for end, sums := range [][][2]float64{firsts, seconds}[lo:hi] {
			m.addEntries(sums, layer, lo+end)
		}
	})
	deviation := func(sum, squares float64) float64 { return max(0, squares-sum*sum/float64(len(rows))) }
	for i, first := range firsts {
		if m.sum += first[0]; symmetric {
			second := seconds[i]
			m.sum += second[0]
			rows[i] += deviation(first[0]+second[0], first[1]+second[1])
		} else {
			rows[i] += deviation(first[0], first[1])
			columns[i] += deviation(seconds[i][0], seconds[i][1])
		}
	}
}

// addEntries sets the sum and the sum of squares of the entries at each node that is this end of a pair.
func (m *moments) addEntries(sums [][2]float64, layer *network.Layer, end int) {
	clear(sums)
	ends, weights, unit := layer.Members, layer.Weights, 1/m.weightUnit
	for e := range layer.Edges() {
		node, entry := ends[2*e+end], unit
		if weights != nil {
			entry *= weights[e]
		}
		if m.scaled {
			entry *= m.scale[ends[2*e+1-end]]
		}
		at := &sums[node]
		at[0], at[1] = at[0]+entry, at[1]+entry*entry
	}
	for node := 0; m.scaled && node < len(sums); node++ {
		sums[node] = [2]float64{sums[node][0] * m.scale[node], sums[node][1] * m.scale[node] * m.scale[node]}
	}
}

// addHyperedges adds the variances of independent edges that are each unlikely.
func (m *moments) addHyperedges(variances []float64, n *network.Network) {
	parts := [][]float64{variances}
	if n.Incidences() >= max(1<<17, 2*len(variances)) {
		parts = append(parts, parallel.Make[float64](len(variances)))
	}
	m.third += parallel.Sum(len(parts), 1, func(part, _ int) (third float64) {
		for i := range n.Layers {
			layer := &n.Layers[i]
			third += m.addEdgeRange(parts[part], layer, layer.Edges()*part/len(parts), layer.Edges()*(part+1)/len(parts))
		}
		return third
	})
	for _, part := range parts[1:] {
		floats.Add(variances, part)
	}
}

func (m *moments) addEdgeRange(variances []float64, layer *network.Layer, lo, hi int) (third float64) {
	for e := lo; e < hi; e++ {
		edge, weight := layer.Edge(e), layer.Weight(e)/m.weightUnit
		var one, two, three float64 // sums of products of so many distinct squared scales
		for _, node := range edge {
			square := m.scale[node] * m.scale[node]
			one, two, three = one+square, two+one*square, three+two*square
		}
		for _, node := range edge {
			square := m.scale[node] * m.scale[node]
			variances[node] += weight * weight * square * (one - square)
		}
		third += 6 * math.Abs(weight*weight*weight) * three
	}
	return third
}

// edge is the end of the spectrum of noise whose entry (i, j) has the variance
// v_i v_j / sum(v), which is the least over t of sqrt(mean(1 / (1 - v t)) / t) with
// the mean weighted by v (Nadakuditi and Newman, 2013), plus the skew, plus the
// mean entry, by which the missing diagonal shifts every eigenvalue.
func (m *moments) edge(variances []float64) float64 {
	total := floats.Sum(variances)
	if total == 0 {
		return 0
	}
	squared := func(t float64) float64 {
		return parallel.Sum(len(variances), 1<<15, func(lo, hi int) (sum float64) {
			for _, v := range variances[lo:hi] {
				sum += v / (1 - v*t)
			}
			return sum
		}) / (total * t)
	}
	// The least lies where 1 - t max(v) is between 0 and 1/2, and the valley is wide on a log scale.
	least, largest := math.Inf(1), slices.Max(variances)
	for slack := 0.5; slack > 1e-6; slack *= 0.8 {
		next := squared((1 - slack) / largest)
		if next > least*(1-1e-3) {
			break
		}
		least = next
	}
	// The margin clears the Tracy-Widom fluctuations of the outermost eigenvalue.
	n := float64(len(variances))
	margin := 1 + max(0.05, 1.5*math.Pow(n, -2.0/3))
	return (margin*(math.Sqrt(least)+m.third/total) + math.Abs(m.sum)/(n*n)) * m.weightUnit * m.scaleUnit * m.scaleUnit
}
