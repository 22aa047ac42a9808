package plugins

import (
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/hierarchicalsbm"
	"github.com/coterie/coterie/plugins/hypergraphsbm"
	"github.com/coterie/coterie/plugins/lfr"
	"github.com/coterie/coterie/plugins/rdpg"
	"github.com/coterie/coterie/plugins/sbm"
	"github.com/coterie/coterie/plugins/weights"
)

func modelsComponents() []framework.Component {
	return []framework.Component{
		hypergraphsbm.Component(), hierarchicalsbm.Component(), sbm.Component(), rdpg.Component(), lfr.Component(), weights.Component(),
	}
}
