package sbm

import (
	"context"
	"fmt"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// A Block is a set of nodes, which may be split into smaller blocks.
type Block struct {
	// Size counts the nodes. It is the sum over Parts if there are any.
	Size  int
	Parts []Block
	// P is the probability of an edge between two of its nodes that share no part.
	P float64
	// Matrix, if not nil, takes the place of P: entry (a, b) is the probability
	// of an edge from part a to part b. Its diagonal is not read.
	Matrix [][]float64
	// Motif is a number that blocks of one structure share, or 0.
	Motif int
}

// A Blockmodel is a stochastic block model, nested to any depth.
type Blockmodel struct {
	Root     Block
	Directed bool
	// Propensity, unless zero, corrects degrees (Karrer and Newman, 2011). Each node
	// draws a value, scaled to mean 1 in its innermost block, that multiplies
	// the probabilities of its edges. Products above 1 count as 1.
	Propensity PowerLaw
}

// Degree is the mean degree, or out-degree, without degree correction.
func (b Block) Degree() float64 { return b.ends() / float64(b.Size) }

func (b Block) ends() (total float64) {
	if len(b.Parts) == 0 {
		return b.P * float64(b.Size) * float64(b.Size-1)
	}
	for i, part := range b.Parts {
		if total += part.ends(); b.Matrix == nil {
			total += b.P * float64(part.Size) * float64(b.Size-part.Size)
			continue
		}
		for j, other := range b.Parts {
			if i != j {
				total += b.Matrix[i][j] * float64(part.Size) * float64(other.Size)
			}
		}
	}
	return total
}

// Scaled is the block with every probability multiplied by factor.
func (b Block) Scaled(factor float64) Block {
	b.P, b.Parts, b.Matrix = b.P*factor, slices.Clone(b.Parts), slices.Clone(b.Matrix)
	for i, part := range b.Parts {
		b.Parts[i] = part.Scaled(factor)
	}
	for i, row := range b.Matrix {
		b.Matrix[i] = make([]float64, len(row))
		for j, p := range row {
			b.Matrix[i][j] = p * factor
		}
	}
	return b
}

// FromMatrix is the block with parts of these sizes, and this matrix of probabilities.
func FromMatrix(sizes []int, matrix [][]float64) (Block, error) {
	b := Block{Matrix: matrix}
	if err := CheckMatrix("blocks", matrix, len(sizes), true); err != nil {
		return b, err
	}
	for i, size := range sizes {
		b.Size, b.Parts = b.Size+size, append(b.Parts, Block{Size: size, P: matrix[i][i]})
	}
	return b, nil
}

// CheckMatrix refuses a matrix that is not of this order, or not symmetric in an undirected model.
func CheckMatrix(name string, matrix [][]float64, order int, directed bool) error {
	if len(matrix) != order || slices.ContainsFunc(matrix, func(row []float64) bool { return len(row) != order }) {
		return network.Refuse("%s must be %d by %d: a row and a column for each block", name, order, order)
	}
	for i, row := range matrix {
		for j, p := range row {
			if !directed && p != matrix[j][i] {
				return network.Refuse("entries (%d, %d) and (%d, %d) of %s differ; only a directed model allows that", i+1, j+1, j+1, i+1, name)
			}
		}
	}
	return nil
}

func (b Block) validate(directed bool) error {
	for _, p := range append(slices.Concat(b.Matrix...), b.P) {
		if !(p >= 0 && p <= 1) {
			return network.Refuse("an edge would have probability %.4g, outside 0 to 1; lower the degree or the density, or use larger blocks", p)
		}
	}
	if b.Matrix != nil {
		if err := CheckMatrix("blocks", b.Matrix, len(b.Parts), directed); err != nil {
			return err
		}
	}
	for _, part := range b.Parts {
		if err := part.validate(directed); err != nil {
			return err
		}
	}
	return nil
}

// A placed block has been given its nodes.
type placed struct {
	*Block
	nodes []int32
}

func (p placed) parts() []placed {
	parts, rest := make([]placed, len(p.Parts)), p.nodes
	for i := range p.Parts {
		parts[i], rest = placed{&p.Parts[i], rest[:p.Parts[i].Size]}, rest[p.Parts[i].Size:]
	}
	return parts
}

// levels lists the blocks at each depth from 1. A block without parts stands for itself further down.
func (p placed) levels() (levels [][]placed) {
	for level := []placed{p}; len(levels) == 0 || slices.ContainsFunc(level, func(b placed) bool { return len(b.Parts) > 0 }); {
		var next []placed
		for _, b := range level {
			if next = append(next, b.parts()...); len(b.Parts) == 0 {
				next = append(next, b)
			}
		}
		level, levels = next, append(levels, next)
	}
	return levels
}

// Blockmodel samples m in time linear in its nodes and edges. The truth is
// "community" and "motif" for the root's parts, then "community-2" and "motif-2"
// for theirs, and so on. A level without motifs has no labels for them.
func (s Sampler) Blockmodel(ctx context.Context, m Blockmodel) (*network.Network, []network.Labelling, error) {
	if err := m.Root.validate(m.Directed); err != nil {
		return nil, nil, err
	}
	members := m.Root.ends()
	if m.Directed {
		members *= 2
	}
	if err := s.Admit(m.Root.Size, members); err != nil {
		return nil, nil, err
	}
	root := placed{&m.Root, s.shuffled(m.Root.Size)}
	levels, g := root.levels(), &graph{directed: m.Directed}
	if m.Propensity != (PowerLaw{}) {
		g.reach = s.propensities(m, levels[len(levels)-1])
		g.affinity = func(i, j int32) float64 { return g.reach[i] * g.reach[j] }
	}
	g.block(root)
	n, err := s.graph(ctx, m.Root.Size, g)
	return n, truthOf(m.Root.Size, levels), err
}

func (s Sampler) propensities(m Blockmodel, leaves []placed) []float64 {
	values, r := make([]float64, m.Root.Size), parallel.Stream(s.Seed, "propensities", 0)
	for _, leaf := range leaves {
		var sum float64
		for _, node := range leaf.nodes {
			values[node] = m.Propensity.draw(r)
			sum += values[node]
		}
		for _, node := range leaf.nodes {
			values[node] *= float64(leaf.Size) / sum
		}
	}
	return values
}

func (g *graph) block(b placed) {
	parts := b.parts()
	switch {
	case len(parts) == 0:
		g.within(g.bands(b.nodes), b.P)
	case b.Matrix == nil:
		g.across(b.nodes, parts, b.P)
	default:
		bands := make([][]band, len(parts))
		for i, part := range parts {
			bands[i] = g.bands(part.nodes)
			for j := range i {
				g.between(bands[i], bands[j], b.Matrix[i][j], b.Matrix[j][i])
			}
		}
	}
	for _, part := range parts {
		g.block(part)
	}
}

// across joins different parts by halving their list, which takes k rectangles and not k^2.
func (g *graph) across(nodes []int32, parts []placed, p float64) {
	half, split := len(parts)/2, 0
	if half == 0 {
		return
	}
	for _, part := range parts[:half] {
		split += part.Size
	}
	g.between(g.bands(nodes[:split]), g.bands(nodes[split:]), p, p)
	g.across(nodes[:split], parts[:half], p)
	g.across(nodes[split:], parts[half:], p)
}

func truthOf(nodes int, levels [][]placed) (truth []network.Labelling) {
	for depth, level := range levels {
		suffix := ""
		if depth > 0 {
			suffix = fmt.Sprint("-", depth+1)
		}
		communities := make(network.Labels, nodes)
		for label, b := range level {
			for _, node := range b.nodes {
				communities[node] = int32(label)
			}
		}
		truth = append(truth, network.Labelling{Name: "community" + suffix, Labels: communities})
		if slices.ContainsFunc(level, func(b placed) bool { return b.Motif != 0 }) {
			truth = append(truth, network.Labelling{Name: "motif" + suffix, Labels: motifsOf(level, communities)})
		}
	}
	return truth
}

// motifsOf numbers the motifs in the order in which blocks first show them.
func motifsOf(level []placed, communities network.Labels) network.Labels {
	numbers, ofBlock := map[int]int32{}, make([]int32, len(level))
	for i, b := range level {
		if _, seen := numbers[b.Motif]; !seen {
			numbers[b.Motif] = int32(len(numbers))
		}
		ofBlock[i] = numbers[b.Motif]
	}
	motifs := make(network.Labels, len(communities))
	for node, label := range communities {
		motifs[node] = ofBlock[label]
	}
	return motifs
}
