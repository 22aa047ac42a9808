// Package memory tells programs how much they may allocate, so that they can
// refuse a job at once and not be killed half-way.
package memory

import (
	"sync"
	"time"

	"github.com/coterie/coterie/framework/network"
)

// shelfLife is how long an answer is reused. Asking the system costs as much as a small job.
const shelfLife = 50 * time.Millisecond

var latest struct {
	sync.Mutex
	bytes uint64
	at    time.Time
}

// Free is how many bytes the system could give this process, or 0 when unknown.
func Free() uint64 {
	latest.Lock()
	defer latest.Unlock()
	if time.Since(latest.at) > shelfLife {
		latest.bytes, latest.at = free(), time.Now()
	}
	return latest.bytes
}

// Admit refuses things that need more bytes than are free, and ends the message with some advice.
func Admit(bytes float64, things, advice string) error {
	if free := float64(Free()); free > 0 && bytes > free {
		return network.Refuse("%s need %.0f GB and %.0f GB are free; %s", things, bytes/1e9, free/1e9, advice)
	}
	return nil
}
