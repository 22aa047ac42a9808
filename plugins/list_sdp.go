package plugins

import (
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/burermonteiro"
	"github.com/coterie/coterie/plugins/hyperplane"
	"github.com/coterie/coterie/plugins/sign"
)

func sdpComponents() []framework.Component {
	return []framework.Component{burermonteiro.Component(), sign.Component(), hyperplane.Component()}
}
