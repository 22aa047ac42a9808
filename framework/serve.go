package framework

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/wire"
)

// Serve answers the host's calls of these components until the host is done or
// gone. It is the whole of a plugin's main function.
func Serve(components ...Component) {
	if os.Getenv(wire.Handshake.MagicCookieKey) != wire.Handshake.MagicCookieValue {
		fmt.Fprintf(os.Stderr, "%s is a plugin, which Coterie starts by itself.\nTest it:    coterie plugin check %[2]s\nInstall it: coterie plugin add %[2]s\n",
			filepath.Base(os.Args[0]), os.Args[0])
		os.Exit(2)
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		exitWithChildren()
	}()
	stdout, stderr := os.Stdout, os.Stderr
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake,
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error, Output: stderr}),
		Plugins: wire.Service(&server{
			components:    components,
			restoreOutput: sync.OnceFunc(func() { os.Stdout, os.Stderr = stdout, stderr }),
		}),
		GRPCServer: func(options []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(options, grpc.MaxRecvMsgSize(math.MaxInt32),
				grpc.StaticStreamWindowSize(wire.Window), grpc.StaticConnWindowSize(wire.Window))...)
		},
	})
}

type server struct {
	wire.UnimplementedPluginServer
	components []Component
	// restoreOutput undoes go-plugin's sending of prints over gRPC, which loses the last words of a crash.
	restoreOutput func()

	// calling is held for a whole call, so Describe tells the host that a cancelled one has stopped.
	calling sync.Mutex
	latest  sharedNetwork
}

func (s *server) Describe(context.Context, *wire.DescribeRequest) (*wire.Catalogue, error) {
	s.calling.Lock()
	defer s.calling.Unlock()
	descriptions := make([]Description, len(s.components))
	for i, component := range s.components {
		if err := component.Validate(); err != nil {
			return nil, err
		}
		descriptions[i] = component.Description
	}
	text, err := json.Marshal(descriptions)
	return &wire.Catalogue{ComponentsJson: string(text)}, err
}

func (s *server) Run(message *wire.Request, stream grpc.ServerStreamingServer[wire.Event]) error {
	s.calling.Lock()
	defer s.calling.Unlock()
	s.restoreOutput()
	if threads := int(message.Threads); threads != runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(threads)
	}
	inputs := wire.Decoder{Open: mapFile}
	defer func() { unmapAll(inputs.Known) }()
	response, err := s.answer(message, &inputs, stream)
	if err != nil {
		failure := &wire.Failure{Message: wire.Text(err.Error()), Refused: network.Refused(err)}
		return stream.Send(&wire.Event{News: &wire.Event_Failure{Failure: failure}})
	}
	return stream.Send(&wire.Event{News: &wire.Event_Response{Response: response}})
}

func (s *server) answer(message *wire.Request, inputs *wire.Decoder, stream grpc.ServerStreamingServer[wire.Event]) (_ *wire.Response, err error) {
	debug.SetPanicOnFault(true)
	defer func() {
		if cause := recover(); cause != nil {
			err = panicError(cause)
		}
	}()
	at := slices.IndexFunc(s.components, func(c Component) bool { return c.Name == message.Component })
	if at < 0 {
		return nil, fmt.Errorf("the plugin has no component %q", message.Component)
	}
	request, err := s.latest.decodeRequest(message, inputs)
	if err != nil {
		return nil, err
	}
	// A send fails only when the call is cancelled, which the component learns from its context.
	response, err := s.components[at].Run(stream.Context(), request, func(event Event) { _ = stream.Send(encodeEvent(event)) })
	if err != nil {
		return nil, err
	}
	return encodeResponse(response, slices.Concat(s.latest.files.Known, inputs.Known), message.Output)
}

func panicError(cause any) error {
	if _, fault := cause.(interface{ Addr() uintptr }); fault {
		cause = fmt.Sprintf("%v (inputs are read-only, and valid only during the call)", cause)
	}
	return fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
}
