package formats

import (
	"regexp"
	"sync"
)

// konectBanner starts the files of the KONECT collection (Kunegis, 2013), and many of Network
// Repository's. It says whether edges are undirected, directed or bipartite, and what their weights mean.
var konectBanner = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^%[ \t]*(sym|asym|bip)[ \t]+(unweighted|positive|dynamic|(multi)?(posweighted|signed|weighted))\s`)
})

// rightSide starts the names of a bipartite file's second column, which counts from 1 again.
const rightSide = "right-"

func isKonect(in *input) bool { return konectBanner().Match(in.head) }

// readKonect reads rows of two nodes, which may go on with a weight and a time.
func readKonect(in *input) (*piece, error) {
	banner := konectBanner().FindSubmatch(in.head)
	if banner == nil {
		return nil, faultAt(1, `a KONECT file starts with a line such as "%% sym unweighted"`)
	}
	rows, l := in.sniff(), bareEdges(4)
	if every(rows.rows, func(r row) bool { return len(r.cells) == 2 }) && string(banner[2]) == "unweighted" {
		l = bareEdges(2)
	}
	l.least, l.directed, l.twoSided = 2, string(banner[1]) == "asym", string(banner[1]) == "bip"
	c, err := in.readEdges(rows.dialect, l, rows.from(0))
	if err != nil {
		return nil, err
	}
	p := c.piece()
	if p.Format, p.Details = "konect", append(rows.describe(), l.describe(row{})...); l.twoSided {
		p.note("the file is bipartite, so the nodes of its second column are named %[1]s1, %[1]s2 and so on", rightSide)
	}
	return p, nil
}
