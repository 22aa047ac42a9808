package study

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/runner"
)

const (
	// signalLag is how long a crash waits to be recorded. A scheduler that ends a job
	// may signal a plugin just before its host, and that is no fault of the method.
	signalLag = 200 * time.Millisecond
	// maxMessage bounds a failure's message, in characters.
	maxMessage = 500
)

// A worker runs one trial at a time, and keeps the latest instance for the next.
type worker struct {
	plan *Plan
	pool Pool

	loaded  loading
	data    *pipeline.Dataset
	failure error
}

// A loading says when loaded data can be used again.
type loading struct {
	instance, repeat int
	timeout          time.Duration
}

// trial gives an error only when the study must stop.
func (w *worker) trial(ctx context.Context, instance, job, repeat int) (*record, error) {
	j := &w.plan.jobs[job]
	m := *j.manifest
	m.Seed = j.seed(repeat)
	r := &record{Key: w.plan.Jobs[job].Key, Repeat: repeat, Timeout: m.Timeout, Values: map[string]any{}}
	var failure error
	for _, name := range j.components {
		if failure = w.pool.Ready(ctx, name, m.Threads); failure != nil {
			break
		}
	}
	if start := time.Now(); failure == nil {
		failure = w.run(ctx, &m, loading{instance, repeat, m.Timeout}, r.Values)
		r.Elapsed = time.Since(start)
	}
	if r.Status = statusOf(failure); failure != nil {
		r.Message = fmt.Sprintf("%.*s", maxMessage, failure)
	}
	if r.Status == statusFailed {
		select {
		case <-ctx.Done():
		case <-time.After(signalLag):
		}
	}
	for _, file := range j.files {
		if err := file.unchanged(); err != nil {
			return nil, err
		}
	}
	return r, ctx.Err()
}

func statusOf(failure error) string {
	switch {
	case failure == nil:
		return statusOK
	case errors.Is(failure, runner.ErrTimeout):
		return statusTimeout
	case network.Refused(failure):
		return statusRefused
	}
	return statusFailed
}

func (w *worker) run(ctx context.Context, m *manifest.Manifest, which loading, values map[string]any) error {
	options := runner.Options{Caller: w.pool}
	// A comparison loads its own networks.
	if m.Compare == nil {
		if w.load(ctx, m, which); w.failure != nil {
			return w.failure
		}
		options.Dataset = w.data
		addFacts(values, w.data.Steps)
	}
	outcome, err := runner.Run(ctx, m, options)
	if err != nil {
		return err
	}
	defer outcome.Close()
	return addScores(values, outcome)
}

// load gives a generator a timeout of its own, so that no method pays for it.
func (w *worker) load(ctx context.Context, m *manifest.Manifest, which loading) {
	if m.Data.Generate == nil {
		which = loading{instance: which.instance}
	}
	if w.loaded == which && (w.data != nil || w.failure != nil) {
		return
	}
	w.unload()
	if which.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, which.timeout)
		defer cancel()
	}
	loader := &pipeline.Runner{Caller: w.pool, Threads: m.Threads}
	w.loaded = which
	if w.data, w.failure = loader.Load(ctx, m.Data, m.Seed, nil); w.failure != nil && ctx.Err() != nil {
		w.failure = fmt.Errorf("%w after %v: %w", runner.ErrTimeout, which.timeout, w.failure)
	}
}

func (w *worker) unload() {
	if w.data != nil {
		w.data.Close()
	}
	w.data, w.failure = nil, nil
}
