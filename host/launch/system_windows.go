package launch

import (
	"errors"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

func isRunning(pid int) bool {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err == nil {
		_ = windows.CloseHandle(process)
	}
	return !errors.Is(err, windows.ERROR_INVALID_PARAMETER)
}

// A meter measures a process from outside.
type meter struct {
	process    windows.Handle
	memoryInfo *windows.LazyProc
}

func newMeter(pid int) *meter {
	process, _ := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	return &meter{process, windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")}
}

// reset gives the CPU time so far.
func (m *meter) reset() time.Duration { return m.read().cpu }

func (m *meter) read() (r reading) {
	var created, exited, kernel, user windows.Filetime
	if windows.GetProcessTimes(m.process, &created, &exited, &kernel, &user) == nil {
		for _, spent := range []windows.Filetime{kernel, user} {
			r.cpu += 100 * time.Duration(int64(spent.HighDateTime)<<32|int64(spent.LowDateTime))
		}
	}
	// This is PROCESS_MEMORY_COUNTERS.
	var memory struct {
		_, _          uint32
		_, workingSet uintptr
		_             [6]uintptr
	}
	_, _, _ = m.memoryInfo.Call(uintptr(m.process), uintptr(unsafe.Pointer(&memory)), unsafe.Sizeof(memory))
	r.peak = int64(memory.workingSet)
	return r
}

// descendants are not measured here.
func (m *meter) descendants() int64 { return 0 }

func (m *meter) close() { _ = windows.CloseHandle(m.process) }
