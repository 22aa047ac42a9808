package formats

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/coterie/coterie/framework/network"
)

// A pair of files holds simplices: one has the size of each, and the other all their nodes in turn.
const (
	sizesSuffix   = "nverts.txt"
	membersSuffix = "simplices.txt"
)

// partner is the other file of a pair of simplices, or "" if there is none.
func partner(path string) string {
	if strings.HasSuffix(plainName(path), sizesSuffix) {
		return sibling(path, sizesSuffix, membersSuffix)
	}
	return sibling(path, membersSuffix, sizesSuffix)
}

func isSimplices(in *input) bool {
	return strings.HasSuffix(plainName(in.path), sizesSuffix) || partner(in.path) != ""
}

// repeatsPair reports whether a file is the partner of an earlier one, and so has been read with it.
func repeatsPair(earlier []*piece, p *piece) bool {
	for _, other := range earlier {
		if p.Format == "simplices" && other.Format == p.Format && filepath.Clean(other.Path) == p.companions[0].Path {
			return true
		}
	}
	return false
}

// column reads a file of one name a line.
func (in *input) column() (*piece, error) {
	l := newLayout("simplices", 0)
	l.most = 1
	c, err := in.readEdges(dialect{separator: blanks}, l, row{line: 1})
	if err != nil {
		return nil, err
	}
	return c.piece(), nil
}

func readSimplices(in *input) (*piece, error) {
	path := partner(in.path)
	if path == "" {
		return nil, fmt.Errorf("simplices need two files in one folder, NAME-%s and NAME-%s", sizesSuffix, membersSuffix)
	}
	p, err := in.column()
	if err != nil {
		return nil, err
	}
	var sizes *piece
	source, err := withInput(in.ctx, path, Options{}, func(other *input) (err error) {
		if err = other.decode(other.raw); err == nil {
			sizes, err = other.column()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(plainName(in.path), sizesSuffix) {
		p, sizes = sizes, p
	}
	if sizes.names.text != nil {
		return nil, errors.New("the sizes of the simplices are not all numbers")
	}
	l := network.Layer{Members: p.layers[0].Members, Offsets: make([]int64, 1, len(sizes.layers[0].Members)+1)}
	for e, size := range sizes.layers[0].Members {
		l.Offsets = append(l.Offsets, l.Offsets[e]+int64(sizes.names.number(int(size))))
	}
	if total := l.Offsets[len(l.Offsets)-1]; total != int64(len(l.Members)) {
		return nil, fmt.Errorf("the sizes add up to %d, but there are %d nodes in the simplices; is a file cut off?", total, len(l.Members))
	}
	source.Format = p.Format
	p.layers[0], p.companions = l, []Source{source}
	return p, nil
}
