package formats

import (
	"cmp"

	"github.com/coterie/coterie/framework/network"
)

func isHMetis(in *input) bool { return among(".hgr .hmetis", extension(in.path)) }

// readHMetis reads the counts of hyperedges and nodes and a code for which have
// weights, then a row for each hyperedge, and then any weights of the nodes.
func readHMetis(in *input) (*piece, error) {
	s, err := in.scanAll(dialect{separator: blanks})
	if err != nil {
		return nil, err
	}
	s.next()
	edges, okEdges := natural(s.cell(0))
	nodes, okNodes := natural(s.cell(1))
	code, header := cmp.Or(view(s.cell(2)), "0"), max(1, s.line)
	if !okEdges || !okNodes || len(s.cells) > 3 || !among("0 00 1 01 10 11", code) {
		return nil, faultAt(header, "an hMETIS file starts with the numbers of hyperedges and nodes, and perhaps 1, 10 or 11")
	}
	weighted, rows := code[len(code)-1] == '1', edges
	p := &piece{Format: "hmetis"}
	if among("10 11", code) {
		rows += nodes
		p.note("the weights of the nodes were left out")
	}
	var list edgeList
	var seen int64
	for ; s.next(); seen++ {
		if seen >= edges {
			continue
		}
		if err := addPins(&list, s.cells, weighted, nodes); err != nil {
			return nil, faultAt(s.line, "%v", err)
		}
	}
	if seen != rows {
		return nil, cmp.Or(s.err(), faultAt(header, "the header claims %d rows, but %d follow; is the file cut off?", rows, seen))
	}
	p.layers = []network.Layer{list.layer()}
	return p, cmp.Or(s.err(), p.number(nodes, 1))
}

func addPins(list *edgeList, cells [][]byte, weighted bool, nodes int64) (err error) {
	weight := 1.0
	if weighted {
		if weight, err = weightOf(cells[0]); err != nil || len(cells) == 1 {
			return err
		}
		cells = cells[1:]
	}
	list.Members = reserve(list.Members, len(cells), 0)
	for _, cell := range cells {
		node, err := position(cell, nodes)
		if err != nil {
			return err
		}
		list.Members = append(list.Members, node)
	}
	list.seal(len(cells), weight)
	return nil
}
