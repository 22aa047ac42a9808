package framework

import "os"

// exitWithChildren leaves the children to the host's job object, which ends them.
func exitWithChildren() { os.Exit(1) }
