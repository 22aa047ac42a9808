// Package derived keeps what the built-in components make of their input network, so
// that the steps of one chain make it once. It lives as long as that *Network does.
package derived

import (
	"runtime"
	"slices"
	"sync"
	"weak"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
	"github.com/coterie/coterie/solvers/refine"
)

// views maps a weak.Pointer[network.Network] to the function that gives its view.
var views sync.Map

// A View is a network as methods work on it, with its nodes renumbered where that makes them faster.
type View struct {
	Network *network.Network
	// Operator is its W, formed only if that makes products cheaper.
	Operator func() linalg.Operator
	// Layout is its edges as the block model holds them.
	Layout refine.Layout
	// numbers has each node's number in Network, or is nil if they are the same.
	numbers []int32
}

// Of is the view of a canonical network.
func Of(n *network.Network) *View {
	// The view sees a copy, or it would keep its own key alive.
	key, copied := weak.Make(n), &network.Network{Nodes: n.Nodes, Layers: slices.Clone(n.Layers)}
	found, known := views.LoadOrStore(key, sync.OnceValue(func() *View {
		v := &View{Network: copied, numbers: linalg.LocalNumbers(copied)}
		if v.numbers != nil {
			v.Network = copied.Renumbered(v.numbers, copied.Nodes)
		}
		v.Operator = sync.OnceValue(func() linalg.Operator { return linalg.FromNetwork(v.Network) })
		return v
	}))
	if !known {
		runtime.AddCleanup(n, func(key weak.Pointer[network.Network]) { views.Delete(key) }, key)
	}
	return found.(func() *View)()
}
