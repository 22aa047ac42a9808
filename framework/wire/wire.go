// Package wire is the protocol between the host and a plugin: the messages of
// coterie.proto, whose comments state the rules, and the passing of arrays
// through shared files. Plugin authors have no need of it.
package wire

//go:generate protoc --go_out=paths=source_relative:. --go-grpc_out=paths=source_relative:. coterie.proto

import (
	"context"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
)

// Version is the version of the protocol.
const Version = 1

// Window is the bytes that either side may have in flight. A fixed one spares each call gRPC's pings, which size it.
const Window = 16 << 20

// Handshake is what both sides give to go-plugin.
var Handshake = plugin.HandshakeConfig{ProtocolVersion: Version, MagicCookieKey: "COTERIE_PLUGIN", MagicCookieValue: "communities"}

// Service is the Plugin service as go-plugin knows it. The host passes a nil server.
func Service(server PluginServer) plugin.PluginSet {
	return plugin.PluginSet{"coterie": service{server: server}}
}

type service struct {
	plugin.NetRPCUnsupportedPlugin
	server PluginServer
}

func (s service) GRPCServer(_ *plugin.GRPCBroker, server *grpc.Server) error {
	RegisterPluginServer(server, s.server)
	return nil
}

func (service) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return NewPluginClient(conn), nil
}
