package launch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/coterie/coterie/framework"
)

// ErrUnknown is wrapped by the error for a name that no component has.
var ErrUnknown = errors.New("no component")

func unknown(name string) error { return framework.Refuse("%w %q", ErrUnknown, name) }

// Local is a Caller that runs its components in this process, for Go programs
// and tests that trust them.
type Local []framework.Component

func (l Local) find(name string) (framework.Component, error) {
	at := slices.IndexFunc(l, func(c framework.Component) bool { return c.Name == name })
	if at < 0 {
		return framework.Component{}, unknown(name)
	}
	return l[at], nil
}

// Describe implements Caller.
func (l Local) Describe(_ context.Context, name string) (Entry, error) {
	component, err := l.find(name)
	return Entry{Description: component.Description}, err
}

// Entries implements Caller.
func (l Local) Entries(context.Context) ([]Entry, error) {
	entries := make([]Entry, len(l))
	for i, component := range l {
		entries[i].Description = component.Description
	}
	return entries, nil
}

// Call implements Caller.
func (l Local) Call(ctx context.Context, name string, request *framework.Request, observe func(framework.Event)) (*framework.Response, Usage, error) {
	component, err := l.find(name)
	if err != nil {
		return nil, Usage{}, err
	}
	complete := *request
	if complete.Similarity, err = similarityFor(component.Description, request, 0); err != nil {
		return nil, Usage{}, fmt.Errorf("%s: %w", name, err)
	}
	start := time.Now()
	response, err := component.Run(ctx, &complete, observe)
	usage := Usage{Wall: time.Since(start)}
	if err == nil {
		err = response.Validate(component.Role, request)
	}
	if err != nil {
		return nil, usage, fmt.Errorf("%s: %w", name, err)
	}
	return response, usage, nil
}

// Share implements Caller.
func (l Local) Share(n *framework.Network) (*framework.Network, func(), error) {
	return n, func() {}, nil
}
