package launch

import (
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/coterie/coterie/framework/wire"
)

// newSharedFile makes a file in memory. Only this user can open it, and it vanishes with its owners.
func newSharedFile(sealable bool) (*sharedFile, error) {
	flags := unix.MFD_CLOEXEC
	if sealable {
		flags |= unix.MFD_ALLOW_SEALING
	}
	fd, err := unix.MemfdCreate("coterie", flags)
	if err != nil {
		return nil, os.NewSyscallError("memfd_create", err)
	}
	path := fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), fd)
	return &sharedFile{File: os.NewFile(uintptr(fd), path), path: path}, nil
}

// seal writes the arrays, after which nobody can cut or change the file.
func (f *sharedFile) seal(arrays []wire.Region) error {
	if err := f.write(arrays); err != nil {
		return err
	}
	_, err := unix.FcntlInt(f.Fd(), unix.F_ADD_SEALS, unix.F_SEAL_WRITE|unix.F_SEAL_SHRINK|unix.F_SEAL_GROW|unix.F_SEAL_SEAL)
	return os.NewSyscallError("fcntl", err)
}

// view is where the host reads the sealed arrays: in the pages that plugins read.
func (f *sharedFile) view(arrays []wire.Region) (regions []wire.Region, err error) {
	last := arrays[len(arrays)-1]
	f.mapping, err = unix.Mmap(int(f.Fd()), 0, int(last.Offset)+len(last.Bytes), unix.PROT_READ, unix.MAP_SHARED)
	return []wire.Region{{Path: f.path, Bytes: f.mapping}}, err
}

// size counts the bytes that are really there, and not the holes.
func (f *sharedFile) size() int64 {
	info, err := f.Stat()
	if err != nil {
		return 0
	}
	return min(info.Size(), info.Sys().(*syscall.Stat_t).Blocks*512)
}

func (f *sharedFile) close() {
	if f.mapping != nil {
		_ = unix.Munmap(f.mapping)
	}
	f.Close()
}
