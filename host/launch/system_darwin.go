package launch

import (
	"errors"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func isRunning(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// A meter measures a process from outside.
type meter struct {
	pid            int
	ticksPerSecond float64
}

func newMeter(pid int) *meter {
	frequency, _ := unix.SysctlUint64("hw.tbfrequency")
	return &meter{pid, float64(frequency)}
}

// reset gives the CPU time so far.
func (m *meter) reset() time.Duration { return m.read().cpu }

func (m *meter) read() (r reading) {
	// These are proc_pidinfo, PROC_PIDTASKINFO, struct proc_taskinfo and SSTOP of the system's headers.
	const pidInfo, taskInfo, stopped = 2, 4, 4
	var task struct {
		_, resident, user, system uint64
		_                         [64]byte
	}
	_, _, errno := syscall.Syscall6(syscall.SYS_PROC_INFO, pidInfo, uintptr(m.pid), taskInfo, 0, uintptr(unsafe.Pointer(&task)), unsafe.Sizeof(task))
	if errno == 0 && m.ticksPerSecond > 0 {
		r.cpu, r.peak = time.Duration(float64(task.user+task.system)/m.ticksPerSecond*1e9), int64(task.resident)
	}
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", m.pid); err == nil {
		r.stopped = info.Proc.P_stat == stopped
	}
	return r
}

// descendants are not measured here.
func (m *meter) descendants() int64 { return 0 }

func (m *meter) close() {}
