package launch

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// closeWatch lets a plugin pass a memory limit by some tens of megabytes.
	// With no limit, looseWatch takes less from its threads.
	closeWatch, looseWatch = 20 * time.Millisecond, 200 * time.Millisecond
	// stoppedLimit is how long a process may be seen stopped. Counting it in
	// looks, and not by the clock, spares a job that a scheduler suspends as a whole.
	stoppedLimit = 2 * time.Second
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
		stopped time.Duration
		done    bool
	)
	interval := looseWatch
	if p.maxMemory > 0 {
		interval = closeWatch
	}
	before, start := p.meter.reset(), time.Now()
	look := func(others int64) {
		now := p.meter.read()
		usage.CPU, usage.PeakMemory = max(usage.CPU, now.cpu-before), max(usage.PeakMemory, now.peak+others)
		if stopped += interval; !now.stopped {
			stopped = 0
		}
		if stopped >= stoppedLimit {
			p.kill(errors.New("was stopped by a signal"))
		}
		p.enforce(usage.PeakMemory)
	}
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(interval, func() {
		mu.Lock()
		defer mu.Unlock()
		if !done {
			look(p.meter.descendants())
			timer.Reset(interval)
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

// enforce kills a process that holds more than its limit, in itself or in its output file.
func (p *process) enforce(resident int64) {
	if p.maxMemory == 0 {
		return
	}
	if held := max(resident, p.outbox.size()); held > p.maxMemory {
		p.kill(fmt.Errorf("held %d MiB, more than the %d MiB of --max-memory", (held-1)>>20+1, p.maxMemory>>20))
	}
}
