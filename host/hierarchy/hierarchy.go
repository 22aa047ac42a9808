// Package hierarchy applies a pipeline again inside each community, and groups
// the communities into motifs, after Lyzinski, Tang, Athreya, Park and Priebe (2017).
package hierarchy

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

// A search is one run of the recursion.
type search struct {
	*manifest.Hierarchy
	runner *pipeline.Runner
	seed   uint64
	// below splits the levels under the top, towards a goal with this sign.
	below  []manifest.Step
	sign   int
	result *result.Result
	*findings
}

// on is the same search through another runner.
func (s search) on(runner *pipeline.Runner) *search {
	s.runner = runner
	return &s
}

// A part is a subgraph that the recursion has reached.
type part struct {
	*result.Subgraph
	level   int
	network *network.Network
	// tempers holds unless the data names a scheme for its weights.
	tempers bool
	// tempered is the answer of evened, once weighed is set.
	tempered *network.Network
	weighed  bool
	// release is set while the network is shared with plugins.
	release func()
	// members has the whole network's number of each node.
	members []int32
	// points are in the frame of the medoid of its motif, when aligned is set. They may be nil.
	points  *network.Points
	aligned bool
	// labels are its communities, and blocks the weights between them. Both may be nil.
	labels network.Labels
	blocks *blocks
	// tiled says that the fallback made its communities, and more than manyPatches. Each of them is a patch.
	tiled, patch bool
}

// Run finds the hierarchy that m asks for. It sets the result's top-level
// Labels, which the caller scores, and its Columns, S, Tree and Nesting.
func Run(ctx context.Context, runner *pipeline.Runner, m *manifest.Manifest, data *pipeline.Dataset, r *result.Result) error {
	whole := data.Network
	s := &search{
		Hierarchy: m.Hierarchy, runner: runner, seed: m.Seed, below: m.Hierarchy.Below, result: r, findings: newFindings(whole.Nodes),
	}
	if s.below == nil {
		s.below = m.Pipeline
	}
	root := &part{network: whole, tempers: m.Data.Weights == "", Subgraph: &result.Subgraph{Nodes: whole.Nodes, Edges: whole.Edges(), Motif: result.NoMotif}}
	if root.tempers && len(s.Fallback) > 0 {
		if root.network = whole.WithoutFaces(); root.network != whole {
			s.note(root, "Every subset of each hyperedge is listed too, so only the %d edges that imply the rest were used. --weights raw keeps them all.", root.network.Edges())
		}
	}
	if err := s.splitTop(ctx, root, m, data.Init); err != nil {
		return err
	}
	r.Labels = root.labels
	if err := s.descend(ctx, root); err != nil {
		return err
	}
	s.describe(root.Subgraph)
	return nil
}

func (s *search) splitTop(ctx context.Context, root *part, m *manifest.Manifest, init network.Labels) (err error) {
	start := pipeline.State{Network: root.network, Labels: init}
	if count := len(init.Sizes()); count > 1 {
		start.Goal = framework.Goal{K: count, KFixed: true}
	}
	if start.Goal, err = s.runner.Goal(start.Goal, m.K, m.Sign); err != nil {
		return err
	}
	if s.sign = start.Goal.Sign; start.Goal.K == 0 && !fixesK(m.Pipeline) && root.takeComponents() {
		s.note(root, "The network falls into %s, so those make the top level.", result.Count(root.count(), "connected component"))
		return nil
	}
	state, err := s.split(ctx, root, m.Pipeline, start, s.seed)
	if err != nil {
		return err
	}
	s.result.Sign, s.result.Steps = state.Goal.Sign, append(s.result.Steps, state.Steps...)
	if state.Points != nil {
		s.result.Dim = state.Points.Dim
	}
	if found := len(state.Labels.Sizes()); found > root.count() && root.count() > 1 {
		s.note(root, "The pipeline's %d communities fall into %d groups with far fewer edges between them, so those make the top level.", found, root.count())
	}
	return nil
}

// descend makes the children of a part that has labels, groups them into
// motifs, and splits each motif in its turn.
func (s *search) descend(ctx context.Context, p *part) error {
	children := s.children(p)
	defer func() {
		for _, child := range children {
			child.drop()
		}
	}()
	if err := s.group(ctx, p, children); err != nil {
		return err
	}
	families := make([][]*part, len(p.Motifs))
	for _, child := range children {
		if child.Motif == result.NoMotif {
			families = append(families, []*part{child})
		} else {
			families[child.Motif] = append(families[child.Motif], child)
		}
	}
	var done atomic.Int64
	return s.runner.Spread(ctx, sizesOf(families...), func(ctx context.Context, runner *pipeline.Runner, number int) error {
		s.runner.Progress("hierarchy", fmt.Sprint("level ", p.level+2), int(done.Add(1)-1), len(families))
		return s.on(runner).descendFamily(ctx, p, families[number], number)
	})
}

// descendFamily splits the children of p that have a motif of this number, or one that has none, and then all below them.
func (s *search) descendFamily(ctx context.Context, p *part, family []*part, number int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	alike, err := s.splitFamily(ctx, family, len(p.Children) == 1)
	if err != nil {
		return err
	}
	if number < len(p.Motifs) {
		p.estimate(&p.Motifs[number], alike)
	}
	for _, child := range family {
		if p.level == 0 {
			child.keepPoints(len(p.Compared), parallel.Stream(s.seedOf(child), "points", 0))
		}
		if child.points = nil; child.labels == nil {
			child.drop()
		}
	}
	split := slices.DeleteFunc(slices.Clone(family), func(child *part) bool { return child.labels == nil })
	return s.each(ctx, split, (*search).descend)
}

// each works on some parts, side by side where that is faster.
func (s *search) each(ctx context.Context, parts []*part, work func(*search, context.Context, *part) error) error {
	return s.runner.Spread(ctx, sizesOf(slices.Collect(slices.Chunk(parts, 1))...), func(ctx context.Context, runner *pipeline.Runner, i int) error {
		return work(s.on(runner), ctx, parts[i])
	})
}

// sizesOf counts the members of the edges in each group of parts.
func sizesOf(groups ...[]*part) []int {
	sizes := make([]int, len(groups))
	for i, group := range groups {
		for _, p := range group {
			sizes[i] += p.network.Incidences()
		}
	}
	return sizes
}

// children cuts p along its labels, and lets go of its network.
func (s *search) children(p *part) []*part {
	networks, members := p.network.Split(p.labels)
	p.Split = &result.Split{Unassigned: p.Nodes, Blocks: p.blocks.densities(), Children: []*result.Subgraph{}}
	children := make([]*part, len(networks))
	for c, n := range networks {
		path := strconv.Itoa(c)
		if p.level > 0 {
			path = p.Path + "/" + path
		}
		for i, node := range members[c] {
			if p.level > 0 {
				members[c][i] = p.members[node]
			}
		}
		s.place(members[c], path)
		children[c] = &part{
			Subgraph: &result.Subgraph{Path: path, Nodes: n.Nodes, Edges: n.Edges(), Motif: result.NoMotif},
			level:    p.level + 1, network: n, tempers: p.tempers, members: members[c], patch: p.tiled,
		}
		p.Children, p.Unassigned = append(p.Children, children[c].Subgraph), p.Unassigned-n.Nodes
	}
	p.drop()
	return children
}

// share readies the part's network for several calls.
func (s *search) share(p *part) (err error) {
	if p.release == nil {
		p.network, p.release, err = s.runner.Caller.Share(p.network)
	}
	return err
}

// drop lets go of what the part holds for each node and edge.
func (p *part) drop() {
	if p.release != nil {
		p.release()
	}
	p.network, p.tempered, p.release, p.members, p.points, p.labels = nil, nil, nil, nil, nil, nil
}

// seedOf depends on the part's path alone, so a change elsewhere in the tree leaves it be.
func (s *search) seedOf(p *part) uint64 { return parallel.Derive(s.seed, "subgraph "+p.Path, 0) }

// describe writes the finished tree into the result.
func (s *search) describe(root *result.Subgraph) {
	r := s.result
	r.Tree, r.Nesting = &result.Tree{Version: result.Version, Root: root}, &result.Nesting{Motifs: len(root.Motifs)}
	root.Walk(func(g *result.Subgraph, level int) {
		if r.Levels = max(r.Levels, level); g.Split == nil {
			r.Leaves++
		}
	})
	r.S = &result.NamedMatrix{Values: slices.Concat(root.S...)}
	for _, child := range root.Compared {
		r.S.Names = append(r.S.Names, strconv.Itoa(child))
	}
	motifs := slices.Clone(r.Labels)
	for node, community := range r.Labels {
		if community != network.Unassigned {
			motifs[node] = int32(root.Children[community].Motif)
		}
	}
	r.Columns, r.Notes = []formats.Column{s.pathColumn(root), {Name: "motif", Labels: motifs}}, append(r.Notes, s.sentences()...)
}
