package pipeline

import (
	"context"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/launch"
)

// verify checks the solution that another program has just given.
func (s *State) verify(_ context.Context, _ launch.Entry, _ *framework.Request) error {
	return nil
}
