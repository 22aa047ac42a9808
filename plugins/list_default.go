package plugins

import (
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/blockmodel"
	"github.com/coterie/coterie/plugins/layerweights"
	"github.com/coterie/coterie/plugins/louvain"
	"github.com/coterie/coterie/plugins/refine"
)

func defaultComponents() []framework.Component {
	return []framework.Component{blockmodel.Component(), refine.Component(), layerweights.Component(), louvain.Component()}
}
