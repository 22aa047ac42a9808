// Command coterie finds communities in graphs and multilayer hypergraphs.
package main

import (
	"os"

	"github.com/coterie/coterie/host/cli"
	"github.com/coterie/coterie/host/cmd/coterie/internal/early"
	"github.com/coterie/coterie/plugins"
	"github.com/coterie/coterie/plugins/peers"
)

func main() {
	os.Exit(cli.Main(cli.Config{Builtin: plugins.Builtin, Peers: peers.Files, Standby: early.Standby}))
}
