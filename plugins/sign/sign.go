// Package sign serves rounding by the top eigenvector.
package sign

import (
	"context"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/solvers/rounding"
)

// Component is the clusterer "sign".
func Component() framework.Component {
	return framework.NewClusterer("sign", "Two communities, by the signs of the top eigenvector of X.", cluster)
}

func cluster(_ context.Context, in framework.ClusterInput, _ framework.NoParams) (framework.Labels, error) {
	if in.KFixed && in.K != 2 {
		return nil, framework.Refuse("k is %d, but signs make 2 communities; use kmeans", in.K)
	}
	if in.K != 2 {
		in.Choose("k", 2)
	}
	return rounding.Sign(in.Points)
}
