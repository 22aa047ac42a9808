package result

import (
	"fmt"
	"strconv"
	"strings"
)

// Nesting is a hierarchy's part of result.json.
type Nesting struct {
	// Motifs counts the motifs at the top level.
	Motifs int `json:"motifs"`
	// Levels is the depth of the tree, and Leaves counts the communities that are not split.
	Levels int `json:"levels"`
	Leaves int `json:"leaves"`
}

// A Tree is tree.json. Its root is the whole network, and always has a Split.
type Tree struct {
	Version int       `json:"version"`
	Root    *Subgraph `json:"root"`
}

// A Subgraph is one community of a tree.
type Subgraph struct {
	// Path is the community's number at each level, as in "2/0". The root's is empty.
	Path  string `json:"path"`
	Nodes int    `json:"nodes"`
	Edges int    `json:"edges"`
	// Motif is its place in its parent's Motifs, or NoMotif.
	Motif int `json:"motif"`
	// Stop says why it has no Split.
	Stop Stop `json:"stop,omitempty"`
	// Points is a sample of a top-level community's points, in at most three
	// dimensions and in the frame of its motif's medoid. PointParts has the child
	// that holds each, or -1.
	Points     [][]float32 `json:"points,omitempty"`
	PointParts []int32     `json:"point_parts,omitempty"`
	*Split
}

// NoMotif is the motif of a subgraph that was compared with no other.
const NoMotif = -1

// A Stop is a reason not to split a subgraph.
type Stop string

// The reasons.
const (
	TooSmall    Stop = "size"
	TooDeep     Stop = "depth"
	NoStructure Stop = "no-structure"
	// Refused means that a component turned the subgraph down. The result's notes say why.
	Refused Stop = "refused"
)

// A Split is the communities of a subgraph, and how they compare.
type Split struct {
	// Unassigned counts the nodes that are in no child.
	Unassigned int `json:"unassigned"`
	// Blocks is the mean weight from a node of each child to a node of each. It is
	// nil for more than 256 children.
	Blocks [][]float64 `json:"blocks,omitempty"`
	// Compared lists the children that the matrices below have a row for, and that
	// the dendrogram has as leaves. All but S may be nil.
	Compared []int       `json:"compared"`
	S        [][]float64 `json:"S"`
	Critical [][]float64 `json:"critical,omitempty"`
	Effects  [][]float64 `json:"effects,omitempty"`
	PValues  [][]float64 `json:"p_values,omitempty"`
	Adjusted [][]float64 `json:"adjusted_p_values,omitempty"`
	// Dim is the dimension in which the children were embedded.
	Dim        int         `json:"dim,omitempty"`
	Dendrogram []Merge     `json:"dendrogram,omitempty"`
	Motifs     []Motif     `json:"motifs"`
	Children   []*Subgraph `json:"children"`
}

// A Merge joins two clusters of a dendrogram. With n leaves, cluster i < n is
// leaf i, and cluster n + m is the result of merge m.
type Merge struct {
	Left   int     `json:"left"`
	Right  int     `json:"right"`
	Height float64 `json:"height"`
}

// A Motif is children that share a structure.
type Motif struct {
	// Members are places in Children. The medoid is the one nearest to the rest.
	Members []int `json:"members"`
	Medoid  int   `json:"medoid"`
	// Blocks is the mean weight between the members' own children, and Shares the
	// part of the nodes in each. Members that are not split make one block.
	Blocks [][]float64 `json:"blocks,omitempty"`
	Shares []float64   `json:"shares,omitempty"`
}

// Walk calls visit on s, at level 0, and then on every subgraph below it.
func (s *Subgraph) Walk(visit func(s *Subgraph, level int)) { s.walk(0, visit) }

func (s *Subgraph) walk(level int, visit func(*Subgraph, int)) {
	if visit(s, level); s.Split != nil {
		for _, child := range s.Children {
			child.walk(level+1, visit)
		}
	}
}

// nestingAnswer is a hierarchy's answer in a sentence.
func (s *Summary) nestingAnswer() string {
	if s.Communities <= 1 {
		return fmt.Sprintf("Found no community structure among %s: they form one community.", Count(s.Nodes, "node"))
	}
	answer := fmt.Sprintf("Found %s in %s among %s", Count(s.Communities, "community"), Count(s.Motifs, "motif"), Count(s.Nodes, "node"))
	if s.Levels > 1 {
		answer += fmt.Sprintf("; they split into %s over %s", Count(s.Leaves, "part"), Count(s.Levels, "level"))
	}
	return answer + "."
}

// nestingLines are a hierarchy's lines of the printed summary.
func (r *Result) nestingLines() (lines []Line) {
	const shown = 12
	if r.Tree == nil || r.Communities <= 1 {
		return nil
	}
	motifs := r.Tree.Root.Motifs
	for number, motif := range motifs[:min(shown, len(motifs))] {
		text := "community "
		if len(motif.Members) > 1 {
			text = "communities "
		}
		text += listed(motif.Members, shown, strconv.Itoa)
		if len(motif.Shares) > 1 {
			text += "; blocks with shares " + listed(motif.Shares, shown, func(x float64) string { return fmt.Sprintf("%.2f", x) })
		}
		lines = append(lines, Line{fmt.Sprint("motif ", number), text})
	}
	if len(motifs) > shown {
		lines = append(lines, Line{"", fmt.Sprintf("and %s more in %s", Grouped(len(motifs)-shown), TreeFile)})
	}
	return lines
}

// listed writes the first values with commas between, and counts the rest.
func listed[T any](values []T, most int, word func(T) string) string {
	var words []string
	for _, value := range values[:min(most, len(values))] {
		words = append(words, word(value))
	}
	text := strings.Join(words, ", ")
	if len(values) > most {
		text += fmt.Sprintf(" and %s more", Grouped(len(values)-most))
	}
	return text
}
