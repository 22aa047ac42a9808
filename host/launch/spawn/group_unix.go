//go:build unix

package spawn

import (
	"os"
	"syscall"
)

// A group is named by the process that leads it.
type group int

// apart puts a program out of the reach of the terminal's signals, so that its parent alone decides its end.
func apart(attributes *os.ProcAttr) *os.ProcAttr {
	attributes.Sys = &syscall.SysProcAttr{Setpgid: true}
	// A second copy keeps the pipe open in a program that closes its standard input.
	attributes.Files = append(attributes.Files, attributes.Files[0])
	return attributes
}

func (g group) kill() { _ = syscall.Kill(-int(g), syscall.SIGKILL) }
