package framework

import "embed"

// Source holds this package and those below it that a plugin imports, so that
// "coterie plugin new" can write them out. A plugin's own binary leaves it out.
//
//go:embed *.go network/*.go parallel/*.go wire/*.go conformance/*.go
var Source embed.FS
