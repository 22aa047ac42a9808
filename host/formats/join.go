package formats

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// join makes one canonical network of the pieces, whose arrays it takes over.
func join(pieces []*piece, direction string) (*Data, error) {
	pieces = slices.SortedStableFunc(slices.Values(pieces), func(a, b *piece) int {
		return cmp.Or(cmp.Compare(plainName(a.Path), plainName(b.Path)), cmp.Compare(a.Digest, b.Digest))
	})
	d := &Data{Network: &network.Network{}, unnamed: true}
	if err := d.checkAlignment(pieces); err != nil {
		return nil, err
	}
	var moves [][]int32
	d.Names, moves = unite(pieces)
	d.Network.Nodes = d.Names.Len()
	for i, p := range pieces {
		d.Notes = append(d.Notes, p.notes...)
		d.unnamed = d.unnamed && p.unnamed
		d.takeNodes(p, moves[i])
		if err := d.takeLayers(p, moves[i], direction, len(pieces) > 1); err != nil {
			return nil, blame(p.Path, err)
		}
	}
	orderLayers(d.Network.Layers)
	d.noteChanges()
	return d, nil
}

// checkAlignment refuses files whose nodes cannot be matched by name.
func (d *Data) checkAlignment(pieces []*piece) error {
	shared := map[string]*piece{}
	for _, p := range pieces {
		for _, q := range pieces {
			switch {
			case p.renamed && !q.renamed && q.names.text == nil && q.names.Len() > 0:
				return network.Refuse("%s has a names file but %s has only numbers, so their nodes cannot be matched; give --names for each", shown(p.Path), shown(q.Path))
			case p.unnamed && q.unnamed && p.names.first < q.names.first:
				return network.Refuse("%s counts its nodes from %d and %s from %d; give --names for each, or save them in one format", shown(p.Path), p.names.first, shown(q.Path), q.names.first)
			}
		}
		for name := range p.shared {
			shared[name] = cmp.Or(shared[name], p)
		}
	}
	if len(shared) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(shared))
	for _, p := range pieces {
		find := p.names.finder()
		for _, name := range names {
			if first := shared[name]; find(name) >= 0 && p.shared[name] != first.shared[name] {
				return network.Refuse("%s is the name of %d nodes of %s and %d of %s, so they cannot be matched; give each a name of its own",
					quote(name), first.shared[name], shown(first.Path), max(1, p.shared[name]), shown(p.Path))
			}
		}
	}
	note := fmt.Sprintf("Several nodes share a name (%s). They are kept apart, the second as %q", some(names), names[0]+" (2)")
	if len(pieces) > 1 {
		note += ", and matched across files in the order in which each lists them; give them names of their own if that is wrong"
	}
	d.Notes = append(d.Notes, note+".")
	return nil
}

// some shows the first few of a list.
func some(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), 6)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > len(quoted) {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-len(quoted)))
	}
	return strings.Join(quoted, ", ")
}

// takeNodes keeps the order and the attributes of a piece's nodes, which move as given, if at all.
func (d *Data) takeNodes(p *piece, move []int32) {
	if p.listed && !p.unnamed || len(p.attributes) > 0 {
		for i := len(move); i < p.names.Len(); i++ {
			move = append(move, int32(i))
		}
	}
	if p.listed && move != nil {
		d.listings = append(d.listings, listing{p.Path, move})
	}
	for _, a := range p.attributes {
		at := slices.IndexFunc(d.attributes, func(b attribute) bool { return b.name == a.name })
		if at < 0 {
			at, d.attributes = len(d.attributes), append(d.attributes, attribute{a.name, make([]string, d.Names.Len())})
		}
		values, clashes := d.attributes[at].values, 0
		for i, value := range a.values {
			if known := values[move[i]]; known == "" {
				values[move[i]] = value
			} else if value != "" && value != known {
				clashes++
			}
		}
		if clashes > 0 && a.name != "id" {
			d.Notes = append(d.Notes, fmt.Sprintf("%s: attribute %s differs from another file's on %s; the other's is kept.", shown(p.Path), quote(a.name), counted(clashes, "node")))
		}
	}
}

func (d *Data) takeLayers(p *piece, move []int32, direction string, several bool) error {
	d.Changes.Add(p.changes)
	if direction != "" {
		p.layers = mergeDirections(p.layers)
	}
	for _, l := range p.layers {
		if move != nil {
			parallel.For(len(l.Members), codeGrain, func(lo, hi int) {
				for i, node := range l.Members[lo:hi] {
					l.Members[lo+i] = move[node]
				}
			})
		}
		if direction != "" {
			l.Directed = direction == "directed"
		}
		if l.Directed && l.Size != 2 {
			return fmt.Errorf("only pairs can be directed, and this file has hyperedges; leave out --directed")
		}
		if several {
			name := plainName(p.Path)
			l.Name = strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name))+"/"+l.Name, "/")
		}
		changes := l.Canonicalize(d.Network.Nodes)
		if changes.RepeatedEdges+p.changes.RepeatedEdges > 0 && network.FirstNotFinite(l.Weights) >= 0 {
			return fmt.Errorf("the weights of a repeated edge add up to infinity; scale them down")
		}
		d.Changes.Add(changes)
		d.Network.Layers = append(d.Network.Layers, l)
	}
	return nil
}

// mergeDirections puts together the layers that only their direction kept apart.
func mergeDirections(layers []network.Layer) []network.Layer {
	var merged []network.Layer
	places := map[layerKey]int{}
	for _, l := range layers {
		at, ok := places[layerKey{l.Name, !l.Directed}]
		if !ok {
			places[layerKey{l.Name, l.Directed}], merged = len(merged), append(merged, l)
			continue
		}
		var both edgeList
		both.Name = l.Name
		both.extend(&edgeList{Layer: merged[at], edges: merged[at].Edges()}, 1)
		both.extend(&edgeList{Layer: l, edges: l.Edges()}, 1)
		merged[at] = both.layer()
	}
	return merged
}

// orderLayers sorts layers by name, and tells apart those that share one.
func orderLayers(layers []network.Layer) {
	var names []string
	for _, l := range layers {
		names = append(names, l.Name)
	}
	compare, _ := nameOrder(names)
	slices.SortStableFunc(layers, func(a, b network.Layer) int {
		return cmp.Or(compare(a.Name, b.Name), cmp.Compare(flag(a.Directed), flag(b.Directed)))
	})
	for i, l := range layers {
		names[i] = l.Name
	}
	tellApart(names)
	for i := len(layers) - 1; i > 0; i-- {
		if layers[i].Directed == layers[i-1].Directed {
			layers[i].Name = strings.TrimSpace(names[i])
		}
	}
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

func (d *Data) noteChanges() {
	var done []string
	for _, change := range []struct {
		count      int
		noun, form string
	}{
		{d.Changes.Loops, "loop", "dropped %s"},
		{d.Changes.Zeros, "edge", "dropped %s of weight 0"},
		{d.Changes.RepeatedEdges, "repeated edge", "added up %s"},
		{d.Changes.RepeatedNodes, "repeated node", "dropped %s within hyperedges"},
	} {
		if change.count > 0 {
			done = append(done, fmt.Sprintf(change.form, counted(change.count, change.noun)))
		}
	}
	if done != nil {
		d.Notes = append(d.Notes, "Reading "+strings.Join(done, ", ")+".")
	}
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
