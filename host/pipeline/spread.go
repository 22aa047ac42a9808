package pipeline

import (
	"cmp"
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Tasks are measured in the members of their edges. One of fewer than oneThread gains little from
// more threads, a call costs as much as perCall, and the launch of another process as perLane.
const oneThread, perCall, perLane = 1 << 17, 1 << 13, 1 << 20

// Spread does one task of each size, through the runner that it is given. Large tasks run in turn on
// all threads. Small ones, if they are many enough, run side by side on one thread each.
func (r *Runner) Spread(ctx context.Context, sizes []int, task func(ctx context.Context, r *Runner, i int) error) error {
	var small []int
	var work int
	for i, size := range sizes {
		if size < oneThread {
			small, work = append(small, i), work+size+perCall
		}
	}
	lanes := min(cmp.Or(r.Threads, runtime.GOMAXPROCS(0)), len(small)/2, 1+work/perLane)
	for i, size := range sizes {
		if size >= oneThread || lanes < 2 {
			if err := task(ctx, r, i); err != nil {
				return err
			}
		}
	}
	if lanes < 2 {
		return nil
	}
	narrow := &Runner{Caller: r.Caller, Threads: 1, Deadline: r.Deadline, TrueCount: r.TrueCount, Observe: r.Observe}
	defer r.absorb(narrow, lanes)
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range lanes {
		group.Go(func() (err error) {
			for next := taken.Add(1); err == nil && next <= int64(len(small)); next = taken.Add(1) {
				err = task(ctx, narrow, small[next-1])
			}
			return err
		})
	}
	return group.Wait()
}

// absorb counts the calls of a runner that made so many at a time.
func (r *Runner) absorb(other *Runner, lanes int) {
	usage := other.Usage()
	usage.Wall /= time.Duration(lanes)
	r.account(usage, other.Used())
}
