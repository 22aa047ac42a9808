package plugins

import "github.com/coterie/coterie/framework"

func modelsComponents() []framework.Component { return nil }
