package network

import (
	"math/bits"

	"github.com/coterie/coterie/framework/parallel"
)

// records are keys to be sorted, each with a value unless values is nil.
type records struct{ keys, values []uint64 }

func newRecords(n int, valued bool) records {
	r := records{keys: parallel.Make[uint64](n)}
	if valued {
		r.values = parallel.Make[uint64](n)
	}
	return r
}

func (r records) slice(lo, hi int) records {
	if r.values == nil {
		return records{keys: r.keys[lo:hi]}
	}
	return records{r.keys[lo:hi], r.values[lo:hi]}
}

// SortedKeys is the keys of so many items, rising, and the item of each. Items with equal keys keep their order.
func SortedKeys(count int, key func(item int) uint64) (keys, items []uint64) {
	r := newRecords(count, true)
	r.fillSorted(64, func(first int, keys []uint64) {
		for i := range keys {
			keys[i] = key(first + i)
		}
	}, func(item int) uint64 { return uint64(item) })
	return r.keys, r.values
}

// fillSorted makes the records, whose keys have so many bits, and sorts them. One
// pass through memory deals them into buckets that are then sorted in cache.
// Equal keys keep their order, so the number of threads leaves no trace.
func (r records) fillSorted(keyBits uint, fill func(first int, keys []uint64), value func(i int) uint64) {
	n := len(r.keys)
	digit := min(keyBits, 11, uint(bits.Len(uint(n>>12))))
	shift, buckets := keyBits-digit, 1<<digit
	stripes := parallel.Workers(parallel.Chunks(n, edgeGrain))
	next := make([]int, stripes*buckets)
	eachBatch := func(body func(next []int, first int, keys []uint64)) {
		parallel.Each(stripes, func(_, s int) {
			lo, hi := n*s/stripes, n*(s+1)/stripes
			batch := make([]uint64, min(1024, hi-lo))
			for ; lo < hi; lo += len(batch) {
				batch = batch[:min(len(batch), hi-lo)]
				fill(lo, batch)
				body(next[s*buckets:(s+1)*buckets], lo, batch)
			}
		})
	}
	eachBatch(func(counts []int, _ int, keys []uint64) {
		for _, key := range keys {
			counts[key>>shift]++
		}
	})
	starts := make([]int, buckets+1)
	for b := range buckets {
		at := starts[b]
		for s := range stripes {
			next[s*buckets+b], at = at, at+next[s*buckets+b]
		}
		starts[b+1] = at
	}
	eachBatch(func(next []int, first int, keys []uint64) {
		for i, key := range keys {
			at := next[key>>shift]
			next[key>>shift]++
			r.keys[at] = key
			if r.values != nil {
				r.values[at] = value(first + i)
			}
		}
	})
	sorters := make([]sorter, parallel.Workers(buckets))
	parallel.Each(buckets, func(worker, b int) { sorters[worker].sort(r.slice(starts[b], starts[b+1]), 0) })
}

// A sorter is the scratch space of a radix sort from the leading digit.
type sorter struct {
	spare records
	// ends holds the ends of the slots at each depth of the recursion.
	ends [16][]int
}

// fewRecords is the most that are left to insertion.
const fewRecords = 24

// sort deals the records into about as many slots, spread over the range of
// their keys, so that most are then in place.
func (s *sorter) sort(r records, depth int) {
	n := len(r.keys)
	if n <= fewRecords {
		r.insert(r)
		return
	}
	least, most := r.keys[0], r.keys[0]
	for _, key := range r.keys {
		least, most = min(least, key), max(most, key)
	}
	if least == most {
		return
	}
	shift := uint(max(0, bits.Len64(most-least)-min(16, bits.Len(uint(n))+1))) & 63
	slots := int((most-least)>>shift) + 1
	s.ends[depth] = append(s.ends[depth][:0], make([]int, slots)...)
	ends := s.ends[depth]
	for _, key := range r.keys {
		ends[(key-least)>>shift]++
	}
	at, fullest := 0, 0
	for slot, count := range ends {
		ends[slot], at, fullest = at, at+count, max(fullest, count)
	}
	if len(s.spare.keys) < n {
		s.spare = newRecords(n+n/4, r.values != nil)
	}
	dealt := s.spare.slice(0, n)
	for i, key := range r.keys {
		end := &ends[(key-least)>>shift]
		dealt.keys[*end] = key
		if r.values != nil {
			dealt.values[*end] = r.values[i]
		}
		*end++
	}
	if fullest <= fewRecords {
		r.insert(dealt)
		return
	}
	copy(r.keys, dealt.keys)
	copy(r.values, dealt.values)
	start := 0
	for _, end := range ends {
		if end-start > fewRecords {
			s.sort(r.slice(start, end), depth+1)
		}
		start = end
	}
	r.insert(r)
}

// insert fills r with the records of from, which may be r, sorted by insertion.
func (r records) insert(from records) {
	keys := r.keys
	for i, key := range from.keys {
		at := i
		for ; at > 0 && keys[at-1] > key; at-- {
			keys[at] = keys[at-1]
		}
		keys[at] = key
		if r.values != nil {
			value := from.values[i]
			for j := i; j > at; j-- {
				r.values[j] = r.values[j-1]
			}
			r.values[at] = value
		}
	}
}
