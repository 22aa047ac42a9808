package sbm

import (
	"fmt"
	"slices"

	"github.com/coterie/coterie/framework/network"
)

// A Motif is a structure that subgraphs of any size can have.
type Motif struct {
	// Blocks is the matrix of edge probabilities between its blocks. Without
	// it, Between joins different blocks, and each has a motif from Parts.
	Blocks  [][]float64 `json:"blocks"`
	Between float64     `json:"between"`
	// Shares sizes the blocks. They are equal when it is nil.
	Shares []float64 `json:"shares"`
	// Parts, if given, has the motif of each block: its place from 1 in the
	// library, before this one. It replaces the diagonal of Blocks.
	Parts []int `json:"parts"`
}

// A Library is motifs, which may nest.
type Library []Motif

// StandardLibrary has the three motifs of the simulation of Lyzinski, Tang,
// Athreya, Park and Priebe (2017), and then five more of about their density.
func StandardLibrary() Library {
	return Library{
		{Blocks: [][]float64{{.3, .25, .25}, {.25, .3, .25}, {.25, .25, .7}}, Shares: []float64{.4, .2, .4}},
		{Blocks: [][]float64{{.4, .25, .25}, {.25, .4, .25}, {.25, .25, .4}}, Shares: []float64{.25, .5, .25}},
		{Blocks: [][]float64{{.25, .2, .2}, {.2, .8, .2}, {.2, .2, .25}}, Shares: []float64{.25, .5, .25}},
		{Blocks: [][]float64{{.55, .15}, {.15, .55}}},
		{Blocks: [][]float64{{.15, .45}, {.45, .15}}},
		{Blocks: [][]float64{{.8, .4}, {.4, .15}}, Shares: []float64{.3, .7}},
		{Blocks: [][]float64{{.65, .2, .2}, {.2, .65, .2}, {.2, .2, .65}}},
		{Blocks: [][]float64{{.45}}},
	}
}

// Block lays out the library's last motif on so many nodes.
func (l Library) Block(nodes int) (Block, error) {
	m := l[len(l)-1]
	count, shares := max(len(m.Blocks), len(m.Parts)), m.Shares
	if shares == nil {
		shares = slices.Repeat([]float64{1}, count)
	}
	if count == 0 || len(shares) != count || m.Parts != nil && len(m.Parts) != count {
		return Block{}, network.Refuse("%d rows of blocks, %d shares and %d parts; give blocks or parts, and equally many of whatever is given",
			len(m.Blocks), len(m.Shares), len(m.Parts))
	}
	sizes, err := Apportion(nodes, shares)
	if err != nil {
		return Block{}, err
	}
	b := Block{Size: nodes, Parts: make([]Block, count), P: m.Between}
	if m.Blocks != nil {
		if b, err = FromMatrix(sizes, m.Blocks); err != nil {
			return b, err
		}
	}
	for i, part := range m.Parts {
		if part < 1 || part >= len(l) {
			return b, network.Refuse("a part has motif %d, but only the %d listed before it can be used, counted from 1", part, len(l)-1)
		}
		if b.Parts[i], err = l[:part].Block(sizes[i]); err != nil {
			return b, fmt.Errorf("motif %d: %w", part, err)
		}
	}
	b.Motif = len(l)
	return b, nil
}
