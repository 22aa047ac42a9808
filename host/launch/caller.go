// Package launch finds components, runs them in processes of their own, and
// keeps a broken one from hurting the host.
package launch

import (
	"context"
	"time"

	"github.com/coterie/coterie/framework"
)

// A Caller runs components by name. It is safe for concurrent use.
type Caller interface {
	// Describe gives the component of that name. For an unknown name the error
	// wraps ErrUnknown. Asking for a built-in one starts no process.
	Describe(ctx context.Context, name string) (Entry, error)
	// Entries lists every component.
	Entries(ctx context.Context) ([]Entry, error)
	// Call runs one request. The response has passed Response.Validate and
	// belongs to the caller; a network in it that is the request's own is the
	// same pointer. Observe may be nil. An error names the component. When ctx
	// ends, Call returns soon, whatever the component does.
	Call(ctx context.Context, name string, request *framework.Request, observe func(framework.Event)) (*framework.Response, Usage, error)
	// Share gives a network equal to n that any number of calls pass on without a
	// copy. It is valid until release is called, and n may be dropped at once.
	Share(n *framework.Network) (shared *framework.Network, release func(), err error)
}

// An Entry is a component and where it comes from.
type Entry struct {
	framework.Description
	// Plugin names the program that serves the component. It is empty for a built-in one.
	Plugin string `json:"plugin,omitempty"`
	// Path is where that plugin lies. Results leave it out, since they travel.
	Path string `json:"-"`
	// Digest covers all of that plugin's files.
	Digest string `json:"digest,omitempty"`
}

// Usage is what one call cost, without the start of its process.
type Usage struct {
	Wall, CPU time.Duration
	// PeakMemory is the most bytes that the process held during the call, or 0 when unknown.
	PeakMemory int64
}
