package formats

import (
	"math"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// A collector gathers the batches of a table of edges.
type collector struct {
	*layout
	set           layerSet
	nodes, groups dictionary
	isolated      []int32
	comments      int
}

// readEdges reads a table of edges from one row onwards.
func (in *input) readEdges(d dialect, l *layout, from row) (*collector, error) {
	c := &collector{layout: l}
	if in.columns != nil && c.readColumns(in.columns, from) {
		return c, nil
	}
	return c, in.scanBlocks(d, from, l.parse, c.commit)
}

func (c *collector) commit(b *batch, share float64) error {
	c.nodes.settle(b.Members, b.nodeQueue)
	c.groups.settle(b.groups, b.groupQueue)
	c.comments += b.comments
	var queue []waiting
	for _, name := range b.isolated {
		c.isolated = addCode(c.isolated, &queue, name)
	}
	c.nodes.settle(c.isolated, queue)
	if c.layer == none && c.kind == none {
		c.set.in(nil, c.directed).extend(&b.edgeList, share)
		return nil
	}
	b.Layer = b.layer()
	for e := range b.edges {
		var name []byte
		if c.layer != none {
			name = b.layers[e]
		}
		list := c.set.in(name, c.directed || c.kind != none && b.directions[e])
		list.add(b.Weight(e), b.Edge(e)...)
		if c.group != none {
			list.groups = append(list.groups, b.groups[e])
		}
	}
	return nil
}

// piece is the network of a table whose cells are names.
func (c *collector) piece() *piece {
	p := &piece{Format: c.format, layers: c.set.layers()}
	codes := [][]int32{c.isolated}
	for _, l := range p.layers {
		codes = append(codes, l.Members)
	}
	p.names = c.nodes.decode(codes...)
	for i, list := range c.set.lists {
		switch {
		case c.group != none:
			p.layers[i] = c.gatherGroups(p, list)
		case c.format == "adjlist":
			p.layers[i] = stars(&p.layers[i])
		}
	}
	if words := c.nodes.count; words <= 5 && 4*words <= p.names.Len() && !allCells(c.nodes.names(), isInteger) {
		p.note("the nodes are numbers but for %s; check that those are nodes too", some(slices.Sorted(slices.Values(c.nodes.names()))))
	}
	if c.comments > 0 {
		p.note("skipped %s among the edges for starting with # or %%; quote a name that starts so", counted(c.comments, "line"))
	}
	return p
}

// gatherGroups turns rows of one node into a hyperedge for each group.
func (c *collector) gatherGroups(p *piece, rows *edgeList) network.Layer {
	// Numbering the groups again within the layer keeps many layers cheap.
	var local dictionary
	for i, code := range rows.groups {
		rows.groups[i] = local.index([]byte{byte(code), byte(code >> 8), byte(code >> 16), byte(code >> 24)})
	}
	l := byGroup(rows.Members, rows.groups, local.count)
	l.Name = rows.Name
	if len(rows.Weights) == 0 {
		return l
	}
	l.Weights = make([]float64, local.count)
	for g := range l.Weights {
		l.Weights[g] = math.NaN()
	}
	for i, g := range rows.groups {
		if !math.IsNaN(l.Weights[g]) && l.Weights[g] != rows.Weights[i] {
			p.note("the weights differ within a group, so they are not the groups' weights and were left out")
			l.Weights = nil
			break
		}
		l.Weights[g] = rows.Weights[i]
	}
	return l
}

// stars joins the first node of each row to each of the others.
func stars(rows *network.Layer) network.Layer {
	var pairs edgeList
	for e := range rows.Edges() {
		row := rows.Edge(e)
		for _, neighbour := range row[1:] {
			pairs.add(1, row[0], neighbour)
		}
	}
	return pairs.layer()
}
