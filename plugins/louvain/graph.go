package louvain

import (
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/iterator"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/coterie/coterie/framework/network"
)

// weighted is a symmetric matrix as a gonum graph. gonum's own graphs list
// neighbours in the order of a map, which would change sums from run to run.
type weighted struct {
	*network.Matrix
	// unit divides the weights, so that no product of their sums overflows.
	unit float64
}

var _ graph.WeightedUndirected = weighted{}

func (g weighted) Node(id int64) graph.Node {
	if id < 0 || id >= int64(g.Rows()) {
		return nil
	}
	return simple.Node(id)
}

func (g weighted) Nodes() graph.Nodes {
	return iterator.NewImplicitNodes(0, g.Rows(), func(id int) graph.Node { return simple.Node(id) })
}

func (g weighted) From(id int64) graph.Nodes {
	columns, _ := g.Row(int(id))
	return iterator.NewImplicitNodes(0, len(columns), func(i int) graph.Node { return simple.Node(columns[i]) })
}

func (g weighted) Weight(x, y int64) (float64, bool) {
	columns, values := g.Row(int(x))
	if at, found := slices.BinarySearch(columns, int32(y)); found {
		return values[at] / g.unit, true
	}
	return 0, x == y
}

func (g weighted) WeightedEdge(x, y int64) graph.WeightedEdge {
	if weight, found := g.Weight(x, y); found && x != y {
		return simple.WeightedEdge{F: simple.Node(x), T: simple.Node(y), W: weight}
	}
	return nil
}

func (g weighted) WeightedEdgeBetween(x, y int64) graph.WeightedEdge { return g.WeightedEdge(x, y) }
func (g weighted) Edge(x, y int64) graph.Edge                        { return g.WeightedEdge(x, y) }
func (g weighted) EdgeBetween(x, y int64) graph.Edge                 { return g.WeightedEdge(x, y) }
func (g weighted) HasEdgeBetween(x, y int64) bool                    { return g.WeightedEdge(x, y) != nil }
