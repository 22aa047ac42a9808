//go:build unix

package framework

import (
	"os"
	"syscall"
)

// exitWithChildren ends the process group that this process leads, or else just the process.
func exitWithChildren() {
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
	os.Exit(1)
}
