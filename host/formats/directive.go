package formats

import (
	"bytes"
	"slices"
	"strings"
)

// directiveMark starts the comment with which our own lists say what they are:
//
//	# coterie 1 edges directed: source target weight
//
// The 1 is the version. Other programs skip the line.
const directiveMark = "# coterie "

// readDeclared reads a list that starts with a directive.
func readDeclared(in *input) (*piece, error) {
	line := in.head[len(directiveMark):]
	if end := bytes.IndexAny(line, "\r\n"); end >= 0 {
		line = line[:end]
	}
	before, after, _ := strings.Cut(string(line), ":")
	words, h := strings.Fields(before), heading(strings.Fields(after))
	if words[0] != "1" {
		return nil, faultAt(1, "this list is of version %s, and only version 1 is known; update Coterie", words[0])
	}
	l := newLayout("hyperedges")
	if l.rest = slices.Index(h, "nodes"); l.rest == none {
		l = newLayout("edges", slices.Index(h, "source"), slices.Index(h, "target"))
		l.most = len(h)
	}
	if slices.Contains(l.nodes, none) || !slices.Contains(words, l.format) {
		return nil, faultAt(1, "the comment that declares the columns is damaged; delete it")
	}
	l.weight, l.layer, l.kind, l.least = slices.Index(h, "weight"), slices.Index(h, "layer"), slices.Index(h, "type"), len(h)
	l.directed, l.escaped = slices.Contains(words, "directed"), slices.Contains(words, "escaped")
	d := dialect{separator: blanks, ours: true}
	if slices.Contains(words, "commas") {
		d.separator, l.header = ',', h
	} else if slices.Contains(words, "tabs") {
		d.separator, l.header = '\t', h
	}
	c, err := in.readEdges(d, l, row{line: 1})
	if err != nil {
		return nil, err
	}
	p := c.piece()
	p.Details = append(d.describe(), l.describe(row{cells: h, line: 1})...)
	return p, nil
}

// hasDirective reports whether the text starts with the mark and a version.
func (in *input) hasDirective() bool {
	rest, ok := bytes.CutPrefix(in.head, []byte(directiveMark))
	return ok && len(rest) > 0 && isDigit(rest[0]) && (bytes.HasPrefix(rest[1:], []byte(" edges")) || bytes.HasPrefix(rest[1:], []byte(" hyperedges")))
}
