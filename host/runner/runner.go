// Package runner turns a resolved manifest into a result. Every command and
// every trial of a study goes through it.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/compare"
	"github.com/coterie/coterie/host/hierarchy"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

// ErrTimeout is wrapped by the error of a run that its manifest's timeout ended.
var ErrTimeout = errors.New("timed out")

// Iterative methods are asked to finish after this share of the timeout, and
// whatever still runs this long after the timeout is killed.
const (
	workingShare = 0.9
	grace        = 500 * time.Millisecond
)

// Options are the surroundings of a run.
type Options struct {
	Caller launch.Caller
	// Dataset is the manifest's data when it is loaded already, so that several
	// runs can share it. It stays the caller's to close.
	Dataset *pipeline.Dataset
	// Stdin and Observe may be nil.
	Stdin   io.Reader
	Observe func(step string, event framework.Event)
}

// An Outcome is a result and what it cost. Close it when done with its network.
type Outcome struct {
	*result.Result
	// Usage covers the method's calls, not loading, checking or scoring. It is set after a failure too.
	Usage launch.Usage
	owned *pipeline.Dataset
}

// Close frees the data that the run loaded.
func (o *Outcome) Close() {
	if o.owned != nil {
		o.owned.Close()
	}
}

// Run runs a resolved manifest. The outcome is never nil.
func Run(ctx context.Context, m *manifest.Manifest, options Options) (*Outcome, error) {
	start := time.Now()
	newRunner := func() *pipeline.Runner {
		r := &pipeline.Runner{Caller: options.Caller, Threads: m.Threads, Observe: options.Observe}
		if m.Timeout > 0 {
			r.Deadline = start.Add(time.Duration(workingShare * float64(m.Timeout)))
		}
		return r
	}
	if m.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, m.Timeout+grace, ErrTimeout)
		defer cancel()
	}
	// The result's manifest is a copy, which gains digests and versions.
	stored := *m
	out := &Outcome{Result: &result.Result{Manifest: &stored}}
	out.Version, out.Release = result.Version, result.Release()
	loader, method := newRunner(), newRunner()
	err := out.run(ctx, loader, method, options)
	out.Usage = method.Usage()
	if err != nil {
		out.Close()
		if errors.Is(context.Cause(ctx), ErrTimeout) {
			err = fmt.Errorf("%w after %v: %w", ErrTimeout, m.Timeout, err)
		}
		return out, err
	}
	out.pin(loader.Used(), method.Used())
	out.Seconds = time.Since(start).Seconds()
	out.Conclude()
	return out, nil
}

func (o *Outcome) run(ctx context.Context, loader, method *pipeline.Runner, options Options) (err error) {
	m := o.Manifest
	if m.Compare != nil {
		o.Task = result.Compared
		return compare.Run(ctx, loader, method, m, options.Stdin, o.Result)
	}
	data := options.Dataset
	if data == nil {
		if data, err = loader.Load(ctx, m.Data, m.Seed, options.Stdin); err != nil {
			return err
		}
		o.owned = data
	}
	describeData(data, o.Result)
	method.TrueCount = data.TrueCount()
	if m.Hierarchy != nil {
		o.Task = result.Nested
		err = hierarchy.Run(ctx, method, m, data, o.Result)
	} else {
		err = runChain(ctx, method, m, data, o.Result)
	}
	if err != nil {
		return err
	}
	for _, step := range o.Steps {
		o.Notes = append(o.Notes, step.Notes...)
	}
	scoreLabels(o.Result)
	return nil
}

// pin records the components that ran, and notes those that differ from a stored result's.
func (o *Outcome) pin(groups ...map[string]manifest.Pin) {
	used := map[string]manifest.Pin{}
	for _, group := range groups {
		maps.Copy(used, group)
	}
	for _, name := range slices.Sorted(maps.Keys(used)) {
		now := used[name]
		switch was, stored := o.Manifest.Components[name]; {
		case stored && was.Version != now.Version:
			o.Notes = append(o.Notes, fmt.Sprintf("%s was version %s when this manifest was stored and is now %s, so the result may differ.", name, was.Version, now.Version))
		case stored && was.Digest != now.Digest:
			o.Notes = append(o.Notes, fmt.Sprintf("The files of plugin %s, which serves %s, have changed since this manifest was stored, so the result may differ.", cmp.Or(now.Plugin, was.Plugin), name))
		}
	}
	o.Manifest.Components = used
}
