package launch

import (
	"errors"
	"os"

	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/framework/wire"
)

// copyGrain is how many bytes one thread copies at a time.
const copyGrain = 4 << 20

// A sharedFile carries arrays between the host and plugins, which open it by its path.
type sharedFile struct {
	*os.File
	path    string
	mapping []byte
}

// ReadAt copies on all threads, since most of its time goes to faulting in the destination.
func (f *sharedFile) ReadAt(data []byte, offset int64) (int, error) {
	faults := make([]error, parallel.Chunks(len(data), copyGrain))
	parallel.For(len(data), copyGrain, func(lo, hi int) {
		_, faults[lo/copyGrain] = f.File.ReadAt(data[lo:hi], offset+int64(lo))
	})
	if err := errors.Join(faults...); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (f *sharedFile) write(arrays []wire.Region) error {
	for _, array := range arrays {
		if _, err := f.WriteAt(array.Bytes, array.Offset); err != nil {
			return err
		}
	}
	return nil
}
