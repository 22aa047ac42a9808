package plugins

import (
	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/angle"
	"github.com/coterie/coterie/plugins/gmm"
	"github.com/coterie/coterie/plugins/kmeans"
	"github.com/coterie/coterie/plugins/linkage"
)

func hierarchyComponents() []framework.Component {
	return []framework.Component{angle.Component(), kmeans.Component(), gmm.Component(), linkage.Component()}
}
