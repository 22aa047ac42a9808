//go:build !linux

package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/coterie/coterie/framework/wire"
)

const filePattern = "coterie-arrays-%d-"

// sweep removes the files of hosts that were killed.
var sweep = sync.OnceFunc(func() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		var host int
		if _, err := fmt.Sscanf(entry.Name(), filePattern, &host); err == nil && !isRunning(host) {
			_ = os.Remove(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
})

// newSharedFile makes a temporary file that only this user can open.
func newSharedFile(bool) (*sharedFile, error) {
	go sweep()
	file, err := os.CreateTemp("", fmt.Sprintf(filePattern, os.Getpid()))
	if err != nil {
		return nil, err
	}
	return &sharedFile{File: file, path: file.Name()}, nil
}

// seal writes the arrays, and guards the file against a plugin's slips.
func (f *sharedFile) seal(arrays []wire.Region) error {
	if err := f.write(arrays); err != nil {
		return err
	}
	return f.Chmod(0o400)
}

// view is where the host reads the sealed arrays: in its own copy, since a plugin could cut the file.
func (f *sharedFile) view(arrays []wire.Region) ([]wire.Region, error) { return arrays, nil }

func (f *sharedFile) size() int64 {
	info, err := f.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func (f *sharedFile) close() {
	f.Close()
	_ = os.Remove(f.path)
}
