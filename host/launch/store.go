package launch

import (
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/wire"
)

// largeGarbage is how many bytes must have moved out of the heap before it is worth shrinking.
const largeGarbage = 32 << 20

// A store keeps the arrays that outlive a call, where plugins can read them.
type store struct {
	maxMemory int64

	mu       sync.Mutex
	segments []*segment
	shares   map[*framework.Network]*share
	lastID   uint64
	garbage  atomic.Int64
}

// A segment is a sealed file, and the memory in which the host reads the same bytes.
type segment struct {
	file    *sharedFile
	regions []wire.Region
	holders int
}

// A share is one shared network, and its similarity matrix once somebody needs it.
type share struct {
	id         uint64
	held       []*segment
	similarity func() (*network.Matrix, error)
}

func (s *store) share(n *framework.Network) (*framework.Network, func(), error) {
	entry := &share{}
	shared, err := s.move(entry, n, (*wire.Encoder).Network, (*wire.Decoder).Network)
	if err != nil {
		return nil, nil, err
	}
	entry.similarity = sync.OnceValues(func() (*network.Matrix, error) {
		w, err := similarityOf(shared, s.maxMemory)
		if err != nil {
			return nil, err
		}
		return s.move(entry, w, (*wire.Encoder).Matrix, (*wire.Decoder).Matrix)
	})
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shares == nil {
		s.shares = map[*framework.Network]*share{}
	}
	s.lastID++
	entry.id, s.shares[shared] = s.lastID, entry
	return shared, sync.OnceFunc(func() {
		s.mu.Lock()
		delete(s.shares, shared)
		held := entry.held
		s.mu.Unlock()
		s.drop(held)
	}), nil
}

// move gives a copy of value whose large arrays lie in segments that the owner holds.
func (s *store) move[V, M any](owner *share, value V, encode func(*wire.Encoder, V) M, decode func(*wire.Decoder, M) V) (moved V, err error) {
	var file *sharedFile
	e := s.encoder(&file)
	message := encode(e, value)
	if err := fill(file, e); err != nil {
		return moved, err
	}
	d := wire.Decoder{Known: e.Reused}
	if file != nil {
		regions, err := file.view(e.Placed)
		if err != nil {
			file.close()
			return moved, fmt.Errorf("cannot map shared memory: %w", err)
		}
		d.Known = slices.Concat(regions, e.Reused)
		s.garbage.Add(file.size())
		s.mu.Lock()
		s.segments = append(s.segments, &segment{file: file, regions: regions})
		s.mu.Unlock()
	}
	held := s.hold(d.Known)
	s.mu.Lock()
	owner.held = append(owner.held, held...)
	s.mu.Unlock()
	return decode(&d, message), d.Err
}

// encoder knows every segment, and puts other large arrays in a new file.
func (s *store) encoder(file **sharedFile) *wire.Encoder {
	e := &wire.Encoder{Create: func() (path string, err error) {
		if *file, err = newSharedFile(true); err != nil {
			return "", err
		}
		return (*file).path, nil
	}}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, segment := range s.segments {
		e.Known = append(e.Known, segment.regions...)
	}
	return e
}

// fill writes and seals the file that e has made, if any. It closes the file on failure.
func fill(file *sharedFile, e *wire.Encoder) error {
	err := e.Err
	if file != nil {
		if err = file.seal(e.Placed); err != nil {
			file.close()
		}
	}
	if err != nil {
		return fmt.Errorf("cannot put arrays in shared memory: %w", err)
	}
	return nil
}

// hold keeps the segments that these regions lie in, until they are dropped.
func (s *store) hold(regions []wire.Region) (held []*segment) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, segment := range s.segments {
		if slices.ContainsFunc(regions, func(r wire.Region) bool { return r.Path == segment.file.path }) {
			segment.holders++
			held = append(held, segment)
		}
	}
	return held
}

func (s *store) drop(held []*segment) {
	for _, dropped := range held {
		s.mu.Lock()
		dropped.holders--
		unused := dropped.holders == 0
		if unused {
			s.segments = slices.DeleteFunc(s.segments, func(other *segment) bool { return other == dropped })
		}
		s.mu.Unlock()
		if unused {
			dropped.file.close()
		}
	}
}

// lookUp gives the id of the request's network, 0 unless it is shared, and W if the component needs it.
func (s *store) lookUp(component framework.Description, r *framework.Request) (id uint64, w *network.Matrix, err error) {
	s.mu.Lock()
	shared := s.shares[r.Network]
	s.mu.Unlock()
	switch {
	case shared == nil:
		w, err = similarityFor(component, r, s.maxMemory)
		return 0, w, err
	case component.Has(framework.NeedsSimilarity):
		w, err = shared.similarity()
	}
	return shared.id, w, err
}

// collect returns the heap's copies of moved arrays to the system. It waits for
// a call, since by then the caller has dropped them, and the host is idle.
func (s *store) collect() {
	if s.garbage.Load() >= largeGarbage {
		s.garbage.Store(0)
		go debug.FreeOSMemory()
	}
}
