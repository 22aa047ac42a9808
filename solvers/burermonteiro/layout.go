package burermonteiro

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/certificate"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// largeEdge is the size above which a hyperedge may be kept as a running sum, and not as pairs.
	largeEdge = 32
	// sparseDegree is the mean degree up to which the order of a sweep is worth choosing.
	sparseDegree = 32
)

// A layout says what pulls on each node.
//
// The block of a sweep has a row for each node, then the balance multiplier, and
// then the sum of each large hyperedge.
type layout struct {
	nodes    int
	balanced bool
	// pairs is W without the large hyperedges.
	pairs *network.Matrix
	// large holds those hyperedges, and largeAt lists the ones at each node.
	large   []hyperedge
	largeAt [][]int32
	// degree is about the mean number of entries in a row of W.
	degree float64
	// unit turns W into the pull of a sweep, whose mean row has magnitudes that sum to 1.
	unit float64
	// reach is that sum for each row.
	reach []float64
}

type hyperedge struct {
	members []int32
	weight  float64
}

func (l *layout) multiplierRow() int { return l.nodes }
func (l *layout) largeRow(e int) int { return l.nodes + 1 + e }

func newLayout(program *certificate.Program, net *network.Network) *layout {
	l := &layout{nodes: net.Nodes, balanced: program.Balanced(), reach: slices.Clone(program.Reach()), unit: 1}
	if total := floats.Sum(l.reach); total > 0 {
		l.unit = float64(l.nodes) / total
	}
	floats.Scale(l.unit, l.reach)
	l.unit = math.Copysign(l.unit, program.Weight)
	if rest := l.takeLarge(net); rest != nil {
		l.pairs = linalg.Similarity(rest)
	} else {
		l.pairs = program.Matrix()
	}
	l.degree = float64(program.Entries) / float64(l.nodes)
	return l
}

// takeLarge sets the large hyperedges aside and gives the rest of the network,
// or nil if that would not make a sweep much cheaper.
func (l *layout) takeLarge(net *network.Network) *network.Network {
	var large []hyperedge
	var incidences, pairs float64
	for i := range net.Layers {
		layer := &net.Layers[i]
		if 0 < layer.Size && layer.Size <= largeEdge {
			continue
		}
		for e := range layer.Edges() {
			if edge := layer.Edge(e); len(edge) > largeEdge {
				large = append(large, hyperedge{edge, layer.Weight(e)})
				incidences, pairs = incidences+float64(len(edge)), pairs+float64(len(edge)*len(edge))
			}
		}
	}
	if min(pairs, float64(l.nodes)*float64(l.nodes)) <= largeEdge/2*incidences {
		return nil
	}
	l.large, l.largeAt = large, make([][]int32, l.nodes)
	for e, edge := range large {
		for _, node := range edge.members {
			l.largeAt[node] = append(l.largeAt[node], int32(e))
		}
	}
	return withoutLarge(net)
}

func withoutLarge(net *network.Network) *network.Network {
	var edges [][]int32
	var weights []float64
	var kept []network.Layer
	for _, layer := range net.Layers {
		if 0 < layer.Size && layer.Size <= largeEdge {
			kept = append(kept, layer)
			continue
		}
		for e := range layer.Edges() {
			if edge := layer.Edge(e); len(edge) <= largeEdge {
				edges, weights = append(edges, edge), append(weights, layer.Weight(e))
			}
		}
	}
	rest := network.Hypergraph(net.Nodes, edges, weights)
	rest.Layers = append(rest.Layers, kept...)
	return rest
}

func (l *layout) ownOrder() []int32 {
	order := make([]int32, l.nodes)
	for i := range order {
		order[i] = int32(i)
	}
	return order
}

// colourOrder visits a sparse graph colour by colour, so that an update seldom waits
// for the one before, and by degree within a colour, so that the processor foresees
// the length of each row.
func (l *layout) colourOrder() []int32 {
	m, n, order := l.pairs, l.nodes, l.ownOrder()
	if len(m.Columns) > sparseDegree*n {
		return order
	}
	colours, keys := make([]uint8, n), make([]uint64, n)
	for i := range colours {
		var taken uint64
		columns, _ := m.Row(i)
		for _, j := range columns {
			if int(j) < i {
				taken |= 1 << colours[j]
			}
		}
		colours[i] = uint8(bits.TrailingZeros64(^taken))
		keys[i] = uint64(colours[i])<<48 | uint64(min(len(columns), 2*sparseDegree))<<32 | uint64(i)
	}
	slices.Sort(keys)
	for i, key := range keys {
		order[i] = int32(key)
	}
	return order
}

// scale brings a node's field near 1, whatever its weights: only its direction counts.
func (l *layout) scale(node int32) float64 { return 1 / (l.reach[node] + 1e-9) }

func (l *layout) largeOf(node int32) []int32 {
	if l.largeAt == nil {
		return nil
	}
	return l.largeAt[node]
}
