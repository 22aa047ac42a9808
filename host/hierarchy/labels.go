package hierarchy

import (
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/pipeline"
)

// take makes labels the part's communities, less the nodes that have no edge inside it.
func (p *part) take(labels network.Labels) {
	p.labels = pipeline.WithoutIsolated(p.network, labels)
	p.blocks = blocksOf(p.network, p.labels)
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
	other := blocksOf(p.network, labels)
	if other.likelihood() <= p.blocks.likelihood() {
		return false
	}
	p.labels, p.blocks = labels, other
	return true
}

// coarsen joins communities that belong to a lower level than the rest, and reports whether it did.
func (p *part) coarsen() bool {
	groups := p.blocks.coarsest()
	if groups != nil {
		p.relabel(groups)
	}
	return groups != nil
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
