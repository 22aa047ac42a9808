package memory

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func free() uint64 {
	// MEMORYSTATUSEX
	var status struct {
		length, _    uint32
		_, available uint64
		_            [5]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	_, _, _ = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx").Call(uintptr(unsafe.Pointer(&status)))
	return status.available
}
