// Package parallel spreads work over threads without changing its result.
// Chunks, sums and random streams depend on the data alone, never on the
// thread count, which is GOMAXPROCS.
package parallel

import "runtime"

// Workers is the number of threads that Each uses for so many tasks.
func Workers(tasks int) int { return max(1, min(tasks, runtime.GOMAXPROCS(0))) }

// Each runs body once for every task in [0, tasks). Calls that share a worker
// index, which lies in [0, Workers(tasks)), never overlap, so it may select
// scratch space. A panic in body is raised again in the caller.
func Each(tasks int, body func(worker, task int)) {
	workers := Workers(tasks)
	if workers == 1 {
		for task := range tasks {
			body(0, task)
		}
		return
	}
	(&job{tasks: int64(tasks), body: body}).run(workers - 1)
}

// Chunks is the number of ranges of at most grain items that cover n items.
func Chunks(n, grain int) int { return (n + grain - 1) / grain }

// For runs body on consecutive ranges of at most grain items that cover [0, n).
func For(n, grain int, body func(lo, hi int)) {
	Each(Chunks(n, grain), func(_, chunk int) {
		body(chunk*grain, min(n, (chunk+1)*grain))
	})
}

// Sum adds the values of part over the ranges of For, in the order of the ranges.
func Sum(n, grain int, part func(lo, hi int) float64) float64 {
	parts := make([]float64, Chunks(n, grain))
	For(n, grain, func(lo, hi int) { parts[lo/grain] = part(lo, hi) })
	var total float64
	for _, p := range parts {
		total += p
	}
	return total
}

// Sums is Sum for width values at once. Part adds to sums, which start at zero.
func Sums(n, grain, width int, part func(lo, hi int, sums []float64)) []float64 {
	const line = 8 // A gap of one cache line keeps threads off each other's.
	parts := make([]float64, max(1, Chunks(n, grain))*(width+line))
	For(n, grain, func(lo, hi int) { part(lo, hi, parts[lo/grain*(width+line):][:width:width]) })
	total := parts[:width:width]
	for at := width + line; at < len(parts); at += width + line {
		for i, sum := range parts[at : at+width] {
			total[i] += sum
		}
	}
	return total
}
