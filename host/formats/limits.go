package formats

import (
	"errors"
	"fmt"
	"io"

	"github.com/coterie/coterie/framework/network"
)

// The limits that keep a small file from taking much time or memory. They are
// listed in docs/formats.md.
const (
	// Compressed data may expand to freeExpansion plus maxExpansion times its size.
	freeExpansion = 32 << 20
	maxExpansion  = 300
	maxWindow     = 128 << 20
	maxLine       = 32 << 20
	maxCells      = 1 << 22
	maxNesting    = 100
	maxColumns    = 1000
	// A header may claim freeNodes nodes, and nodesPerMember more for each node in an edge.
	freeNodes      = 10_000_000
	nodesPerMember = 16
	maxDefaults    = 100
	maxStack       = 100_000
	// Attributes that few nodes have may leave this many values empty.
	freeAttributeValues = 1_000_000
	maxSmallText        = 16 << 20
)

var errBomb = errors.New("the data expands past the limit, as a decompression bomb does; if it is sound, save it uncompressed")

func checkExpansion(expanded, stored int64) error {
	if expanded < 0 || expanded > freeExpansion+maxExpansion*stored {
		return errBomb
	}
	return nil
}

// An expansion is decompressed data that ends in an error once it outgrows the
// stored bytes read so far.
type expansion struct {
	reader   io.Reader
	stored   *meter
	expanded int64
}

func (e *expansion) Read(p []byte) (int, error) {
	if err := checkExpansion(e.expanded, e.stored.count); err != nil {
		return 0, err
	}
	n, err := e.reader.Read(p)
	e.expanded += int64(n)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the compressed data is cut off or damaged: %w", err)
	}
	return n, err
}

// checkClaim refuses a node count that the edges do not come near to needing.
func checkClaim(nodes int64, members int) error {
	if limit := min(network.MaxNodes, freeNodes+nodesPerMember*int64(members)); nodes > limit {
		return fmt.Errorf("the header claims %d nodes, but the limit for a file with these edges is %d", nodes, limit)
	}
	return nil
}
