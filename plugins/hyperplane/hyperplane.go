// Package hyperplane serves rounding by random hyperplanes.
package hyperplane

import (
	"cmp"
	"context"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/solvers/rounding"
)

type params struct {
	Trials int `default:"64" min:"1" help:"hyperplanes to try"`
}

// Component is the clusterer "hyperplane".
func Component() framework.Component {
	const help = "Two communities, by the best of many random hyperplanes; of equal sizes for bisection."
	return framework.NewClusterer("hyperplane", help, cluster)
}

func cluster(ctx context.Context, in framework.ClusterInput, p params) (framework.Labels, error) {
	switch {
	case in.KFixed && in.K != 2:
		return nil, framework.Refuse("k is %d, but a hyperplane makes 2 communities; use kmeans", in.K)
	case in.Network == nil:
		return nil, framework.Refuse("hyperplanes are judged on one network, but these points come from several; use sign")
	case in.K != 2:
		in.Choose("k", 2)
	}
	problem := framework.Problem{Kind: cmp.Or(in.Kind, network.Bisection), Sign: in.Sign, K: 2}
	return rounding.Hyperplane{Trials: p.Trials, Deadline: in.Deadline, Seed: in.Seed}.Round(ctx, in.Network, problem, in.Points)
}
