// Package stability measures how far to trust labels, by running their
// pipeline again on resampled edges.
package stability

import (
	"context"
	"errors"

	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

// Measure reruns m's pipeline m.Stability times from the state start, and adds
// the agreement with the result's labels to its Stability and Columns.
func Measure(_ context.Context, _ *pipeline.Runner, _ *manifest.Manifest, start pipeline.State, _ *result.Result) error {
	return errors.ErrUnsupported
}
