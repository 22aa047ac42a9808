package memory

import "golang.org/x/sys/unix"

// macOS compresses and evicts on demand, so the whole of its memory is the limit.
func free() uint64 {
	total, _ := unix.SysctlUint64("hw.memsize")
	return total
}
