package plugins

import (
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/energy"
	"github.com/coterie/coterie/plugins/mmd"
	"github.com/coterie/coterie/plugins/procrustes"
)

func twosampleComponents() []framework.Component {
	return []framework.Component{mmd.Component(), energy.Component(), procrustes.Component()}
}
