// Package python holds the source of the Python package, so that the binary
// can hand it to a plugin's interpreter without an install.
package python

import "embed"

// SDK has the folder coterie, which is the package.
//
//go:embed coterie/*.py coterie/py.typed coterie/protocol.binpb
var SDK embed.FS
