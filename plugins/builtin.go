// Package plugins lists the built-in components. Each has a folder here that
// binds its mathematics to a role and declares its parameters.
package plugins

import (
	"slices"

	"github.com/coterie/coterie/framework"
)

// Builtin is every component that the coterie binary serves.
func Builtin() []framework.Component {
	return slices.Concat(modelsComponents(), sdpComponents(), linalgComponents(),
		hierarchyComponents(), defaultComponents(), twosampleComponents())
}
