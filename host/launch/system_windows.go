package launch

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object, which ends its processes when the host closes it or dies.
type group struct{ job windows.Handle }

// startGroup starts cmd out of the reach of the console's Ctrl-C, so that the host alone decides its end.
func startGroup(cmd *exec.Cmd, _ *os.File) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	g := &group{job}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		g.kill()
		return nil, err
	}
	if err := g.adopt(cmd.Process.Pid); err != nil {
		g.kill()
		_, _ = cmd.Process.Kill(), cmd.Wait()
		return nil, err
	}
	return g, nil
}

func (g *group) adopt(pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(g.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	return errors.Join(windows.AssignProcessToJobObject(g.job, process), windows.CloseHandle(process))
}

func (g *group) kill() { _ = windows.CloseHandle(g.job) }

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
