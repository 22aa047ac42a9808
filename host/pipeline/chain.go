package pipeline

import (
	"context"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
)

// State is what each step of a chain reads and extends.
type State struct {
	// Network is canonical, and best shared (launch.Caller.Share). It may be nil
	// for a chain that starts from points.
	Network *network.Network
	Points  *network.Points
	Labels  network.Labels
	Goal    framework.Goal
	// Relaxed is the answer of the latest relaxation, or nil.
	Relaxed *Relaxed
	// Steps records the calls so far.
	Steps []result.Step
}

// Chain runs resolved steps in turn. Transforms hold within the chain: the
// state that comes back has the network that went in. Its labels, if any, are
// numbered by size. k = 1 ends a chain that would give labels, with one community.
func (r *Runner) Chain(ctx context.Context, steps []manifest.Step, state State, seed uint64) (State, error) {
	entries := make([]launch.Entry, len(steps))
	for i, step := range steps {
		var err error
		if entries[i], err = r.Caller.Describe(ctx, step.Use); err != nil {
			return state, err
		}
	}
	input := state.Network
	state.Steps = slices.Clip(state.Steps)
	for i, step := range steps {
		goal, err := r.Goal(state.Goal, step.With["k"], nil)
		if err != nil {
			return state, err
		}
		if goal.K == 1 && slices.ContainsFunc(entries, givesLabels) {
			state.Goal, state.Labels = goal, make(network.Labels, state.rows())
			break
		}
		// Seeds follow the component and not the position, so that swapping one step changes no other.
		repeat := 0
		for _, earlier := range steps[:i] {
			if earlier.Use == step.Use {
				repeat++
			}
		}
		before := state.Network
		if state, err = r.step(ctx, step, entries[i], state, parallel.Derive(seed, step.Use, repeat)); err != nil {
			return state, err
		}
		if state.Network != before && i+1 < len(steps) {
			var release func()
			if state.Network, release, err = r.Caller.Share(state.Network.Canonical()); err != nil {
				return state, err
			}
			defer release()
		}
	}
	state.Network = input
	return state, nil
}

func givesLabels(entry launch.Entry) bool {
	return entry.Role == framework.Clusterer || entry.Role == framework.Partitioner
}

func (s *State) rows() int {
	if s.Network != nil {
		return s.Network.Nodes
	}
	return s.Points.Rows
}

func (r *Runner) step(ctx context.Context, step manifest.Step, entry launch.Entry, state State, seed uint64) (State, error) {
	request := &framework.Request{Seed: seed, Goal: state.Goal, Network: state.Network}
	switch {
	case entry.Role == framework.Relaxation:
		return r.relax(ctx, step, entry, state, request)
	case entry.Role == framework.Clusterer, entry.Has(framework.NeedsPoints):
		request.Points = state.Points
		if state.Relaxed != nil && state.Relaxed.Factor == state.Points {
			request.Kind = state.Relaxed.Problem.Kind
		}
	case entry.Role != framework.Embedding:
		request.Labels = state.Labels
	}
	response, err := state.call(ctx, r, step, request)
	if err != nil {
		return state, err
	}
	switch entry.Role {
	case framework.Transform:
		state.Network = response.Network
	case framework.Embedding:
		state.Points = response.Points
	default:
		state.Labels = response.Labels.BySize()
		// One community found is no verdict that ends the chain, unless the component chose it.
		if count := len(state.Labels.Sizes()); !state.Goal.KFixed && count > 1 {
			state.Goal.K = count
		}
	}
	return state, nil
}

// call runs a step, records it, and takes its choices into the goal.
func (s *State) call(ctx context.Context, r *Runner, step manifest.Step, request *framework.Request) (*framework.Response, error) {
	response, record, err := r.Call(ctx, step, request)
	if err != nil {
		return nil, err
	}
	s.Steps = append(s.Steps, record)
	s.Goal, err = chosenGoal(request.Goal, step.Use, response.Chosen)
	return response, err
}

// WithoutIsolated is labels with the nodes that lie in no edge unassigned, numbered by size.
func WithoutIsolated(n *network.Network, labels network.Labels) network.Labels {
	isolated := n.Isolated()
	if !slices.Contains(isolated, true) {
		return labels
	}
	labels = slices.Clone(labels)
	for node, alone := range isolated {
		if alone {
			labels[node] = network.Unassigned
		}
	}
	return labels.BySize()
}
