// Package louvain is the partitioner louvain.
package louvain

import (
	"context"
	"math/rand/v2"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/community"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/solvers/linalg"
)

type params struct {
	Resolution float64 `default:"1" min:"0" help:"above 1 for smaller communities"`
}

// gonum reads every member of a community to weigh one move, and keeps its edges in maps.
const (
	mostNodes   = 100_000
	mostEntries = 40_000_000
)

// Component declares the partitioner.
func Component() framework.Component {
	return framework.NewPartitioner("louvain", "Maximise modularity by gonum's Louvain method, as a baseline.", partition)
}

func partition(ctx context.Context, in framework.PartitionInput, p params) (framework.Labels, error) {
	if entries := linalg.SimilarityEntries(in.Network); in.Network.Nodes > mostNodes || entries > mostEntries {
		return nil, framework.Refuse("%d nodes and %d pairs within edges are past the limits of %d and %d; use the default method",
			in.Network.Nodes, entries/2, mostNodes, mostEntries/2)
	}
	w := linalg.Similarity(in.Network)
	g := weighted{Matrix: w, unit: 1}
	if len(w.Values) > 0 {
		if least := slices.Min(w.Values); least < 0 {
			return nil, framework.Refuse("modularity takes no negative weight, such as %g; use the default method", least)
		}
		if largest := slices.Max(w.Values); largest > 0 {
			g.unit = largest
		}
	}
	if in.Sign < 0 {
		return nil, framework.Refuse("modularity finds only communities that hold their edges; leave the sign out, or use the default method")
	}
	communities := modularize(ctx, g, p.Resolution, in.Rand())
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	labels := make(framework.Labels, in.Network.Nodes)
	for label, members := range communities {
		for _, node := range members {
			labels[node.ID()] = int32(label)
		}
	}
	if in.KFixed && len(communities) != in.K {
		in.Note("louvain chooses its own number of communities, and did not use k = %d.", in.K)
	}
	return labels, nil
}

// modularize gives nil if ctx ends first.
func modularize(ctx context.Context, g graph.Graph, resolution float64, source rand.Source) (communities [][]graph.Node) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		communities = community.Modularize(g, resolution, cancellable{ctx, source}).Communities()
	}()
	<-done
	return slices.DeleteFunc(communities, func(members []graph.Node) bool { return len(members) == 0 })
}

// cancellable ends the goroutine that draws from it once ctx has ended. gonum
// takes no context, but it shuffles the nodes before every pass.
type cancellable struct {
	ctx context.Context
	rand.Source
}

func (c cancellable) Uint64() uint64 {
	if c.ctx.Err() != nil {
		runtime.Goexit()
	}
	return c.Source.Uint64()
}
