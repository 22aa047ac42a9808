package pipeline

import (
	"context"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
)

// signReader is the built-in relaxation that settles the sign for one that cannot.
const signReader = "spectral"

// Relaxed is a relaxation's solution, after the host's checks.
type Relaxed struct {
	*network.Solution
	// Verified says that the bound is proved: by a built-in solver, or by the
	// host from another program's dual vector.
	Verified bool
}

func (r *Runner) relax(ctx context.Context, step manifest.Step, entry launch.Entry, state State, request *framework.Request) (State, error) {
	if err := r.prepare(request, step, entry); err != nil {
		return state, err
	}
	if request.Goal.K == 1 {
		return state, network.Refuse("%s: k is 1, so there is nothing to solve", step.Use)
	}
	if request.Problem().Sign == 0 && !entry.Has(framework.ChoosesSign) {
		reading := *request
		response, _, err := r.Call(ctx, manifest.Use(signReader), &reading)
		if err != nil {
			return state, err
		}
		request.Goal.Sign = response.Solution.Problem.Sign
	}
	response, err := state.call(ctx, r, step, request)
	if err != nil {
		return state, err
	}
	state.Relaxed = &Relaxed{Solution: response.Solution, Verified: entry.Plugin == ""}
	if entry.Plugin != "" {
		if err := state.verify(ctx, entry, request); err != nil {
			return state, err
		}
	}
	problem := state.Relaxed.Problem
	state.Points, state.Goal.Sign = state.Relaxed.Factor, problem.Sign
	if state.Goal.K == 0 {
		state.Goal.K, state.Goal.KFixed = problem.K, true
	}
	return state, nil
}

// Certifies reports whether labels are the program's unique optimum.
func (r *Relaxed) Certifies(labels network.Labels) bool {
	if !r.Unique || !r.Verified || r.Factor.Dim != 1 || len(labels) == 0 {
		return false
	}
	for node, label := range labels {
		together := (r.Factor.Coords[node] > 0) == (r.Factor.Coords[0] > 0)
		if label == network.Unassigned || label > 1 || (label == labels[0]) != together {
			return false
		}
	}
	return true
}
