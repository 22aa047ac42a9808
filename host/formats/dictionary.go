package formats

import (
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"
	"strconv"

	"github.com/coterie/coterie/framework/parallel"
)

var hashSeed = maphash.MakeSeed()

// A dictionary numbers names from 0 as they first appear. It holds no pointers,
// and a look-up touches two places in memory.
type dictionary struct {
	count int
	// A slot is 0, or the top of a hash above the offset of a name in the arena.
	slots []uint64
	// The arena has each name after its number and its length, of four bytes each.
	arena []byte
	// warmth keeps the loads that warm the cache from being compiled away.
	warmth byte
}

const offsetMask = 1<<40 - 1

func (d *dictionary) entry(offset uint64) (number int32, name []byte) {
	header := binary.LittleEndian.Uint64(d.arena[offset-8:])
	return int32(header), d.arena[offset : offset+header>>32]
}

func (d *dictionary) index(name []byte) int32 { return d.hashed(name, maphash.Bytes(hashSeed, name)) }

func (d *dictionary) hashed(name []byte, hash uint64) int32 {
	if 2*d.count >= len(d.slots) {
		d.grow()
	}
	mask := uint64(len(d.slots) - 1)
	at := hash & mask
	for ; d.slots[at] != 0; at = (at + 1) & mask {
		if slot := d.slots[at]; slot^hash <= offsetMask {
			if number, known := d.entry(slot & offsetMask); string(known) == string(name) {
				return number
			}
		}
	}
	d.arena = binary.LittleEndian.AppendUint64(reserve(d.arena, 8+len(name), 0), uint64(len(name))<<32|uint64(d.count))
	d.slots[at] = hash&^offsetMask | uint64(len(d.arena))
	d.arena = append(d.arena, name...)
	d.count++
	return int32(d.count - 1)
}

func (d *dictionary) each(visit func(offset uint64, name []byte)) {
	for offset := uint64(8); offset <= uint64(len(d.arena)); {
		_, name := d.entry(offset)
		visit(offset, name)
		offset += uint64(len(name)) + 8
	}
}

func (d *dictionary) grow() {
	d.slots = parallel.Make[uint64](max(64, 2*len(d.slots)))
	mask := uint64(len(d.slots) - 1)
	d.each(func(offset uint64, name []byte) {
		hash := maphash.Bytes(hashSeed, name)
		at := hash & mask
		for d.slots[at] != 0 {
			at = (at + 1) & mask
		}
		d.slots[at] = hash&^offsetMask | offset
	})
}

// names lists the names by number. They share the arena, which only ever grows.
func (d *dictionary) names() []string {
	names := make([]string, 0, d.count)
	d.each(func(_ uint64, name []byte) { names = append(names, view(name)) })
	return names
}

// A code stands for a name in a table: a small number for itself, and the
// complement of its place in a dictionary for any other. Threads parse small
// numbers alone, and leave the other names waiting.
type waiting struct {
	name []byte
	hash uint64
	at   int
}

// addCode appends the code of a name, or a gap that settle fills.
func addCode(codes []int32, queue *[]waiting, name []byte) []int32 {
	value, ok := small(name)
	if !ok {
		*queue = append(*queue, waiting{name, maphash.Bytes(hashSeed, name), len(codes)})
	}
	return append(codes, value)
}

// settle fills in the codes of waiting names. It first touches the slots and the
// entries of a group of them, so that their cache misses overlap.
func (d *dictionary) settle(codes []int32, queue []waiting) {
	var slots [128]uint64
	for group := range slices.Chunk(queue, len(slots)) {
		if d.count > 0 {
			mask, warmth := uint64(len(d.slots)-1), d.warmth
			for i := range group {
				slots[i] = d.slots[group[i].hash&mask]
			}
			for _, slot := range slots[:len(group)] {
				warmth += d.arena[max(slot&offsetMask, 1)-1]
			}
			d.warmth = warmth
		}
		for i := range group {
			codes[group[i].at] = ^d.hashed(group[i].name, group[i].hash)
		}
	}
}

const codeGrain = 1 << 17

// decode replaces codes with indices into the names that it returns: the small
// numbers in use, rising, and then those of the dictionary.
func (d *dictionary) decode(lists ...[]int32) Names {
	used := usedNumbers(lists)
	before := make([]int32, len(used))
	total := 0
	for _, word := range used {
		total += bits.OnesCount64(word)
	}
	numbers := make([]int32, 0, total)
	for w, word := range used {
		before[w] = int32(len(numbers))
		for ; word != 0; word &= word - 1 {
			numbers = append(numbers, int32(w*64+bits.TrailingZeros64(word)))
		}
	}
	names, count := risingNumbers(numbers), int32(len(numbers))
	shifted := names.consecutive() && d.count == 0
	for _, codes := range lists {
		parallel.For(len(codes), codeGrain, func(lo, hi int) {
			part, first := codes[lo:hi], names.first
			switch {
			case !shifted:
				for i, code := range part {
					if code < 0 {
						part[i] = count + ^code
					} else {
						part[i] = before[code>>6] + int32(bits.OnesCount64(used[code>>6]&(1<<(code&63)-1)))
					}
				}
			case first != 0:
				for i := range part {
					part[i] -= first
				}
			}
		})
	}
	if d.count == 0 {
		return names
	}
	text := make([]string, len(numbers), len(numbers)+d.count)
	for i, number := range numbers {
		text[i] = strconv.Itoa(int(number))
	}
	return Named(append(text, d.names()...))
}

// usedNumbers has a bit for each small number among the codes.
func usedNumbers(lists [][]int32) []uint64 {
	var used []uint64
	for _, codes := range lists {
		// Each thread has a set of its own, which grows as it needs.
		sets := make([][]uint64, parallel.Workers(parallel.Chunks(len(codes), codeGrain)))
		parallel.Each(len(sets), func(_, s int) {
			var set []uint64
			for _, code := range codes[len(codes)*s/len(sets) : len(codes)*(s+1)/len(sets)] {
				if w := int(uint32(code) >> 6); w < len(set) {
					set[w] |= 1 << (code & 63)
				} else if code >= 0 {
					set = append(set, make([]uint64, w+1-len(set))...)
					set[w] = 1 << (code & 63)
				}
			}
			sets[s] = set
		})
		for _, set := range sets {
			if len(set) > len(used) {
				used, set = set, used
			}
			for w, word := range set {
				used[w] |= word
			}
		}
	}
	return used
}
