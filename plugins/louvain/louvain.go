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
	"github.com/coterie/coterie/framework/memory"
	"github.com/coterie/coterie/solvers/linalg"
	"github.com/coterie/coterie/solvers/refine"
)

type params struct {
	Resolution float64 `default:"1" min:"0" help:"above 1 for smaller communities"`
}

// gonum reads every member of a community to weigh one move, so its time grows as the square of the
// nodes. Past these sizes the same moves are made on running totals.
const (
	gonumNodes   = 2000
	gonumEntries = 200_000
)

// Component declares the partitioner.
func Component() framework.Component {
	return framework.NewPartitioner("louvain", "Maximise modularity by the Louvain method, as a baseline: gonum's up to 2,000 nodes.", partition)
}

func partition(ctx context.Context, in framework.PartitionInput, p params) (framework.Labels, error) {
	// W and its coarser copies take about 32 bytes an entry.
	if err := memory.Admit(32*float64(linalg.SimilarityEntries(in.Network)), "the pairs within edges", "use the default method"); err != nil {
		return nil, err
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
	labels, err := maximise(ctx, in, g, p.Resolution)
	if err == nil && in.KFixed && len(labels.Sizes()) != in.K {
		in.Note("louvain chooses its own number of communities, and did not use k = %d.", in.K)
	}
	return labels, err
}

func maximise(ctx context.Context, in framework.PartitionInput, g weighted, resolution float64) (framework.Labels, error) {
	if g.Rows() > gonumNodes || len(g.Columns) > gonumEntries {
		in.Record("implementation", "multilevel")
		return refine.Modularity(ctx, g.Matrix, g.unit, resolution, in.Seed)
	}
	in.Record("implementation", "gonum")
	labels := make(framework.Labels, g.Rows())
	for label, members := range modularize(ctx, g, resolution, in.Rand()) {
		for _, node := range members {
			labels[node.ID()] = int32(label)
		}
	}
	return labels, ctx.Err()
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
