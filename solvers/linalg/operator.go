// Package linalg is the linear algebra that Coterie's methods share: operators
// for networks and matrices, one block eigensolver, and dense products and
// factorisations. It is threaded, and the only home of assembly. Results do
// not depend on the thread count. The build tag purego leaves the assembly out.
package linalg

import (
	"github.com/james-bowman/sparse"
	"gonum.org/v1/gonum/mat"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// Lanes is the number of columns in a panel: a Size by Lanes matrix of float32,
// stored row after row, so that a row fills one vector register.
const Lanes = 8

// Float is the precision of a vector or a matrix.
type Float interface{ float32 | float64 }

// An Operator is a square matrix A known by its products. It is symmetric
// unless its source says otherwise. The products overwrite dst, which must not
// overlap src, and are safe for concurrent use.
type Operator interface {
	// Size is the order of A.
	Size() int
	// Apply sets the vector dst to A src.
	Apply(dst, src []float64)
	// ApplyPanel sets the panel dst to A src. Each has Size * Lanes entries.
	ApplyPanel(dst, src []float32)
}

// apply is the product of op in the precision of its arguments.
func apply[T Float](op Operator, dst, src []T) {
	switch dst := any(dst).(type) {
	case []float64:
		op.Apply(dst, any(src).([]float64))
	case []float32:
		op.ApplyPanel(dst, any(src).([]float32))
	}
}

// lanesOf is the number of columns that one product in precision T takes.
func lanesOf[T Float]() int {
	if sizeOf[T]() == 4 {
		return Lanes
	}
	return 1
}

// FromNetwork is the similarity matrix W of n, whose edges must hold no node
// twice. It lays W out where that makes products cheaper, as for a graph.
// Otherwise it works on n's own arrays, at a cost linear in the incidences.
func FromNetwork(n *network.Network) Operator {
	if op := stripeOrNil(n); op != nil {
		return op
	}
	return formedIfCheaper(n)
}

func formedIfCheaper(n *network.Network) Operator {
	// An incidence costs a read and a write, where an entry costs a read.
	if SimilarityEntries(n) <= int64(n.Incidences())*3/2 {
		return FromMatrix(similarity(n))
	}
	return Unformed(n)
}

// Adjacency is the matrix A of n, and its transpose. A directed edge from i to j
// adds its weight to A[i][j] alone, and any other edge adds as it does to W.
func Adjacency(n *network.Network) (a, transpose Operator) {
	undirected := &network.Network{Nodes: n.Nodes}
	var leaving, reaching []Operator
	for i := range n.Layers {
		if layer := &n.Layers[i]; layer.Directed {
			leaving = append(leaving, FromMatrix(pairMatrix(n.Nodes, layer, forwards)))
			reaching = append(reaching, FromMatrix(pairMatrix(n.Nodes, layer, backwards)))
		} else {
			undirected.Layers = append(undirected.Layers, *layer)
		}
	}
	if len(undirected.Layers) > 0 || len(leaving) == 0 {
		w := FromNetwork(undirected)
		leaving, reaching = append(leaving, w), append(reaching, w)
	}
	return Sum(leaving...), Sum(reaching...)
}

// FromCSR is the operator of a square matrix. It shares the values of m.
func FromCSR(m *sparse.CSR) Operator {
	raw := m.RawMatrix()
	return FromMatrix(&network.Matrix{
		Offsets: convert[int64](raw.Indptr), Columns: convert[int32](raw.Ind), Values: raw.Data,
	})
}

// FromSymmetric is the operator of a copy of m.
func FromSymmetric(m mat.Symmetric) Operator {
	n := m.SymmetricDim()
	a := NewDense[float64](n, n)
	for i := range n {
		for j := range n {
			a.Set(i, j, m.At(i, j))
		}
	}
	return FromDense(a)
}

// Degrees is the row sums of op: the weighted degrees, for a network's operator.
func Degrees(op Operator) []float64 {
	degrees := parallel.Make[float64](op.Size())
	op.Apply(degrees, Constant(op.Size(), 1))
	return degrees
}

// ToDense is the matrix of op, at the cost of Size products.
func ToDense(op Operator) Dense[float64] {
	n := op.Size()
	transpose, unit := NewDense[float64](n, n), make([]float64, n)
	for i := range n {
		unit[i] = 1
		op.Apply(transpose.Row(i), unit)
		unit[i] = 0
	}
	return transpose.T().Clone()
}
