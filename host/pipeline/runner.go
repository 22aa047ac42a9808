// Package pipeline loads a manifest's data and runs chains of components on it.
package pipeline

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
)

// A Runner calls the steps of one run. It is safe for concurrent use.
type Runner struct {
	Caller launch.Caller
	// Threads is what each call may use, or 0 for all.
	Threads int
	// Deadline is when iterative methods give their best answer so far. It may be zero.
	Deadline time.Time
	// TrueCount is the value of "k: truth", or 0 when there is no truth.
	TrueCount int
	// Observe hears each step's events, and an empty one as it starts. It may be nil, and must be safe for concurrent use.
	Observe func(step string, event framework.Event)

	mutex sync.Mutex
	usage launch.Usage
	used  map[string]manifest.Pin
}

// Usage adds up the calls so far. It leaves out the host's own work, such as checking a bound.
func (r *Runner) Usage() launch.Usage {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.usage
}

// Used lists the components called so far.
func (r *Runner) Used() map[string]manifest.Pin {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return maps.Clone(r.used)
}

// Progress reports on work that the host does itself.
func (r *Runner) Progress(task, stage string, done, total int) {
	r.tell(task, framework.Event{Progress: &framework.Progress{Stage: stage, Done: int64(done), Total: int64(total)}})
}

func (r *Runner) tell(step string, event framework.Event) {
	if r.Observe != nil {
		r.Observe(step, event)
	}
}

// Call runs one resolved step on the request's values, goal and seed. It fills
// in the rest of the request, and what the step says of k and sign overrides the goal.
func (r *Runner) Call(ctx context.Context, step manifest.Step, request *framework.Request) (*framework.Response, result.Step, error) {
	entry, err := r.Caller.Describe(ctx, step.Use)
	if err != nil {
		return nil, result.Step{}, err
	}
	if err := r.prepare(request, step, entry); err != nil {
		return nil, result.Step{}, err
	}
	record := result.Step{Use: step.Use, Role: entry.Role}
	r.tell(step.Use, framework.Event{})
	response, usage, err := r.Caller.Call(ctx, step.Use, request, func(event framework.Event) {
		if event.Iterate != nil {
			record.AddIterate(*event.Iterate)
		}
		r.tell(step.Use, event)
	})
	r.account(usage, map[string]manifest.Pin{entry.Name: {Version: entry.Version, Plugin: entry.Plugin, Digest: entry.Digest}})
	if err != nil {
		return nil, record, err
	}
	record.Seconds, record.Remarks = usage.Wall.Seconds(), response.Remarks
	return response, record, nil
}

func (r *Runner) account(usage launch.Usage, used map[string]manifest.Pin) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.usage.Wall += usage.Wall
	r.usage.CPU += usage.CPU
	r.usage.PeakMemory = max(r.usage.PeakMemory, usage.PeakMemory)
	if r.used == nil {
		r.used = map[string]manifest.Pin{}
	}
	maps.Copy(r.used, used)
}

// prepare moves the role's parameters into the request's own fields.
func (r *Runner) prepare(request *framework.Request, step manifest.Step, entry launch.Entry) (err error) {
	request.Threads, request.Deadline = r.Threads, r.Deadline
	request.Params = maps.Clone(step.With)
	shared := map[string]any{}
	for _, p := range entry.Role.Params() {
		shared[p.Name] = step.With[p.Name]
		delete(request.Params, p.Name)
	}
	if kind, ok := shared["problem"].(string); ok {
		request.Kind = network.Kind(kind)
	}
	request.Tolerance, _ = framework.Number(shared["tol"])
	if request.Goal, err = r.Goal(request.Goal, shared["k"], shared["sign"]); err != nil {
		return err
	}
	if request.Network != nil && request.Goal.KFixed && request.Goal.K > request.Network.Nodes {
		return network.Refuse("k is %d, but the network has only %d nodes", request.Goal.K, request.Network.Nodes)
	}
	if entry.Role == framework.Relaxation && request.Kind == network.MaxCut && shared["sign"] == 1 {
		return network.Refuse("%s: maxcut has sign -1; leave the sign out, or solve a bisection", step.Use)
	}
	return nil
}

// Goal is goal, overridden by a manifest's values of k and sign unless they are absent or auto.
func (r *Runner) Goal(goal framework.Goal, k, sign any) (framework.Goal, error) {
	if k == manifest.TruthWord {
		if r.TrueCount == 0 {
			return goal, network.Refuse("k is truth, but the data has no truth")
		}
		k = r.TrueCount
	}
	if count, ok := framework.Number(k); ok {
		goal.K, goal.KFixed = int(count), true
	}
	if s, ok := framework.Number(sign); ok {
		goal.Sign = int(s)
	}
	return goal, nil
}

// chosenGoal is goal after a component's choices.
func chosenGoal(goal framework.Goal, name string, chosen map[string]any) (framework.Goal, error) {
	for _, p := range framework.Partitioner.Params() {
		if chosen[p.Name] == nil {
			continue
		}
		value, err := p.Check(chosen[p.Name])
		number, isNumber := value.(int)
		switch {
		case err != nil || !isNumber:
			return goal, fmt.Errorf("%s chose %s = %v, which is not %s", name, p.Name, chosen[p.Name], p.Range())
		case p.Name == "sign":
			goal.Sign = number
		case !goal.KFixed:
			goal.K = number
		}
	}
	return goal, nil
}
