package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long a thread polls before it sleeps. Waking one takes about
// as long as many a whole job, and jobs come in quick succession.
const patience = 200 * time.Microsecond

// A job is one call of Each.
type job struct {
	tasks int64
	body  func(worker, task int)
	// next is the first task not taken, and joined the number of helpers so far.
	next, joined atomic.Int64
	// left and pending both count the unfinished tasks: one to poll, one to sleep on.
	left     atomic.Int64
	pending  sync.WaitGroup
	panicked atomic.Pointer[any]
}

// idle counts the polling helpers that nobody has claimed. Each claim puts one job in offers.
var (
	idle   atomic.Int64
	offers = make(chan *job, 64)
)

// run does the job with up to so many helpers. It never waits for one that has not begun.
func (j *job) run(helpers int) {
	j.left.Store(j.tasks)
	j.pending.Add(int(j.tasks))
	for range helpers {
		if claimIdle() {
			offers <- j
		} else {
			go help(j)
		}
	}
	j.work(0)
	poll(func() bool { return j.left.Load() == 0 })
	j.pending.Wait()
	j.body = nil // A late helper still holds the job, and must not keep the caller's data alive.
	if cause := j.panicked.Load(); cause != nil {
		panic(*cause)
	}
}

func (j *job) work(worker int) {
	var taken int64
	defer func() {
		if cause := recover(); cause != nil {
			j.panicked.CompareAndSwap(nil, &cause)
		}
		taken += max(0, j.tasks-j.next.Swap(j.tasks)) // After a panic, the rest are dropped.
		j.pending.Add(-int(taken))
		j.left.Add(-taken)
	}()
	for task := j.next.Add(1) - 1; task < j.tasks; task = j.next.Add(1) - 1 {
		taken++
		j.body(worker, int(task))
	}
}

// help works on j, and then on whatever is offered, until nothing comes for a while.
func help(j *job) {
	for {
		j.work(int(j.joined.Add(1)))
		idle.Add(1)
		offered := poll(func() bool {
			select {
			case j = <-offers:
				return true
			default:
				return false
			}
		})
		if !offered {
			if claimIdle() {
				return
			}
			j = <-offers // Every idle helper has been claimed, so a job is on its way.
		}
	}
}

func claimIdle() bool {
	for count := idle.Load(); count > 0; count = idle.Load() {
		if idle.CompareAndSwap(count, count-1) {
			return true
		}
	}
	return false
}

// poll reports whether done came true within patience. It lets other goroutines run meanwhile.
func poll(done func() bool) bool {
	for start := time.Now(); time.Since(start) < patience; runtime.Gosched() {
		for range 1024 {
			if done() {
				return true
			}
		}
	}
	return false
}
