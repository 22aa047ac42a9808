package plugins

import "github.com/coterie/coterie/framework"

func defaultComponents() []framework.Component { return nil }
