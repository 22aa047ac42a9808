// Package hierarchy applies a pipeline again inside each community, and groups
// the communities into motifs.
package hierarchy

import (
	"context"
	"errors"

	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

// Run finds the hierarchy that m asks for. It sets the result's top-level
// Labels, which the caller scores, and its Columns, S, Tree and Nesting.
func Run(_ context.Context, _ *pipeline.Runner, _ *manifest.Manifest, _ *pipeline.Dataset, _ *result.Result) error {
	return errors.ErrUnsupported
}
