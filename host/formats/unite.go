package formats

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// unite is the names of all the pieces in order, and the node to which each
// piece's nodes move. A move is nil when none of them does.
func unite(pieces []*piece) (Names, [][]int32) {
	moves := make([][]int32, len(pieces))
	longest := slices.MaxFunc(pieces, func(a, b *piece) int { return cmp.Compare(a.names.count, b.names.count) }).names
	alike, numeric := true, true
	for _, p := range pieces {
		alike = alike && p.names.consecutive() && p.names.first == longest.first
		numeric = numeric && p.names.text == nil
	}
	if alike || numeric && len(pieces) == 1 {
		return longest, moves
	}
	var names Names
	var all []int32
	if numeric {
		names, all = uniteNumbers(pieces)
	} else {
		names, all = uniteText(pieces)
	}
	for i, p := range pieces {
		move := all[:p.names.count:p.names.count]
		all = all[len(move):]
		for from, to := range move {
			if from != int(to) {
				moves[i] = move
				break
			}
		}
	}
	return names, moves
}

func uniteNumbers(pieces []*piece) (Names, []int32) {
	var codes []int32
	for _, p := range pieces {
		for i := range p.names.count {
			codes = append(codes, int32(p.names.number(i)))
		}
	}
	return new(dictionary).decode(codes), codes
}

func uniteText(pieces []*piece) (Names, []int32) {
	var spelled, keys []string
	for _, p := range pieces {
		spelled, keys = slices.Grow(spelled, p.names.count), slices.Grow(keys, p.names.count)
		for i := range p.names.count {
			name := p.names.At(i)
			spelled, keys = append(spelled, name), append(keys, composed(name))
		}
	}
	moves, text := make([]int32, len(keys)), make([]string, 0, len(keys)/len(pieces))
	previous := -1
	for _, entry := range sortNames(keys) {
		if previous < 0 || keys[entry.at] != keys[previous] {
			text = append(text, spelled[entry.at])
		}
		// Of two spellings of the same accents, the choice must not depend on their order.
		last := len(text) - 1
		text[last], moves[entry.at], previous = max(text[last], spelled[entry.at]), int32(last), entry.at
	}
	numbers := make([]int32, len(text))
	for i, name := range text {
		var ok bool
		if numbers[i], ok = small(name); !ok {
			return Named(text), moves
		}
	}
	return risingNumbers(numbers), moves
}

// A ranked name has a rank that settles most comparisons without its text.
type ranked struct {
	rank uint64
	at   int
}

func sortNames(names []string) []ranked {
	compare, integers := nameOrder(names)
	common := 0
	if len(names) > 0 {
		least, most := slices.Min(names), slices.Max(names)
		for common < len(least) && least[common] == most[common] {
			common++
		}
	}
	entries := make([]ranked, len(names))
	for i, name := range names {
		var start [8]byte
		copy(start[:], name[common:])
		entries[i] = ranked{binary.BigEndian.Uint64(start[:]), i}
		if integers {
			value, ok := natural(name)
			if entries[i].rank = uint64(value); !ok && name[0] != '-' {
				entries[i].rank = 1 << 63
			}
		}
	}
	slices.SortFunc(entries, func(a, b ranked) int {
		if a.rank != b.rank {
			return cmp.Compare(a.rank, b.rank)
		}
		return compare(names[a.at], names[b.at])
	})
	return entries
}
