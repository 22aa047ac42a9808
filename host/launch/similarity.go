package launch

import (
	"errors"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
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

func similarityOf(*framework.Network, int64) (*network.Matrix, error) {
	return nil, errors.New("the request has no similarity matrix")
}
