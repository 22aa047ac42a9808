package plugins

import "github.com/coterie/coterie/framework"

func sdpComponents() []framework.Component { return nil }
