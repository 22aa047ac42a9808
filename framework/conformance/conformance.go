// Package conformance holds the checks that every component must pass. Go tests
// call Check, and "coterie plugin check" runs the same checks on any plugin.
//
// The checks judge the contract and not the quality of a method. They rest on
// closed forms and brute force, and share no code with the solvers.
package conformance

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime/debug"
	"slices"

	"github.com/coterie/coterie/framework"
)

// A Subject is a component, wherever it runs.
type Subject struct {
	framework.Description
	// Params are for every call. They may be nil when the defaults will do.
	Params map[string]any
	Call   func(context.Context, *framework.Request) (*framework.Response, error)
}

// ErrIgnoredCancel is for a Call to wrap when it had to give up on a cancelled component.
var ErrIgnoredCancel = errors.New("it went on after its context had ended")

// A Result is the outcome of one named check. Err is nil when it passed.
type Result struct {
	Check string
	Err   error
}

type check struct {
	name string
	// roles is empty for a check of every role.
	roles []framework.Role
	run   func(context.Context, Subject) error
}

func checks() []check {
	takers := framework.Roles[1:]
	return []check{
		{"description", nil, description},
		{"shapes-and-values", nil, shapesAndValues},
		{"same-seed", nil, sameSeed},
		{"tiny-inputs", takers, tinyInputs},
		{"disconnected-inputs", takers, disconnectedInputs},
		{"unusual-inputs", takers, unusualInputs},
		{"read-only-inputs", takers, readOnlyInputs},
		{"shuffled-nodes", []framework.Role{framework.Generator}, shuffledNodes},
		{"feasible-factor", []framework.Role{framework.Relaxation}, feasibleFactor},
		{"true-bound", []framework.Role{framework.Relaxation}, trueBound},
		{"symmetric-matrices", []framework.Role{framework.Dissimilarity}, symmetricMatrices},
		{"cancellation", nil, cancellation},
	}
}

// Run runs the checks of the subject's role, until ctx ends.
func Run(ctx context.Context, subject Subject) iter.Seq[Result] {
	return func(yield func(Result) bool) {
		for _, c := range checks() {
			if c.roles != nil && !slices.Contains(c.roles, subject.Role) {
				continue
			}
			if err := c.run(ctx, subject); ctx.Err() != nil || !yield(Result{c.name, err}) {
				return
			}
		}
	}
}

// Check runs a component's checks in this process, and joins their failures.
// Params are for every call, and may be nil.
func Check(ctx context.Context, component framework.Component, params map[string]any) error {
	if err := component.Validate(); err != nil {
		return err
	}
	subject := Subject{component.Description, params, func(ctx context.Context, r *framework.Request) (_ *framework.Response, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		return component.Run(ctx, r, nil)
	}}
	var failures []error
	for result := range Run(ctx, subject) {
		if result.Err != nil {
			failures = append(failures, fmt.Errorf("%s fails %s: %w", component.Name, result.Check, result.Err))
		}
	}
	return errors.Join(append(failures, ctx.Err())...)
}
