package formats

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// plainRows is the fast path for the rows that most large files are made of:
// small numbers with one separator between them, and perhaps then a weight.
type plainRows struct {
	separator, other byte
	// A row has from least to most nodes, each from lowest to highest.
	least, most     int
	lowest, highest uint64
	weighted        bool
}

// plainRows is nil if rows of this layout are never plain.
func (l *layout) plainRows(d *dialect) *plainRows {
	p := &plainRows{separator: d.separator, other: d.separator, least: len(l.nodes), most: len(l.nodes), highest: smallLimit, weighted: l.weight != none}
	for i, column := range l.nodes {
		if column != i {
			return nil
		}
	}
	switch {
	case l.layer != none, l.kind != none, l.group != none, l.pythonData, l.twoSided, d.indent > 0, l.rest > 0,
		p.weighted && (l.weight != len(l.nodes) || d.decimalComma),
		l.rest == none && l.least > len(l.nodes)+int(flag(p.weighted)):
		return nil
	case l.rest == 0:
		p.least, p.most = max(1, l.least), math.MaxInt
	}
	if d.separator == blanks {
		p.other = '\t'
	}
	if l.numbered > 0 {
		p.lowest, p.highest = 1, uint64(l.numbered)
	}
	return p
}

// leadingNumber is the value and the count of the digits at the start of eight
// bytes, found for all eight at once.
func leadingNumber(word uint64) (value uint64, digits int) {
	const ones = 0x0101010101010101
	word ^= '0' * ones
	digits = bits.TrailingZeros64(((word+0x76*ones)|word)&(0x80*ones)) >> 3
	word <<= uint(64-8*digits) & 63
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return word * (10000<<32 + 1) >> 32, digits
}

// parse takes rows from the scanner for as long as they are plain.
func (p *plainRows) parse(s *scanner, to *edgeList) {
	if s.at == len(s.text) || !isDigit(s.text[s.at]) {
		return
	}
	// A node takes two bytes at least.
	to.Members = slices.Grow(to.Members, (len(s.text)-s.at)/2)
	text, members := s.text, to.Members[:cap(to.Members)]
	at, first, count := s.at, len(to.Members), len(to.Members)
	for at+10 <= len(text) {
		ahead := text[at : at+10 : at+10]
		value, digits := leadingNumber(binary.LittleEndian.Uint64(ahead))
		if digits == 0 || ahead[0] == '0' && digits > 1 || value < p.lowest || value > p.highest {
			break
		}
		members[count] = int32(value)
		count++
		after, size, weight := ahead[digits], count-first, 1.0
		at += digits + 1
		if after == p.separator || after == p.other {
			if size < p.most {
				continue
			}
			if !p.weighted {
				break
			}
			end := at
			for end < len(text) && !isLineEnd(text[end]) {
				end++
			}
			ok := end == at+1 && isDigit(text[at]) // Most counts have one digit.
			if ok {
				weight = float64(text[at] - '0')
			} else {
				weight, ok = decimal(view(text[at:end]))
			}
			if !ok || end+1 >= len(text) {
				break
			}
			after, at = text[end], end+1
		} else if p.weighted || size < p.least || !isLineEnd(after) {
			break
		}
		if after == '\r' && text[at] == '\n' {
			at++
		}
		switch weights := len(to.Weights); {
		case size == to.Size && weights == 0 && weight == 1:
			to.edges++
		case size == to.Size && 0 < weights && weights < cap(to.Weights):
			to.Weights, to.edges = append(to.Weights, weight), to.edges+1
		default:
			to.Members = members[:count]
			to.seal(size, weight)
		}
		s.at, first = at, count
		s.lines++
	}
	to.Members = members[:first]
}
