package refine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/coterie/coterie/framework/network"
)

// A Result is labels, and what the model makes of them.
type Result struct {
	// Labels leaves unassigned the nodes that the edges say nothing about.
	Labels network.Labels
	// K counts the communities.
	K int
	// Sign is 1 when, on the whole, positive weights lie within communities, and
	// -1 when between them. It is 0 for one community.
	Sign int
	// Evidence is the description length that the labels save, in nats.
	Evidence float64
	Weights  []Weight
}

// A Refiner moves nodes, in sweeps, to the community in which they are most
// probable, and estimates the rates again after each sweep. It undoes a sweep that
// would lower the posterior probability, and then stops. It never empties a
// community. A sweep takes time linear in the members of the edges.
type Refiner struct {
	// Sweeps is the most sweeps. The default is 100.
	Sweeps int
	// Seed orders the nodes.
	Seed uint64
	// Deadline, unless zero, is when to give the labels so far.
	Deadline time.Time
	// Layout, unless nil, may hold the network as an earlier call laid it out.
	Layout *Layout
	// Observe, unless nil, hears the log posterior against chance, at the start and after each sweep.
	Observe func(sweep int, objective float64)
}

// Refine improves labels of a canonical network. Unassigned nodes first take the
// label of the nearest node that has one, and stay unassigned if there is none.
func (r Refiner) Refine(ctx context.Context, n *network.Network, labels network.Labels) (*Result, error) {
	if err := suits(labels, n); err != nil {
		return nil, err
	}
	layout := r.Layout.of(n)
	f := layout.starred().fitGiven(labels)
	if f.k() > 1 && f.mayNeedPairs() {
		if other := layout.paired().fitGiven(labels); other.outdoesStars(f) {
			f = other
		}
	}
	return layout.result(r.polish(ctx, f, true, 0)), ctx.Err()
}

func suits(labels network.Labels, n *network.Network) error {
	if err := labels.Validate(n.Nodes); err != nil {
		return network.Refuse("the starting labels do not suit the network: %w", err)
	}
	return nil
}

// fitGiven fits labels from outside, which may be partial.
func (v view) fitGiven(labels network.Labels) *fit {
	labels = v.spread(slices.Concat(labels, slices.Repeat(network.Labels{network.Unassigned}, v.nodes()-len(labels))))
	left := make([]bool, v.firstCentre)
	for node, label := range labels[:v.firstCentre] {
		left[node] = label == network.Unassigned && len(v.runsOf(int32(node))) > 0
	}
	best := v.without(left).fitSoftest(labels)
	if heavy := best.onHeavyEdges(v.network); heavy != nil {
		return heavy
	}
	if best.k() > 1 && best.worthPooling() {
		if f := best.pooled().fit(labels, separate); f.outdoes(best) {
			return f
		}
	}
	return best
}

// fitSoftest softens the weights for as long as that raises the gain.
func (m *model) fitSoftest(labels network.Labels) *fit {
	best := m.fit(labels, separate)
	for softer := range m.softer() {
		f := softer.fit(labels, separate)
		if f.gain <= best.gain {
			break
		}
		best = f
	}
	return best
}

// spread hands labels on to unassigned nodes, breadth first.
func (r *rows) spread(labels network.Labels) network.Labels {
	labels = slices.Clone(labels)
	var queue []int32
	left := 0
	for node, label := range labels {
		if label != network.Unassigned {
			queue = append(queue, int32(node))
		} else if r.offsets[node] < r.offsets[node+1] {
			left++
		}
	}
	if left < len(queue) { // Then it is quicker to start from the few that have such a neighbour.
		queue = r.frontier(labels)
	}
	for ; len(queue) > 0 && left > 0; queue = queue[1:] {
		for _, other := range r.neighbours(queue[0]) {
			if labels[other] == network.Unassigned {
				labels[other], queue = labels[queue[0]], append(queue, other)
				left--
			}
		}
	}
	return labels
}

// frontier lists the nodes that have a label and a neighbour without one.
func (r *rows) frontier(labels network.Labels) (nodes []int32) {
	for node, label := range labels {
		if label == network.Unassigned {
			nodes = append(nodes, r.neighbours(int32(node))...)
		}
	}
	nodes = slices.DeleteFunc(nodes, func(node int32) bool { return labels[node] == network.Unassigned })
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func (r Refiner) late() bool { return !r.Deadline.IsZero() && time.Now().After(r.Deadline) }

// polish sweeps until a sweep gains no more than so many nats for each node. Unless
// that is 0, the sweeps after the first look only near the moves of the one before.
func (r Refiner) polish(ctx context.Context, f *fit, keepK bool, tolerance float64) *fit {
	sweeper := newSweeper(&f.rows, f.firstCentre, r.Seed)
	for sweep, settled := 0, false; ; sweep++ {
		if r.Observe != nil {
			r.Observe(sweep, f.objective)
		}
		if settled || sweep == cmp.Or(r.Sweeps, 100) || f.k() < 2 || r.late() {
			return f
		}
		moves := newLikelyMoves(f, keepK)
		if sweeper.sweep(ctx, moves, f.k(), sweep == 0 || tolerance == 0) == 0 {
			return f
		}
		next := f.fit(moves.current, f.family)
		if next.objective <= f.objective {
			return f
		}
		sweeper.stirMembers(f, next)
		f, settled = next, next.objective-f.objective <= max(tolerance, leastGain)*float64(f.active)
	}
}

// leastGain, in nats for each node, is a sweep's gain that is not worth another.
const leastGain = 1e-4
