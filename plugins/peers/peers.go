// Package peers holds other people's tools as Python plugins. They are examples
// for plugin authors, and the rivals in Coterie's own comparisons.
package peers

import "embed"

// Files has a script for each peer, since the peers need different environments.
//
//go:embed *.py
var Files embed.FS
