package manifest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/coterie/coterie/framework/network"
)

type mistake struct {
	line int
	text string
}

// mistakes gathers all that is wrong with a manifest, to report it at once.
type mistakes struct {
	// file is empty for a manifest that a command built.
	file string
	all  []mistake
}

// add records a mistake at a node, which may be nil.
func (m *mistakes) add(at *node, format string, args ...any) {
	line := 0
	if at != nil {
		line = at.line
	}
	m.addAt(line, format, args...)
}

func (m *mistakes) addAt(line int, format string, args ...any) {
	if found := (mistake{line, fmt.Sprintf(format, args...)}); !slices.Contains(m.all, found) {
		m.all = append(m.all, found)
	}
}

func (m *mistakes) err() error {
	if len(m.all) == 0 {
		return nil
	}
	slices.SortStableFunc(m.all, func(a, b mistake) int { return cmp.Compare(a.line, b.line) })
	lines := make([]string, len(m.all))
	for i, found := range m.all {
		switch {
		case m.file == "":
			lines[i] = found.text
		case found.line == 0:
			lines[i] = fmt.Sprintf("%s: %s", m.file, found.text)
		default:
			lines[i] = fmt.Sprintf("%s:%d: %s", m.file, found.line, found.text)
		}
	}
	return network.Refuse("%s", strings.Join(lines, "\n"))
}

// Suggest ends a message about an unknown name: with the nearest valid name
// when one is near, and otherwise with all of them.
func Suggest(name string, valid []string) string {
	if len(valid) == 0 {
		return "there are none"
	}
	name = strings.ToLower(name)
	distance := func(other string) int { return smetrics.WagnerFischer(name, other, 1, 1, 1) }
	nearest := slices.MinFunc(valid, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	if distance(nearest) <= min(len(name)-1, max(2, len(name)/3)) || distance(nearest) == 0 {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "the choices are " + strings.Join(valid, ", ")
}
