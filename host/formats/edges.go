package formats

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/coterie/coterie/framework/network"
)

// none is the number of a column that a table does not have.
const none = -1

// A layout says which columns of a table of edges hold what.
type layout struct {
	format string
	// nodes are the columns that hold nodes, and so do all from rest onwards.
	nodes []int
	rest  int
	// kind says "directed" or "undirected", and group names the hyperedge of a row's node.
	weight, layer, kind, group int
	// A row has from least to most cells. There is no upper limit when most is 0.
	least, most int
	// header is skipped where it comes again, as in files joined end to end.
	header   []string
	directed bool
	// pythonData says that each row ends in a Python dictionary, as NetworkX writes it.
	pythonData bool
	// escaped says that names went through SafeCell.
	escaped bool
	// twoSided says that the second column of nodes is another set of them.
	twoSided bool
	// numbered, when positive, is the last of the numbers from 1 that nodes must be.
	numbered int64
}

// newLayout has nodes in these columns, or in all if none is given.
func newLayout(format string, nodes ...int) *layout {
	l := &layout{format: format, nodes: nodes, rest: none, weight: none, layer: none, kind: none, group: none}
	if len(nodes) == 0 {
		l.rest = 0
	}
	return l
}

// A batch is the edges of one block, whose members are codes.
type batch struct {
	edgeList
	// layers and directions have an entry for each edge, if the table has the column.
	layers     [][]byte
	directions []bool
	isolated   [][]byte
	// nodeQueue and groupQueue wait for their dictionaries.
	nodeQueue, groupQueue []waiting
	comments              int
}

func (b *batch) reset() {
	b.edgeList.reset()
	b.layers, b.directions, b.isolated, b.comments = b.layers[:0], b.directions[:0], nil, 0
	b.nodeQueue, b.groupQueue = b.nodeQueue[:0], b.groupQueue[:0]
}

func (l *layout) parse(s *scanner, b *batch) error {
	b.reset()
	plain := l.plainRows(&s.dialect)
	for {
		if plain != nil {
			plain.parse(s, &b.edgeList)
		}
		if !s.next() {
			b.comments = s.tight
			return nil
		}
		if err := l.parseRow(s, b); err != nil {
			return faultAt(s.line, "%v", err)
		}
	}
}

func (l *layout) parseRow(s *scanner, b *batch) error {
	if s.isolated {
		b.isolated = append(b.isolated, s.cells...)
		return nil
	}
	if slices.EqualFunc(s.cells, l.header, func(cell []byte, name string) bool { return string(cell) == name }) {
		return nil
	}
	if s.width < l.least {
		return fmt.Errorf("the row has %s where %d are needed; is the file cut off?", counted(s.width, "cell"), l.least)
	}
	if l.most > 0 && len(s.cells) > l.most {
		return fmt.Errorf("the row has %d cells where the table has %d; quote any name that holds the separator, or use --format hyperedges if every cell is a node", len(s.cells), l.most)
	}
	weight, err := l.rowWeight(s)
	if err != nil {
		return err
	}
	before := len(b.Members)
	for _, column := range l.nodes {
		if cell := s.cell(column); len(cell) > 0 {
			if l.twoSided && column > 0 {
				cell = append([]byte(rightSide), cell...)
			}
			err = l.addNode(b, cell)
		} else if l.format != "hyperedges" {
			err = fmt.Errorf("the node in column %d is missing", column+1)
		}
		if err != nil {
			return err
		}
	}
	for column := l.rest; column != none && column < len(s.cells); column++ {
		if cell := s.cells[column]; len(cell) > 0 {
			if err := l.addNode(b, cell); err != nil {
				return err
			}
		}
	}
	if len(b.Members) == before {
		return errors.New("the row has no node")
	}
	b.seal(len(b.Members)-before, weight)
	return l.addPlace(b, s.cell(l.layer), s.cell(l.kind), s.cell(l.group))
}

func (l *layout) rowWeight(s *scanner) (float64, error) {
	cell := s.cell(l.weight)
	if l.pythonData {
		var err error
		if cell, err = pythonWeight(s.text[s.start:s.at]); err != nil {
			return 0, err
		}
	}
	if len(cell) == 0 {
		return 1, nil
	}
	weight, err := s.number("weight", cell)
	if err != nil && s.separator != blanks {
		err = fmt.Errorf("%w; leave the cell empty for weight 1", err)
	}
	return weight, err
}

// pythonWeight finds the weight in a line such as "a b {'weight': np.float64(2.5)}".
func pythonWeight(line []byte) ([]byte, error) {
	if !bytes.HasSuffix(bytes.TrimSpace(line), []byte("}")) {
		return nil, errors.New("the row does not end in a dictionary as the others do; is the file cut off?")
	}
	_, value, found := bytes.Cut(line, []byte("'weight':"))
	if !found {
		return nil, nil
	}
	value = value[:bytes.IndexAny(value, ",)}")]
	return bytes.Trim(value[bytes.IndexByte(value, '(')+1:], " '"), nil
}

func (l *layout) addNode(b *batch, cell []byte) error {
	if l.numbered > 0 {
		node, err := position(cell, l.numbered)
		b.Members = append(b.Members, node+1)
		return err
	}
	if l.escaped {
		cell = cell[escapeLength(view(cell)):]
	}
	queued := len(b.nodeQueue)
	if b.Members = addCode(b.Members, &b.nodeQueue, cell); len(b.nodeQueue) > queued && !utf8.Valid(cell) {
		return errors.New(notUTF8)
	}
	return nil
}

// position is the index of a node that is written as a number from 1 to last.
func position(cell []byte, last int64) (int32, error) {
	number, ok := natural(cell)
	if !ok || number < 1 || number > min(last, network.MaxNodes) {
		return 0, fmt.Errorf("node %s is not a number from 1 to %d", quote(cell), last)
	}
	return int32(number - 1), nil
}

// addPlace records the layer, the direction and the group of the last edge.
func (l *layout) addPlace(b *batch, layer, kind, group []byte) error {
	if l.layer != none {
		if !utf8.Valid(layer) {
			return errors.New(notUTF8)
		}
		if l.escaped {
			layer = layer[escapeLength(view(layer)):]
		}
		b.layers = append(b.layers, layer)
	}
	if l.kind != none {
		directed, ok := directionOf(view(kind))
		if !ok {
			return fmt.Errorf("type %s is neither directed nor undirected", quote(kind))
		}
		b.directions = append(b.directions, directed)
	}
	if l.group != none {
		if len(group) == 0 {
			return fmt.Errorf("the group in column %d is missing", l.group+1)
		}
		b.groups = addCode(b.groups, &b.groupQueue, group)
	}
	return nil
}

func directionOf(word string) (directed, ok bool) {
	directed = strings.EqualFold(word, "directed")
	return directed, directed || strings.EqualFold(word, "undirected") || strings.EqualFold(word, "mutual")
}
