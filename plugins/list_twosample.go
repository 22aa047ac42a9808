package plugins

import "github.com/coterie/coterie/framework"

func twosampleComponents() []framework.Component { return nil }
