package plugins

import (
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/admm"
	"github.com/coterie/coterie/plugins/ase"
	"github.com/coterie/coterie/plugins/laplacian"
	"github.com/coterie/coterie/plugins/spectral"
	"github.com/coterie/coterie/plugins/sphere"
)

func linalgComponents() []framework.Component {
	return []framework.Component{ase.Component(), laplacian.Component(), sphere.Component(), spectral.Component(), admm.Component()}
}
