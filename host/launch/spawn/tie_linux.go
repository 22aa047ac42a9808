package spawn

import (
	"os"
	"syscall"
)

// tie has the kernel kill the whole group when the other end of the pipe
// closes, even if the program is stopped or never looks at its input.
func tie(pid int, lifeline *os.File) (group, error) {
	for _, setting := range [][2]int{{syscall.F_SETOWN, -pid}, {syscall.F_SETSIG, int(syscall.SIGKILL)}, {syscall.F_SETFL, syscall.O_ASYNC}} {
		if _, _, errno := syscall.Syscall(syscall.SYS_FCNTL, lifeline.Fd(), uintptr(setting[0]), uintptr(setting[1])); errno != 0 {
			return 0, os.NewSyscallError("fcntl", errno)
		}
	}
	return group(pid), nil
}
