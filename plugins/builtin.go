// Package plugins lists the built-in components. Each has a folder here that
// binds its mathematics to a role and declares its parameters.
package plugins

import (
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/admm"
	"github.com/coterie/coterie/plugins/angle"
	"github.com/coterie/coterie/plugins/ase"
	"github.com/coterie/coterie/plugins/blockmodel"
	"github.com/coterie/coterie/plugins/burermonteiro"
	"github.com/coterie/coterie/plugins/energy"
	"github.com/coterie/coterie/plugins/gmm"
	"github.com/coterie/coterie/plugins/hierarchicalsbm"
	"github.com/coterie/coterie/plugins/hypergraphsbm"
	"github.com/coterie/coterie/plugins/hyperplane"
	"github.com/coterie/coterie/plugins/kmeans"
	"github.com/coterie/coterie/plugins/laplacian"
	"github.com/coterie/coterie/plugins/layerweights"
	"github.com/coterie/coterie/plugins/lfr"
	"github.com/coterie/coterie/plugins/linkage"
	"github.com/coterie/coterie/plugins/louvain"
	"github.com/coterie/coterie/plugins/mmd"
	"github.com/coterie/coterie/plugins/procrustes"
	"github.com/coterie/coterie/plugins/rdpg"
	"github.com/coterie/coterie/plugins/refine"
	"github.com/coterie/coterie/plugins/sbm"
	"github.com/coterie/coterie/plugins/sign"
	"github.com/coterie/coterie/plugins/spectral"
	"github.com/coterie/coterie/plugins/sphere"
	"github.com/coterie/coterie/plugins/weights"
)

// Builtin is every component that the coterie binary serves, role by role.
func Builtin() []framework.Component {
	return []framework.Component{
		hypergraphsbm.Component(),
		hierarchicalsbm.Component(),
		sbm.Component(),
		rdpg.Component(),
		lfr.Component(),

		weights.Component(),
		layerweights.Component(),

		burermonteiro.Component(),
		admm.Component(),
		spectral.Component(),

		ase.Component(),
		laplacian.Component(),
		sphere.Component(),

		sign.Component(),
		hyperplane.Component(),
		angle.Component(),
		kmeans.Component(),
		gmm.Component(),
		linkage.Component(),

		blockmodel.Component(),
		refine.Component(),
		louvain.Component(),

		mmd.Component(),
		energy.Component(),
		procrustes.Component(),
	}
}
