// Package early does what must come before the libraries initialise, which is half of a small run.
// Packages initialise as soon as their imports have, so it must import no more than os does.
package early

import (
	"os"

	"github.com/coterie/coterie/host/launch/spawn"
)

// Standby will serve the built-in components. It is nil for a command that may need none.
var Standby *spawn.Standby

func init() {
	if len(os.Args) > 2 {
		switch os.Args[1] {
		case "detect", "solve", "hierarchy", "embed", "compare", "generate", "run":
			Standby = spawn.NewStandby()
		}
	}
	makeRoom()
}
