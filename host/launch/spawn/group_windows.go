package spawn

import (
	"errors"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A group is a job object, which ends its processes when its maker closes it or dies.
type group windows.Handle

// apart puts a program out of the reach of the console's Ctrl-C, so that its parent alone decides its end.
func apart(attributes *os.ProcAttr) *os.ProcAttr {
	attributes.Sys = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	return attributes
}

func tie(pid int, _ *os.File) (group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	if err := adopt(job, pid); err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return group(job), nil
}

func adopt(job windows.Handle, pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	return errors.Join(windows.AssignProcessToJobObject(job, process), windows.CloseHandle(process))
}

func (g group) kill() { _ = windows.CloseHandle(windows.Handle(g)) }
