package launch

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// watchInterval lets a plugin pass its memory limit by some tens of megabytes at most.
	watchInterval = 20 * time.Millisecond
	// stoppedLooks is how many looks in a row must find a process stopped. Counting
	// looks and not time spares a job that a scheduler suspends as a whole.
	stoppedLooks = 100
)

// A reading is the state of a process. What the system does not tell is zero.
type reading struct {
	cpu time.Duration
	// peak is the most resident bytes since the meter was reset, and else the bytes now.
	peak    int64
	stopped bool
}

// watch guards a call until finish is called, which gives what it cost.
func (p *process) watch() (finish func() Usage) {
	var (
		mu      sync.Mutex
		timer   *time.Timer
		usage   Usage
		stopped int
		done    bool
	)
	before, start := p.meter.reset(), time.Now()
	look := func(others int64) {
		now := p.meter.read()
		usage.CPU, usage.PeakMemory = max(usage.CPU, now.cpu-before), max(usage.PeakMemory, now.peak+others)
		if stopped++; !now.stopped {
			stopped = 0
		}
		switch held := max(usage.PeakMemory, p.outbox.size()); {
		case p.maxMemory > 0 && held > p.maxMemory:
			p.kill(fmt.Errorf("held %d MiB, more than the %d MiB of --max-memory", (held-1)>>20+1, p.maxMemory>>20))
		case stopped >= stoppedLooks:
			p.kill(errors.New("was stopped by a signal"))
		}
	}
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(watchInterval, func() {
		mu.Lock()
		defer mu.Unlock()
		if !done {
			look(p.meter.descendants())
			timer.Reset(watchInterval)
		}
	})
	return func() Usage {
		mu.Lock()
		defer mu.Unlock()
		timer.Stop()
		done, usage.Wall = true, time.Since(start)
		look(0)
		return usage
	}
}
