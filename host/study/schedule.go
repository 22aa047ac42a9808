package study

import (
	"iter"
	"strconv"
	"strings"

	"github.com/coterie/coterie/framework/network"
)

// A Shard is part Index of Count, from 1. The zero Shard is the whole study.
type Shard struct{ Index, Count int }

// ParseShard reads a shard written as in 3/20.
func ParseShard(text string) (Shard, error) {
	first, second, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(first)
	count, err := strconv.Atoi(second)
	if err != nil || index < 1 || index > count || count > maxTrials {
		return Shard{}, network.Refuse("--shard %q: write i/n with i from 1 to n, as in 3/20", text)
	}
	return Shard{index, count}, nil
}

// A batch is trials on one instance, which a worker loads once.
type batch struct {
	instance, repeat int
	jobs             []int
}

// few reports whether there are too few instances to keep so many hands busy,
// so that the trials on one instance are better split up.
func (p *Plan) few(hands int) bool { return len(p.instances)*p.Repeats < 4*hands }

// shardOf deals out the trials, whatever has run so far.
func (p *Plan) shardOf(instance, job, repeat, shards int) int {
	if p.few(shards) {
		instance = job
	}
	return 1 + (instance*p.Repeats+repeat)%shards
}

// batches lists a shard's due trials in rounds that double the repeats. Thus
// every cell has answers early on, and a file is loaded only once a round.
func (p *Plan) batches(l *ledger, shard Shard, retry bool) iter.Seq[batch] {
	return func(yield func(batch) bool) {
		for from, to := 0, 1; from < p.Repeats; from, to = to, min(2*to, p.Repeats) {
			for instance, jobs := range p.instances {
				for repeat := from; repeat < to; repeat++ {
					b := batch{instance: instance, repeat: repeat}
					for _, job := range jobs {
						if l.due(job, repeat, retry) && (shard.Count == 0 || p.shardOf(instance, job, repeat, shard.Count) == shard.Index) {
							b.jobs = append(b.jobs, job)
						}
					}
					if len(b.jobs) > 0 && !yield(b) {
						return
					}
				}
			}
		}
	}
}
