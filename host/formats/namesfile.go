package formats

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// sibling is the file beside path whose name has one part replaced, or "" if there is none.
func sibling(path, part, replacement string) string {
	for _, name := range []string{filepath.Base(path), plainName(path)} {
		if before, after, ok := strings.Cut(name, part); ok {
			other := filepath.Join(filepath.Dir(path), before+replacement+after)
			if _, err := os.Stat(other); err == nil {
				return other
			}
		}
	}
	return ""
}

func namesPath(file File) string {
	if file.Names == "" && strings.HasPrefix(plainName(file.Path), "hyperedges-") {
		return sibling(file.Path, "hyperedges-", "node-names-")
	}
	return file.Names
}

// Companions lists the files beside this one that Read would also open.
func Companions(file File) []string {
	return slices.DeleteFunc([]string{namesPath(file), partner(file.Path)}, func(path string) bool { return path == "" || path == file.Names })
}

// lines is the lines of the whole text, trimmed, and the count of the blank ones that end it.
func (in *input) lines() (lines []string, blank int, err error) {
	text, err := in.allText()
	if err != nil {
		return nil, 0, err
	}
	all := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(view(text))
	filled := strings.TrimRight(all, " \t\n")
	if filled == "" {
		return nil, 0, nil
	}
	lines, blank = strings.Split(filled, "\n"), max(0, strings.Count(all[len(filled):], "\n")-1)
	for i, line := range lines {
		line = strings.Trim(line, " \t")
		if len(line) > 1 && line[0] == '"' && line[len(line)-1] == '"' {
			line = strings.ReplaceAll(line[1:len(line)-1], `""`, `"`)
		}
		lines[i] = line
	}
	return lines, blank, checkUTF8(text)
}

// readNames reads a name from each line. If every line starts with its own
// number, counted from 0 or 1, first is that of the first line, and else -1.
func readNames(ctx context.Context, path string) (names []string, first int, source Source, err error) {
	source, err = withInput(ctx, path, Options{}, func(in *input) (err error) {
		if err = in.decode(in.raw); err != nil {
			return err
		}
		if names, _, err = in.lines(); err != nil {
			return err
		}
		if at := slices.Index(names, ""); at >= 0 {
			return faultAt(at+1, "the line is empty, but every line must name a node")
		}
		return nil
	})
	source.Format = "names"
	for first := range 2 {
		if bare := withoutNumbers(names, first); bare != nil {
			return bare, first, source, err
		}
	}
	return names, -1, source, err
}

func withoutNumbers(lines []string, first int) (names []string) {
	for i, line := range lines {
		rest, ok := strings.CutPrefix(line, strconv.Itoa(first+i))
		name := strings.Trim(strings.TrimLeft(rest, " \t,;"), `"`)
		if !ok || name == "" || !strings.ContainsAny(rest[:1], " \t,;") {
			return nil
		}
		names = append(names, name)
	}
	return names
}

// rename replaces the numbers of the nodes with the names in a file, all of which become nodes.
func (p *piece) rename(ctx context.Context, path string) error {
	names, first, source, err := readNames(ctx, path)
	if err != nil {
		return err
	}
	move, err := p.linesOfNodes(len(names), first)
	if err != nil {
		return blame(path, err)
	}
	for _, l := range p.layers {
		for i, node := range l.Members {
			l.Members[i] = move[node]
		}
	}
	ids := attribute{"id", make([]string, p.names.Len())}
	for i := range ids.values {
		ids.values[i] = p.names.At(i)
	}
	p.attributes = append(slices.DeleteFunc(p.attributes, func(a attribute) bool { return a.name == ids.name }), ids)
	for i, a := range p.attributes {
		p.attributes[i].values = make([]string, len(names))
		for node, value := range a.values {
			p.attributes[i].values[move[node]] = value
		}
	}
	p.list(names)
	p.renamed, p.companions = true, append(p.companions, source)
	return nil
}

// linesOfNodes is the line, from 0, that names each node.
func (p *piece) linesOfNodes(lines, first int) ([]int32, error) {
	if p.unnamed && lines != p.names.Len() {
		return nil, fmt.Errorf("%s for the %s of %s", counted(lines, "name"), counted(p.names.Len(), "node"), shown(p.Path))
	}
	move := make([]int32, p.names.Len())
	for i := range move {
		number, ok := small(p.names.At(i))
		if !ok {
			return nil, fmt.Errorf("a names file needs numbered nodes, but %s has node %s", shown(p.Path), quote(p.names.At(i)))
		}
		move[i] = number
	}
	if len(move) == 0 {
		return nil, nil
	}
	if p.unnamed || first < 0 {
		first = int(min(1, slices.Min(move)))
	}
	for i, number := range move {
		if move[i] -= int32(first); move[i] < 0 || int(move[i]) >= lines {
			return nil, fmt.Errorf("its %s, counted from %d, leave out node %d of %s", counted(lines, "name"), first, number, shown(p.Path))
		}
	}
	return move, nil
}

// WriteNames writes a names file, for a format that keeps only the positions of nodes.
func WriteNames(w io.Writer, names Names) error {
	return writeRows(w, nil, names.Len(), 1, func(to []byte, node int) []byte { return names.appendName(to, node, blanks) })
}
