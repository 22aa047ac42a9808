package parallel

import (
	"runtime"
	"sync/atomic"
	"testing"
	"time"
)

func TestEachRunsEveryTaskOnceAndNoWorkerTwice(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	Each(6, func(_, _ int) {
		for round := range 300 {
			tasks := round % 13
			runs, busy := make([]int, tasks), make([]atomic.Bool, Workers(tasks))
			Each(tasks, func(worker, task int) {
				if busy[worker].Swap(true) {
					t.Errorf("worker %d runs two tasks at once", worker)
				}
				runs[task]++
				runtime.Gosched()
				busy[worker].Store(false)
			})
			for task, count := range runs {
				if count != 1 {
					t.Errorf("task %d of %d ran %d times", task, tasks, count)
				}
			}
			if round%50 == 0 {
				time.Sleep(patience)
			}
		}
	})
}

func TestEachRunsTasksTogether(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for round := range 40 {
		meeting := make(chan struct{})
		Each(2, func(_, _ int) {
			select {
			case meeting <- struct{}{}:
			case <-meeting:
			}
		})
		time.Sleep(patience * time.Duration(round) / 20)
	}
}

func TestEachRaisesAPanicInItsCaller(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	defer func() {
		if cause := recover(); cause != "fault" {
			t.Errorf("recovered %v", cause)
		}
	}()
	Each(100, func(_, task int) {
		if task%40 == 7 {
			panic("fault")
		}
	})
}

func TestSumsAgreeWithSumColumnByColumn(t *testing.T) {
	term := func(i, column int) float64 { return 1 / float64(1+i+column) }
	for _, n := range []int{0, 1, 1000} {
		sums := Sums(n, 7, 3, func(lo, hi int, sums []float64) {
			for i := lo; i < hi; i++ {
				for column := range sums {
					sums[column] += term(i, column)
				}
			}
		})
		for column := range 3 {
			want := Sum(n, 7, func(lo, hi int) (sum float64) {
				for i := lo; i < hi; i++ {
					sum += term(i, column)
				}
				return sum
			})
			if sums[column] != want {
				t.Errorf("%d items, column %d: got %v, want %v", n, column, sums[column], want)
			}
		}
	}
}
