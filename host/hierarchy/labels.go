package hierarchy

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/pipeline"
)

// take makes labels the part's communities, less the nodes that have no edge inside it.
func (p *part) take(labels network.Labels) {
	p.labels = pipeline.WithoutIsolated(p.network, labels)
	p.blocks = p.blocksOf(p.labels)
}

// blocksOf judges by tempered weights where a few heavy edges would hide the densities.
func (p *part) blocksOf(labels network.Labels) *blocks {
	b := blocksOf(p.network, labels)
	if b == nil || p.evened() == nil {
		return b
	}
	judged := blocksOf(p.evened(), labels)
	judged.stated = b.stated
	return judged
}

// evened is the part's network with tempered weights, or nil if its own will do.
func (p *part) evened() *network.Network {
	if p.tempers && !p.weighed {
		if lifted := p.network.Lifted(); lifted != p.network {
			p.tempered = lifted
		} else if tempered, note := pipeline.TemperAlike([]*network.Network{p.network}); note != "" {
			p.tempered = tempered[0]
		}
		p.weighed = true
	}
	return p.tempered
}

// giantShare is the part of the nodes with edges that makes a component the network itself, and the others debris.
// They are debris too, however many, if all are smaller than the square root of its size.
const giantShare = 0.75

// takeComponents makes the connected components the communities, unless one is
// giant, and reports whether it did. An embedding would need a dimension for each.
func (p *part) takeComponents() bool {
	components := p.network.Components()
	sizes, joined := components.Sizes(), 0
	for _, size := range sizes {
		if size > 1 {
			joined += size
		}
	}
	if joined == 0 || float64(sizes[0]) >= giantShare*float64(joined) || sizes[1]*sizes[1] < sizes[0] {
		return false
	}
	p.take(components)
	return true
}

// count is the number of the part's communities.
func (p *part) count() int { return len(p.labels.Sizes()) }

// prefer takes other labels, with their numbers, if they make as many
// communities of the same nodes and explain the edges better.
func (p *part) prefer(labels network.Labels) bool {
	labels = slices.Clone(labels)
	for node, own := range p.labels {
		if own == network.Unassigned {
			labels[node] = own
		} else if labels[node] == network.Unassigned {
			return false
		}
	}
	if sizes := labels.Sizes(); len(sizes) != p.count() || slices.Contains(sizes, 0) {
		return false
	}
	other := p.blocksOf(labels)
	if other.likelihood() <= p.blocks.likelihood() {
		return false
	}
	p.labels, p.blocks = labels, other
	return true
}

// isLevelAbove reports whether the part's communities are a level above those of finer, each of which belongs with most of its nodes.
func (p *part) isLevelAbove(finer *part) bool {
	if finer.blocks == nil {
		return true
	}
	k := p.count()
	shared, groups := make([]float64, finer.count()*k), make(network.Labels, finer.count())
	for node, c := range finer.labels {
		if group := p.labels[node]; c|group >= 0 {
			shared[int(c)*k+int(group)]++
		}
	}
	for c := range groups {
		groups[c] = int32(floats.MaxIdx(shared[c*k:][:k]))
	}
	return finer.blocks.nestsIn(groups)
}

// coarsen joins communities that belong to a lower level than the rest.
func (p *part) coarsen(minSize int) {
	if groups := p.blocks.coarsest(); groups != nil && !p.blocks.hides(groups, minSize) {
		p.relabel(groups)
	}
}

// relabel gives each community a new number. Those that share one become one.
func (p *part) relabel(numbers network.Labels) {
	p.labels, p.blocks = slices.Clone(p.labels), p.blocks.joined(numbers)
	for node, label := range p.labels {
		if label != network.Unassigned {
			p.labels[node] = numbers[label]
		}
	}
}
