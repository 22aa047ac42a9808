package formats

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

func isPajek(in *input) bool {
	first := strings.ToLower(in.sample(dialect{separator: blanks}, 1).from(0).cell(0))
	return first == "*vertices" || first == "*network"
}

// A pajekReader reads sections that start with a star: the vertices, numbered
// from 1, and then edges, arcs, lists of either, or a matrix.
type pajekReader struct {
	piece
	*scanner
	set      layerSet
	nodes    int64
	labels   map[int32]string
	section  string
	relation []byte
	// matrix holds the entries of matrix sections, and filled counts those of the last.
	matrix layerSet
	filled int64
}

func readPajek(in *input) (*piece, error) {
	s, err := in.scanAll(dialect{separator: blanks})
	if err != nil {
		return nil, err
	}
	r := &pajekReader{Format: "pajek", scanner: s, nodes: none, labels: map[int32]string{}}
	for err == nil && s.next() {
		if bytes.HasPrefix(s.cells[0], []byte("*")) {
			err = r.startSection()
		} else {
			err = r.readRow()
		}
	}
	if err = cmp.Or(err, s.err(), r.endMatrix()); err != nil {
		return nil, faultAt(s.line, "%v", err)
	}
	if r.nodes == none {
		return nil, errors.New("there is no *Vertices line")
	}
	return r.finish(in.Direction)
}

func (r *pajekReader) endMatrix() error {
	if r.section == "matrix" && r.filled != r.nodes*r.nodes {
		return fmt.Errorf("the matrix has %d values, and %d vertices need %d; is the file cut off?", r.filled, r.nodes, r.nodes*r.nodes)
	}
	return nil
}

func (r *pajekReader) startSection() error {
	if err := r.endMatrix(); err != nil || r.section == "rest" {
		return err
	}
	r.section, r.relation, r.filled = strings.ToLower(string(r.cells[0][1:])), nil, 0
	if number, ok := bytes.CutPrefix(r.cell(1), []byte(":")); ok {
		if r.relation = r.cell(2); len(r.relation) == 0 {
			r.relation = number
		}
	}
	switch {
	case r.nodes != none && (r.section == "network" || r.section == "vertices"):
		return errors.New("a second network; save each in a file of its own")
	case r.section == "vertices":
		var ok bool
		if r.nodes, ok = natural(r.cell(1)); !ok {
			return errors.New("*Vertices must be followed by their number")
		}
		return checkClaim(r.nodes, len(r.text))
	case among("partition vector permutation cluster hierarchy", r.section):
		r.note("left out everything from *%s onwards", r.section)
		r.section = "rest"
	case r.section != "network" && (r.nodes == none || !among("edges arcs edgeslist arcslist matrix", r.section)):
		return fmt.Errorf("section %s is unknown, or comes before *Vertices", quote(r.cells[0]))
	}
	return nil
}

func (r *pajekReader) readRow() error {
	switch r.section {
	case "rest":
		return nil
	case "matrix":
		return r.readEntries()
	case "", "network":
		return errors.New("a row comes before *Vertices")
	}
	from, err := position(r.cells[0], r.nodes)
	if err != nil {
		return err
	}
	if r.section == "vertices" {
		if len(r.cell(1)) > 0 {
			r.labels[from] = view(r.cells[1])
		}
		return nil
	}
	targets, weight := r.cells[1:], 1.0
	if !strings.HasSuffix(r.section, "list") {
		targets = [][]byte{r.cell(1)}
		// Options for drawing, such as "c Blue", may stand in the weight's place.
		if cell := r.cell(2); len(cell) > 0 && (len(cell) > 2 || cell[0] < 'A' || len(r.cells) < 4) {
			if weight, err = weightOf(cell); err != nil {
				return err
			}
		}
	}
	for _, cell := range targets {
		to, err := position(cell, r.nodes)
		if err != nil {
			return err
		}
		r.set.in(r.relation, r.section[0] == 'a').add(weight, from, to)
	}
	return nil
}

func (r *pajekReader) readEntries() error {
	for _, cell := range r.cells {
		value, err := weightOf(cell)
		if err != nil {
			return err
		}
		if r.filled++; r.filled > r.nodes*r.nodes {
			return r.endMatrix()
		}
		if value != 0 {
			r.matrix.in(r.relation, true).add(value, int32((r.filled-1)/r.nodes), int32((r.filled-1)%r.nodes))
		}
	}
	return nil
}

func (r *pajekReader) finish(direction string) (*piece, error) {
	p := &r.piece
	if p.names = Numbered(int(r.nodes)); len(r.matrix.lists) > 0 {
		p.layers = r.matrix.layers()
		p.foldMatrices(direction)
	}
	if len(r.set.lists) > 0 || p.layers == nil {
		p.layers = append(p.layers, r.set.layers()...)
	}
	if len(r.labels) == 0 {
		return p, p.number(r.nodes, 1)
	}
	// Every node is about to take memory, labelled or not.
	if r.nodes > freeAttributeValues+int64(len(r.text)) {
		return nil, fmt.Errorf("the header claims %d vertices, but only %d have labels", r.nodes, len(r.labels))
	}
	names, ids := make([]string, r.nodes), make([]string, r.nodes)
	for i := range names {
		ids[i] = strconv.Itoa(i + 1)
		names[i] = cmp.Or(strings.Clone(r.labels[int32(i)]), ids[i])
	}
	p.attributes = []attribute{{"id", ids}}
	p.list(names)
	return p, nil
}
