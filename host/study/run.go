package study

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/coterie/coterie/host/launch"
)

const (
	// progressInterval spaces out the reports of progress.
	progressInterval = 250 * time.Millisecond
	heapFloor        = 24 << 20
)

// A Pool runs one worker's components. A launch.Pool is one.
type Pool interface {
	launch.Caller
	// Ready returns once a call of the component would not wait for a process to start.
	Ready(ctx context.Context, name string, threads int) error
	Close()
}

// Options say which trials to run, and with what.
type Options struct {
	// NewPool is called for each worker, so that none takes another's warm process.
	NewPool func() (Pool, error)
	// Workers is how many trials run at once, at least 1.
	Workers int
	Shard   Shard
	// Retry also runs the trials whose records hold no answer.
	Retry bool
	// Progress may be nil. The time left is 0 until it is known.
	Progress func(done, total int, left time.Duration)
}

// Run runs the trials that the journal lacks, and gives their number. A trial
// that fails is a record; an error means that the study itself could not go on.
func (p *Plan) Run(ctx context.Context, options Options) (ran int, err error) {
	l, err := readLedger(ctx, p.dir, p.roster)
	if err != nil {
		return 0, err
	}
	// Small trials leave so small a heap that collecting it would take a quarter of
	// their time. These bytes count towards the heap, but are never touched.
	defer runtime.KeepAlive(make([]byte, heapFloor))
	m := &meter{Options: options, roster: p.roster, paces: l.paces, left: make([]int, len(p.jobs))}
	batches, count := p.batches(l, options.Shard, options.Retry), 0
	for b := range batches {
		for _, job := range b.jobs {
			m.left[job]++
			m.total, count = m.total+p.Jobs[job].Cells, count+1
		}
	}
	log, queue := &journal{dir: p.dir}, make(chan batch, options.Workers)
	group, ctx := errgroup.WithContext(ctx)
	for range min(options.Workers, count) {
		group.Go(func() error { return p.work(ctx, options, queue, log, m) })
	}
	for b := range batches {
		size := len(b.jobs)
		if p.few(max(1, options.Shard.Count) * options.Workers) {
			size = 1
		}
		for at := 0; at < len(b.jobs); at += size {
			select {
			case queue <- batch{b.instance, b.repeat, b.jobs[at : at+size]}:
			case <-ctx.Done():
			}
		}
		if ctx.Err() != nil {
			break
		}
	}
	close(queue)
	err = errors.Join(group.Wait(), log.close())
	return m.done, err
}

func (p *Plan) work(ctx context.Context, options Options, queue <-chan batch, log *journal, m *meter) error {
	pool, err := options.NewPool()
	if err != nil {
		return err
	}
	defer pool.Close()
	w := &worker{plan: p, pool: pool}
	defer w.unload()
	for b := range queue {
		for _, job := range b.jobs {
			r, err := w.trial(ctx, b.instance, job, b.repeat)
			if err == nil {
				err = log.append(r)
			}
			if err != nil {
				return err
			}
			m.finish(job, r.Elapsed)
		}
	}
	return ctx.Err()
}

// A meter follows a run's progress.
type meter struct {
	Options
	roster

	mutex       sync.Mutex
	paces       []pace
	left        []int
	done, total int
	reported    time.Time
}

func (m *meter) finish(job int, elapsed time.Duration) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.paces[job].add(elapsed)
	m.left[job]--
	m.done += m.Jobs[job].Cells
	if m.Progress != nil && time.Since(m.reported) >= progressInterval {
		m.reported = time.Now()
		m.Progress(m.done, m.total, workLeft(m.paces, m.left)/time.Duration(m.Workers))
	}
}
