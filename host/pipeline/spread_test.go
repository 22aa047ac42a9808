package pipeline

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
)

func TestSpreadDoesEachTaskOnceAndNarrowsOnlyManySmallOnes(t *testing.T) {
	for _, c := range []struct{ threads, small, wantThreads int }{{4, 3, 4}, {4, 1000, 1}, {1, 1000, 1}} {
		sizes := append(slices.Repeat([]int{100}, c.small), oneThread)
		threads := make([]atomic.Int64, len(sizes))
		err := (&Runner{Threads: c.threads}).Spread(t.Context(), sizes, func(_ context.Context, r *Runner, i int) error {
			threads[i].Add(int64(r.Threads))
			return nil
		})
		for i := range threads {
			want := c.wantThreads
			if i == c.small {
				want = c.threads
			}
			if got := threads[i].Load(); err != nil || got != int64(want) {
				t.Fatalf("%+v: task %d had %d threads in all, want %d: %v", c, i, got, want, err)
			}
		}
	}
}

func TestSpreadStopsAtAFailure(t *testing.T) {
	failure := errors.New("broken")
	err := (&Runner{Threads: 4}).Spread(t.Context(), make([]int, 1000), func(ctx context.Context, _ *Runner, i int) error {
		if i == 0 {
			return failure
		}
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, failure) {
		t.Errorf("got %v", err)
	}
}
