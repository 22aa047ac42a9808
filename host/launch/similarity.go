package launch

import (
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/memory"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/linalg"
)

// similarityFor is the request's W if the component needs it, and else nil.
func similarityFor(component framework.Description, r *framework.Request, limit int64) (*network.Matrix, error) {
	switch {
	case !component.Has(framework.NeedsSimilarity) || r.Network == nil:
		return nil, nil
	case r.Similarity != nil:
		return r.Similarity, nil
	}
	return similarityOf(r.Network, limit)
}

// similarityOf forms W, unless it may pass the free memory or a limit above 0: a few large hyperedges can make it vast.
func similarityOf(n *framework.Network, limit int64) (*network.Matrix, error) {
	const entryBytes, worthAsking = 12, 1 << 20
	entries := linalg.SimilarityEntries(n)
	if entries > worthAsking {
		// It lies in the heap and in shared memory at once.
		if room := int64(memory.Free() / 2); room > 0 && (limit == 0 || room < limit) {
			limit = room
		}
	}
	if limit > 0 && entries > limit/entryBytes {
		return nil, framework.Refuse("the similarity matrix needs up to %.0f MiB, and there is room for %d MiB; use a method that works on the edges themselves",
			float64(entries)*entryBytes/(1<<20), limit>>20)
	}
	return linalg.Similarity(n), nil
}
