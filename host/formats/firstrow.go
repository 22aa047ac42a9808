package formats

import "slices"

// checkFirstRow refuses a first row that may be a header in words that we do not
// know: no other edge has its nodes, although most edges meet others.
func (t *table) checkFirstRow(p *piece) error {
	const fewest = 4
	if t.above > 0 || t.header.cells != nil || t.in.tableFormat() != "" || len(t.rows) < fewest || len(t.rows[0].cells) < 2 || !standsOut(t.rows[0], t.rows[1:]) {
		return nil
	}
	first := t.rows[0]
	mentions := make([]uint8, p.names.Len())
	l := &p.layers[0]
	for _, node := range l.Members {
		mentions[node] = min(2, mentions[node]+1)
	}
	alone := func(e int) bool {
		return !slices.ContainsFunc(l.Edge(e), func(node int32) bool { return mentions[node] > 1 })
	}
	others := 0
	for e := 1; e < l.Edges(); e++ {
		others += int(flag(alone(e)))
	}
	switch {
	case l.Edges() == 0 || !alone(0) || 5*others >= l.Edges():
		return nil
	case t.format != "":
		p.note("line %d (%s) was read as an edge, though no other edge has its nodes; start it with # if it is a header", first.line, some(first.cells))
		return nil
	}
	return faultAt(first.line, `%s could be a header or an edge, since no other edge has these nodes; for a header start the line with "# ", and for an edge use --format %s`,
		some(first.cells), p.Format)
}

// checkCounts refuses a first row that may count the nodes and the rows below it.
func (t *table) checkCounts(p *piece) error {
	const fewest = 4
	header, ok := counts(t.from(0), 2)
	l := &p.layers[0]
	rows := int64(l.Edges() - 1)
	if !ok || t.format != "" || t.in.rendered || p.names.text != nil || rows < fewest || !slices.Contains(header, rows) {
		return nil
	}
	last := int64(p.names.number(int(slices.Max(l.Members[2:]))))
	switch {
	case p.Format == "edges" && header[1] == rows && rows > last && (header[0] == last || header[0] == last+1):
		return faultAt(t.rows[0].line, "the first row could be an edge or the numbers of nodes and edges; use --format edges or --format gset")
	case p.Format == "hyperedges" && header[0] == rows && header[1] == last:
		return faultAt(t.rows[0].line, "the first row could be an edge or the numbers of hyperedges and nodes; use --format hyperedges or --format hmetis")
	}
	return nil
}
