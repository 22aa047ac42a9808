package plugins

import "github.com/coterie/coterie/framework"

func linalgComponents() []framework.Component { return nil }
