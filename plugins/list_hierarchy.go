package plugins

import "github.com/coterie/coterie/framework"

func hierarchyComponents() []framework.Component { return nil }
