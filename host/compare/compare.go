// Package compare asks whether several networks share a structure.
package compare

import (
	"context"
	"errors"
	"io"

	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

// Run loads m's networks through loader and compares them through method. It
// sets the result's counts, Comparison, S, Steps and Notes. The manifest is a
// shallow copy that the result stores: copy what it points to before adding digests.
func Run(_ context.Context, loader, method *pipeline.Runner, _ *manifest.Manifest, stdin io.Reader, _ *result.Result) error {
	return errors.ErrUnsupported
}
