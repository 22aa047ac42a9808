// Package similarity gives the built-in components the similarity matrix W of
// their input, so that the steps of one chain build it once. What it keeps for
// a network lives as long as that *Network does.
package similarity

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

type entry struct {
	sync.Mutex
	operator linalg.Operator
	matrix   *network.Matrix
}

// entries maps a weak.Pointer[network.Network] to its *entry.
var entries sync.Map

func entryOf(n *network.Network) *entry {
	key := weak.Make(n)
	found, known := entries.LoadOrStore(key, new(entry))
	if !known {
		runtime.AddCleanup(n, func(key weak.Pointer[network.Network]) { entries.Delete(key) }, key)
	}
	return found.(*entry)
}

// Operator is W as an operator, formed only if that makes its products cheaper.
func Operator(n *network.Network) linalg.Operator {
	e := entryOf(n)
	e.Lock()
	defer e.Unlock()
	if e.operator == nil {
		if e.matrix != nil && len(e.matrix.Columns) <= 2*n.Edges() {
			e.operator = linalg.FromMatrix(e.matrix)
		} else {
			// The operator sees a copy, or it would keep its own key alive.
			e.operator = linalg.FromNetwork(&network.Network{Nodes: n.Nodes, Layers: slices.Clone(n.Layers)})
		}
	}
	return e.operator
}

// Matrix is W formed. Ask linalg.SimilarityEntries first whether it will fit.
func Matrix(n *network.Network) *network.Matrix {
	e := entryOf(n)
	e.Lock()
	defer e.Unlock()
	if e.matrix == nil {
		e.matrix = linalg.Formed(e.operator)
	}
	if e.matrix == nil {
		e.matrix = linalg.Similarity(n)
	}
	return e.matrix
}
