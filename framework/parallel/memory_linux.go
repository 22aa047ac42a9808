package parallel

import (
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

func adviseHuge(memory []byte) {
	toPage := -uintptr(unsafe.Pointer(&memory[0])) % uintptr(os.Getpagesize())
	_ = unix.Madvise(memory[toPage:], unix.MADV_HUGEPAGE) // Advice that is refused costs only speed.
}
