package hierarchy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/result"
)

// findings are what the branches of a search add to, in any order and at any time. What they give does not depend on that order.
type findings struct {
	mutex sync.Mutex
	// numbers has a number for each subgraph's path, and deepest that of each node's lowest one.
	numbers map[string]int32
	deepest network.Labels
	// notes has one for each format.
	notes map[string]note
}

// A note is a sentence about a part.
type note struct {
	level      int
	path, text string
}

func (n note) compare(other note) int {
	return cmp.Or(cmp.Compare(n.level, other.level), cmp.Compare(n.path, other.path), cmp.Compare(n.text, other.text))
}

func newFindings(nodes int) *findings {
	return &findings{numbers: map[string]int32{}, deepest: slices.Repeat(network.Labels{network.Unassigned}, nodes), notes: map[string]note{}}
}

// place puts some nodes of the whole network in a new subgraph.
func (f *findings) place(nodes []int32, path string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	number := int32(len(f.numbers))
	f.numbers[path] = number
	for _, node := range nodes {
		f.deepest[node] = number
	}
}

// pathColumn has each node's lowest subgraph, numbered in the order of the finished tree.
func (f *findings) pathColumn(root *result.Subgraph) formats.Column {
	column, inOrder := formats.Column{Name: "path", Labels: f.deepest}, make([]int32, len(f.numbers))
	root.Walk(func(g *result.Subgraph, level int) {
		if level > 0 {
			inOrder[f.numbers[g.Path]], column.Classes = int32(len(column.Classes)), append(column.Classes, g.Path)
		}
	})
	for node, number := range f.deepest {
		if number != network.Unassigned {
			f.deepest[node] = inOrder[number]
		}
	}
	return column
}

// note tells the user something of a part. Of each kind of thing, only the highest in the tree is told.
func (f *findings) note(p *part, format string, args ...any) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	latest := note{p.level, p.Path, fmt.Sprintf(format, args...)}
	if earlier, told := f.notes[format]; !told || latest.compare(earlier) < 0 {
		f.notes[format] = latest
	}
}

func (f *findings) sentences() (texts []string) {
	for _, n := range slices.SortedFunc(maps.Values(f.notes), note.compare) {
		texts = append(texts, n.text)
	}
	return texts
}
