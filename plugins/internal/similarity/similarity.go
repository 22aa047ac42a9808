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

// operators maps a weak.Pointer[network.Network] to the function that gives its operator.
var operators sync.Map

// Operator is W as an operator, formed only if that makes its products cheaper.
func Operator(n *network.Network) linalg.Operator {
	// The operator sees a copy, or it would keep its own key alive.
	key, copied := weak.Make(n), &network.Network{Nodes: n.Nodes, Layers: slices.Clone(n.Layers)}
	found, known := operators.LoadOrStore(key, sync.OnceValue(func() linalg.Operator { return linalg.FromNetwork(copied) }))
	if !known {
		runtime.AddCleanup(n, func(key weak.Pointer[network.Network]) { operators.Delete(key) }, key)
	}
	return found.(func() linalg.Operator)()
}
