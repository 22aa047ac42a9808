package formats

import (
	"fmt"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A piece is what one file holds. Its names are distinct, in any order, and its
// layers need not be canonical.
type piece struct {
	Source
	names      Names
	layers     []network.Layer
	attributes []attribute
	changes    network.Changes
	notes      []string
	// listed says that the file lists its nodes in the order of names, and unnamed
	// that it gives them nothing but that order.
	listed, unnamed bool
	// renamed says that the names come from a names file.
	renamed bool
	// shared counts the nodes of each name that several had.
	shared map[string]int
	// companions are the other files that were read with this one.
	companions []Source
}

func (p *piece) note(format string, args ...any) {
	if len(args) > 0 {
		format = fmt.Sprintf(format, args...)
	}
	if !slices.Contains(p.notes, format) {
		p.notes = append(p.notes, format)
	}
}

// number gives the piece so many nodes, which have only their positions.
func (p *piece) number(nodes int64, first int32) error {
	members := 0
	for i := range p.layers {
		members += len(p.layers[i].Members)
	}
	p.names, p.listed, p.unnamed = Names{count: int(nodes), first: first}, true, true
	return checkClaim(nodes, members)
}

// list gives the nodes these names in turn, keeping apart any that share one.
func (p *piece) list(names []string) {
	p.shared = tellApart(names)
	p.names, p.listed, p.unnamed = Named(names), true, false
}

// An edgeList is a layer being built. It has Offsets once sizes differ, and
// Weights once one is not 1.
type edgeList struct {
	network.Layer
	edges int
	// groups has the group of each row of an incidence table.
	groups []int32
}

func (l *edgeList) reset() {
	*l = edgeList{groups: l.groups[:0], Members: l.Members[:0], Offsets: l.Offsets[:0], Weights: l.Weights[:0]}
}

func (l *edgeList) add(weight float64, nodes ...int32) {
	l.Members = append(reserve(l.Members, len(nodes), 0), nodes...)
	l.seal(len(nodes), weight)
}

// seal makes an edge of the last members, of which there is at least one.
func (l *edgeList) seal(size int, weight float64) {
	if l.edges == 0 {
		l.Size = size
	}
	if size != l.Size {
		l.spellOffsets()
		l.Offsets = append(reserve(l.Offsets, 1, 0), int64(len(l.Members)))
	}
	if weight != 1 || len(l.Weights) > 0 {
		l.spellWeights()
		l.Weights = append(reserve(l.Weights, 1, 0), weight)
	}
	l.edges++
}

func (l *edgeList) spellOffsets() {
	l.Offsets = reserve(l.Offsets, l.edges+1-len(l.Offsets), 1)
	for e := len(l.Offsets); e <= l.edges; e++ {
		l.Offsets = append(l.Offsets, int64(e*l.Size))
	}
	l.Size = 0
}

func (l *edgeList) spellWeights() {
	for l.Weights = reserve(l.Weights, l.edges-len(l.Weights), 1); len(l.Weights) < l.edges; {
		l.Weights = append(l.Weights, 1)
	}
}

// extend adds the edges of more, which brings l to this share of its final size.
func (l *edgeList) extend(more *edgeList, share float64) {
	if more.edges == 0 {
		return
	}
	if l.edges == 0 {
		l.Size = more.Size
	}
	if l.Size != more.Size || l.Size == 0 {
		l.spellOffsets()
		more.spellOffsets()
		l.Offsets = reserve(l.Offsets, more.edges, share)
		for _, end := range more.Offsets[1:] {
			l.Offsets = append(l.Offsets, int64(len(l.Members))+end)
		}
	}
	if len(l.Weights)+len(more.Weights) > 0 {
		l.spellWeights()
		more.spellWeights()
		l.Weights = append(reserve(l.Weights, more.edges, share), more.Weights...)
	}
	l.Members = append(reserve(l.Members, len(more.Members), share), more.Members...)
	l.groups = append(reserve(l.groups, len(more.groups), share), more.groups...)
	l.edges += more.edges
}

// reserve makes room for more values. Where their share of the final count is
// known it aims a little past that: memory costs nothing until it is touched,
// whereas growing needs the old array and the new at once.
func reserve[T any](values []T, more int, share float64) []T {
	need := len(values) + more
	if need <= cap(values) {
		return values
	}
	room := 2 * need
	if share > 0 {
		room = max(need+need/4, int(min(1.1*float64(need)/share, 1<<30)))
	}
	return append(parallel.Make[T](room)[:0], values...)
}

func (l *edgeList) layer() network.Layer {
	layer := l.Layer
	if l.edges == 0 {
		layer.Size = 2
	}
	if len(layer.Weights) == 0 {
		layer.Weights = nil
	}
	return layer
}

// A layerSet sorts edges into layers by name and direction.
type layerSet struct {
	lists []*edgeList
	known map[layerKey]*edgeList
	last  *edgeList
}

type layerKey struct {
	name     string
	directed bool
}

// in is the layer of that name, which it copies if the layer is new.
func (s *layerSet) in(name []byte, directed bool) *edgeList {
	if s.last != nil && s.last.Name == string(name) && s.last.Directed == directed {
		return s.last
	}
	if s.last = s.known[layerKey{view(name), directed}]; s.last == nil {
		s.last = s.known[layerKey{composed(view(name)), directed}]
	}
	if s.last == nil {
		if s.known == nil {
			s.known = map[layerKey]*edgeList{}
		}
		s.last = &edgeList{Name: string(name), Directed: directed}
		s.known[layerKey{composed(s.last.Name), directed}], s.lists = s.last, append(s.lists, s.last)
	}
	return s.last
}

// layers has at least one.
func (s *layerSet) layers() []network.Layer {
	if len(s.lists) == 0 {
		s.in(nil, false)
	}
	layers := make([]network.Layer, len(s.lists))
	for i, l := range s.lists {
		layers[i] = l.layer()
	}
	return layers
}

// byGroup gathers nodes into one hyperedge for each of so many groups.
func byGroup(nodes, groups []int32, count int) network.Layer {
	l := network.Layer{Offsets: make([]int64, count+2), Members: make([]int32, len(nodes))}
	for _, group := range groups {
		l.Offsets[group+2]++
	}
	for g := range count {
		l.Offsets[g+2] += l.Offsets[g+1]
	}
	for i, group := range groups {
		l.Members[l.Offsets[group+1]] = nodes[i]
		l.Offsets[group+1]++
	}
	l.Offsets = l.Offsets[:count+1]
	return l
}
