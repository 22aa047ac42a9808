// Package sbmtest has the pairs of models on which two-sample tests of
// networks are checked for level and power.
package sbmtest

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/solvers/sbm"
)

// A Model is a block model whose nodes draw their blocks independently. That is
// the null that a test must survive: blocks of fixed sizes are an easier one.
type Model struct {
	Nodes  int
	Blocks [][]float64
	// Shares defaults to equal ones.
	Shares   []float64
	Directed bool
	// Propensity, unless zero, corrects degrees.
	Propensity sbm.PowerLaw
	// LogWeight, if positive, is the standard deviation of log-normal weights.
	LogWeight float64
	// Matched gives every sample the same blocks on the same nodes.
	Matched bool
}

// Sized is the model on so many nodes.
func (m Model) Sized(nodes int) Model {
	m.Nodes = nodes
	return m
}

// Sample draws a canonical network.
func (m Model) Sample(ctx context.Context, seed uint64) (*network.Network, error) {
	rng := parallel.Stream(seed, "model", 0)
	root, err := sbm.FromMatrix(m.sizes(rng), m.Blocks)
	if err != nil {
		return nil, err
	}
	n, truth, err := sbm.Sampler{Seed: seed}.Blockmodel(ctx, sbm.Blockmodel{Root: root, Directed: m.Directed, Propensity: m.Propensity})
	if err != nil {
		return nil, err
	}
	layer := &n.Layers[0]
	if m.Matched {
		_, members := n.Canonical().Split(truth[0].Labels)
		place := make([]int32, n.Nodes)
		for at, node := range slices.Concat(members...) {
			place[node] = int32(at)
		}
		for i, node := range layer.Members {
			layer.Members[i] = place[node]
		}
	}
	if m.LogWeight > 0 {
		layer.Weights = make([]float64, layer.Edges())
		for e := range layer.Weights {
			layer.Weights[e] = math.Exp(m.LogWeight * rng.NormFloat64())
		}
	}
	return n.Canonical(), nil
}

func (m Model) sizes(rng *rand.Rand) []int {
	shares := m.Shares
	if shares == nil {
		shares = slices.Repeat([]float64{1}, len(m.Blocks))
	}
	if m.Matched {
		rng = parallel.Stream(0, "matched", 0)
	}
	sizes, block := make([]int, len(shares)), distuv.NewCategorical(shares, rng)
	for range m.Nodes {
		sizes[int(block.Rand())]++
	}
	return sizes
}

// A Case is two models to compare.
type Case struct {
	Name   string
	Models [2]Model
}

// Planted has k equal blocks, and so an eigenvalue repeated k - 1 times.
func Planted(nodes, k int, within, between float64) Model {
	m := Model{Nodes: nodes}
	for block := range k {
		m.Blocks = append(m.Blocks, slices.Repeat([]float64{between}, k))
		m.Blocks[block][block] = within
	}
	return m
}

// Nulls are pairs from one model.
func Nulls() []Case {
	two := Model{Nodes: 300, Blocks: [][]float64{{.5, .2}, {.2, .4}}, Shares: []float64{.4, .6}}
	repeated, negative := Planted(300, 3, .6, .2), two
	negative.Blocks = [][]float64{{.2, .5}, {.5, .1}}
	directed, weighted, heavy, uneven := two, two, two, two
	directed.Blocks, directed.Directed = [][]float64{{.5, .1}, {.3, .4}}, true
	weighted.LogWeight, heavy.LogWeight = 0.5, 1.5
	uneven.Propensity = sbm.PowerLaw{Exponent: 2, Min: 1, Max: 3}
	full := Planted(300, 1, 1, 0)
	full.LogWeight = 0.1
	// The smaller block's eigenvalue lies under the noise in the first, and at its edge in the second.
	hidden, edge := Planted(300, 2, .03, .0075), Planted(300, 2, .17, .068)
	hidden.Shares, edge.Shares = []float64{.4, .6}, []float64{.25, .75}
	var cases []Case
	for _, c := range []struct {
		name string
		Model
	}{
		{"two-blocks", two}, {"repeated", repeated}, {"negative", negative}, {"directed", directed}, {"weights", weighted},
		{"heavy-weights", heavy}, {"full-weights", full}, {"uneven-degrees", uneven}, {"no-blocks", Planted(300, 1, .3, 0)},
		{"sparse", Planted(300, 2, .08, .02)}, {"faint", Planted(300, 3, .37, .25)}, {"six-blocks", Planted(300, 6, .7, .1)},
		{"hidden-block", hidden}, {"edge-block", edge}, {"few-edges", Planted(300, 1, .015, 0)},
	} {
		cases = append(cases, Case{c.name, [2]Model{c.Model, c.Model}}, Case{c.name + "-unequal", [2]Model{c.Model, c.Sized(1200)}})
	}
	hubs := Planted(4000, 1, .004, 0)
	hubs.Propensity = sbm.PowerLaw{Exponent: 4, Min: 1, Max: 45}
	// At a mean degree of 2 no eigenvalue clears the noise, and at 3.7 the first barely does.
	blank, barely := Planted(1000, 1, .002, 0), Planted(1000, 1, .0037, 0)
	// Chance decides whether the smaller block is large enough to show.
	small := Model{Nodes: 100, Blocks: [][]float64{{.98, .034}, {.034, .105}}, Shares: []float64{.07, .93}}
	quiet := Model{Nodes: 50, Blocks: [][]float64{{.49, .03}, {.03, .49}}, Shares: []float64{.3, .7}}
	cases = append(cases, Case{"small-block", [2]Model{small, small}}, Case{"quiet-block", [2]Model{quiet, quiet}})
	nearlyComplete := Planted(100, 1, .98, 0)
	cases = append(cases, Case{"nearly-complete", [2]Model{nearlyComplete, nearlyComplete}})
	return append(cases, Case{"hubs", [2]Model{hubs, hubs}}, Case{"no-signal", [2]Model{blank, blank}}, Case{"nearly-equal", [2]Model{barely, barely.Sized(1020)}})
}

// RandomNull is a pair from a small model with 2 to 4 blocks of unequal sizes and densities.
// A fifth of them are directed, and in a quarter the second network is twice as large.
func RandomNull(number int) Case {
	rng := parallel.Stream(0, "random null", number)
	nodes, k := []int{40, 70, 120, 200}[rng.IntN(4)], 2+rng.IntN(3)
	m, density := Planted(nodes, k, 0, 0), (4+20*rng.Float64())/float64(nodes)
	m.Directed = rng.IntN(5) == 0
	for a := range k {
		m.Shares = append(m.Shares, math.Exp(0.8*rng.NormFloat64()))
		for b := range a + 1 {
			contrast := 0.5
			if a == b {
				contrast = 1 + 6*rng.Float64()
			}
			p := min(0.95, contrast*density*math.Exp(0.7*rng.NormFloat64()))
			m.Blocks[a][b], m.Blocks[b][a] = p, p
		}
	}
	other := m.Sized(nodes * (1 + rng.IntN(4)/3))
	return Case{fmt.Sprintf("%d/%d-blocks-on-%d-and-%d", number, k, nodes, other.Nodes), [2]Model{m, other}}
}

// Alternatives are pairs of small undirected graphs from different models.
func Alternatives() []Case {
	base, skewed, uneven := Planted(100, 2, .5, .2), Planted(100, 2, .5, .2), Planted(100, 2, .5, .2)
	skewed.Shares = []float64{.3, .7}
	uneven.Propensity = sbm.PowerLaw{Exponent: 2, Min: 1, Max: 2.5}
	return []Case{
		{"opposite", [2]Model{base, Planted(100, 2, .2, .5)}},
		{"stronger-blocks", [2]Model{base, Planted(100, 2, .57, .13)}},
		{"denser", [2]Model{base, Planted(100, 2, .56, .26)}},
		{"shares", [2]Model{base, skewed}},
		{"uneven-degrees", [2]Model{base, uneven}},
		{"third-block", [2]Model{base, Planted(100, 3, .6, .225)}},
		{"denser-unequal", [2]Model{base, Planted(200, 2, .55, .25)}},
	}
}
