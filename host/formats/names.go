package formats

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Names gives each node its name. Names that are small numbers take no text.
type Names struct {
	count int
	// Node i is called text[i], or else numbers[i], which rise, or else first + i.
	text    []string
	numbers []int32
	first   int32
}

// Numbered is the names "1" to "n".
func Numbered(n int) Names { return Names{count: n, first: 1} }

// Named is these names, which must be distinct, in this order.
func Named(text []string) Names { return Names{count: len(text), text: text} }

// risingNumbers is the names with these values.
func risingNumbers(numbers []int32) Names {
	n := len(numbers)
	if n == 0 {
		return Names{}
	}
	if int(numbers[n-1]-numbers[0]) == n-1 {
		return Names{count: n, first: numbers[0]}
	}
	return Names{count: n, numbers: numbers}
}

// Len is the number of nodes.
func (n Names) Len() int { return n.count }

// At is the name of node i.
func (n Names) At(i int) string {
	if n.text != nil {
		return n.text[i]
	}
	return strconv.Itoa(n.number(i))
}

func (n Names) number(i int) int {
	if n.numbers != nil {
		return int(n.numbers[i])
	}
	return int(n.first) + i
}

func (n Names) consecutive() bool { return n.text == nil && n.numbers == nil }

func (n Names) pick(nodes []int32) Names {
	if n.text != nil {
		return Named(pick(n.text, nodes))
	}
	numbers := make([]int32, len(nodes))
	for i, node := range nodes {
		numbers[i] = int32(n.number(int(node)))
	}
	return risingNumbers(numbers)
}

// finder returns a function from a name to its node, or to -1.
func (n Names) finder() func(name string) int {
	if n.text != nil {
		nodes := make(map[string]int32, n.count)
		for i, name := range n.text {
			nodes[composed(name)] = int32(i) + 1
		}
		return func(name string) int { return int(nodes[composed(name)]) - 1 }
	}
	return func(name string) int {
		value, ok := natural(name)
		if !ok || len(name) > 1 && name[0] == '0' || value != int64(int32(value)) {
			return -1
		}
		at := int(value) - int(n.first)
		if n.numbers != nil {
			at, ok = slices.BinarySearch(n.numbers, int32(value))
		}
		if !ok || at < 0 || at >= n.count {
			return -1
		}
		return at
	}
}

// composed spells accents in one way: Unicode has two for the same letter.
func composed(name string) string { return norm.NFC.String(name) }

// isInteger reports whether a name is an integer of any length, written in the usual way.
func isInteger(name string) bool {
	digits := strings.TrimPrefix(name, "-")
	for i := range len(digits) {
		if !isDigit(digits[i]) {
			return false
		}
	}
	return name == "0" || digits != "" && digits[0] != '0'
}

func compareIntegers(a, b string) int {
	negative := a[0] == '-'
	if negative != (b[0] == '-') {
		return cmp.Compare(a[0], b[0])
	}
	if negative {
		a, b = b, a
	}
	if len(a) != len(b) {
		return len(a) - len(b)
	}
	return strings.Compare(a, b)
}

// nameOrder compares these names: by value if all are integers, else as text.
func nameOrder(names []string) (compare func(a, b string) int, integers bool) {
	if slices.ContainsFunc(names, func(name string) bool { return !isInteger(name) }) {
		return strings.Compare, false
	}
	return compareIntegers, true
}

// tellApart renames the later holders of a name "name (2)", "name (3)" and so
// on, in place. It returns the number of holders of each name that had several.
func tellApart(names []string) map[string]int {
	holders := make(map[string]int, len(names))
	for _, name := range names {
		holders[composed(name)]++
	}
	shared, last := map[string]int{}, map[string]int{}
	for i, name := range names {
		key := composed(name)
		if holders[key] < 2 {
			continue
		}
		if shared[key]++; shared[key] == 1 {
			last[key] = 1
			continue
		}
		for holders[composed(names[i])] > 0 {
			last[key]++
			names[i] = fmt.Sprintf("%s (%d)", name, last[key])
		}
	}
	return shared
}
