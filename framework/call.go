package framework

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/coterie/coterie/framework/parallel"
)

// progressInterval spaces out progress events, so that a tight loop may report freely.
const progressInterval = 50 * time.Millisecond

// Call is the part of an input that every role has. Its methods are safe for
// concurrent use until the component returns. The zero Call discards what it is told.
type Call struct {
	// Seed is the source of all randomness: the same seed must give the same answer.
	Seed uint64
	// Deadline is when an iterative method should give its best answer so far.
	// It may be zero. The context, in contrast, ends when no answer is wanted.
	Deadline time.Time

	sink *sink
}

type sink struct {
	sync.Mutex
	remarks      *Remarks
	observe      func(Event)
	lastProgress time.Time
}

func newCall(request *Request, remarks *Remarks, observe func(Event)) Call {
	if observe == nil {
		observe = func(Event) {}
	}
	return Call{request.Seed, request.Deadline, &sink{remarks: remarks, observe: observe, lastProgress: time.Now()}}
}

func (c Call) tell(write func(*sink)) {
	if c.sink != nil {
		c.sink.Lock()
		defer c.sink.Unlock()
		write(c.sink)
	}
}

// Rand is a new random source from the call's seed.
func (c Call) Rand() *rand.Rand { return parallel.Stream(c.Seed, "call", 0) }

// Note tells the user something in a sentence, and stores it with the result.
func (c Call) Note(format string, args ...any) {
	c.tell(func(s *sink) { s.remarks.Notes = append(s.remarks.Notes, fmt.Sprintf(format, args...)) })
}

// Choose records the value taken for a parameter left at auto. Later steps take
// "k" and "sign" from it, and k = 1 ends the chain.
func (c Call) Choose(name string, value any) {
	c.tell(func(s *sink) { put(&s.remarks.Chosen, name, value) })
}

// Record stores a small JSON value with the result.
func (c Call) Record(name string, value any) {
	c.tell(func(s *sink) { put(&s.remarks.Facts, name, value) })
}

func put(values *map[string]any, name string, value any) {
	if *values == nil {
		*values = map[string]any{}
	}
	(*values)[name] = value
}

// Progress moves the user's progress bar. Total is 0 when unknown.
func (c Call) Progress(stage string, done, total int) {
	c.tell(func(s *sink) {
		if now := time.Now(); now.Sub(s.lastProgress) >= progressInterval {
			s.lastProgress = now
			s.observe(Event{Progress: &Progress{stage, int64(done), int64(total)}})
		}
	})
}

// Trace adds a point to the convergence trace.
func (c Call) Trace(iterate Iterate) {
	c.tell(func(s *sink) { s.observe(Event{Iterate: &iterate}) })
}

// Log writes a line that the user sees with --verbose.
func (c Call) Log(format string, args ...any) {
	c.tell(func(s *sink) { s.observe(Event{Log: fmt.Sprintf(format, args...)}) })
}
