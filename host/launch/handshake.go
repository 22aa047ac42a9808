package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/wire"
)

// startTimeout allows for Python's imports from a cold network disk.
var startTimeout = 2 * time.Minute

// needsTLS is true where go-plugin's server listens on TCP, which any user can reach. Python's has a socket everywhere.
var needsTLS = runtime.GOOS == "windows"

// handshakePattern is not anchored at its start, where a print without a newline may stand.
var handshakePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`1\|(\d{1,9})\|(unix|tcp)\|([^|]+)\|grpc(?:\|([^|]*)|$)`)
})

// A handshake is the line in which a plugin says where it listens.
type handshake struct{ version, network, address, certificate string }

func parseHandshake(line string) (handshake, bool) {
	parts := handshakePattern().FindStringSubmatch(strings.TrimSpace(line))
	if parts == nil {
		return handshake{}, false
	}
	return handshake{parts[1], parts[2], parts[3], parts[4]}, true
}

// check lets through only what is safe to give to go-plugin, and an address that is the plugin's own.
func (h handshake) check(socketDir string, tls bool) error {
	version, _ := strconv.Atoi(h.version)
	port, _ := netip.ParseAddrPort(h.address)
	switch {
	case version > wire.Version:
		return framework.Refuse("speaks protocol %d, and this Coterie speaks %d; upgrade Coterie", version, wire.Version)
	case version < wire.Version:
		return framework.Refuse("speaks protocol %d, and this Coterie speaks %d; upgrade the plugin", version, wire.Version)
	case !tls && h.certificate != "":
		return errors.New("offered a TLS certificate that the host did not ask for")
	case h.network == "unix" && filepath.Dir(h.address) == socketDir, h.network == "tcp" && tls && port.Addr().IsLoopback():
		return nil
	}
	return fmt.Errorf("listens on %.200q; it must listen on a socket in the folder %s", h.address, plugin.EnvUnixSocketDir)
}

// socketParent leaves room for a socket's name in the 104 bytes of its path.
func socketParent() string {
	dir := os.TempDir()
	if runtime.GOOS != "windows" && (len(dir) > 60 || !filepath.IsAbs(dir) || strings.ContainsAny(dir, "|\n")) {
		return "/tmp"
	}
	return filepath.Clean(dir)
}

// connect launches the child through go-plugin. Nothing here outlasts the child's death.
func (c *child) connect() (wire.PluginClient, error) {
	limit := startTimeout
	timer := time.AfterFunc(limit, func() { c.kill(fmt.Errorf("did not shake hands within %v", limit)) })
	defer timer.Stop()
	tls := needsTLS && !c.plugin.isPython()
	client := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		Plugins:          wire.Service(nil),
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		AutoMTLS:         tls,
		SkipHostEnv:      true,
		StartTimeout:     2 * limit,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: socketParent()},
		Logger:           hclog.New(&hclog.LoggerOptions{Level: hclog.Off, Output: io.Discard}),
		SyncStdout:       c.output,
		SyncStderr:       c.output,
		// An idle connection must stay, since there is no socket to dial again.
		GRPCDialOptions: []grpc.DialOption{grpc.WithIdleTimeout(0), grpc.WithStaticStreamWindowSize(wire.Window), grpc.WithStaticConnWindowSize(wire.Window)},
		RunnerFunc: func(_ hclog.Logger, spec *exec.Cmd, socketDir string) (runner.Runner, error) {
			c.socketDir = socketDir
			c.cmd.Env = append(c.cmd.Env, "PLUGIN_CLIENT_CERT=", "PLUGIN_MULTIPLEX_GRPC=", plugin.EnvUnixSocketGroup+"=")
			c.cmd.Env = append(c.cmd.Env, spec.Env...)
			return &pluginRunner{child: c, tls: tls}, nil
		},
	})
	go func() {
		<-c.gone
		client.Kill()
	}()
	protocol, err := client.Client()
	if err != nil {
		return nil, fmt.Errorf("cannot start: %w", err)
	}
	// With its socket gone nobody else can reach the plugin, and a killed host leaves no file.
	_ = os.RemoveAll(c.socketDir)
	return wire.NewPluginClient(protocol.(*plugin.GRPCClient).Conn), nil
}

// A pluginRunner shows go-plugin a child that prints a checked handshake and
// nothing else, since go-plugin hangs or panics on some lines.
type pluginRunner struct {
	*child
	tls  bool
	line string
}

func (r *pluginRunner) Start(context.Context) error {
	if err := r.launch(); err != nil {
		return err
	}
	select {
	case <-r.alive.Done():
	case h := <-r.output.handshake:
		if err := h.check(r.socketDir, r.tls); err != nil {
			r.kill(err)
		}
		r.line = fmt.Sprintf("1|%s|%s|%s|grpc|%s\n", h.version, h.network, h.address, h.certificate)
	}
	return r.alive.Err()
}

func (r *pluginRunner) Wait(context.Context) error {
	<-r.alive.Done()
	return nil
}

// Kill has nothing to do: go-plugin calls it only beside an error, which ends the child.
func (r *pluginRunner) Kill(context.Context) error { return nil }

func (r *pluginRunner) Stdout() io.ReadCloser           { return io.NopCloser(strings.NewReader(r.line)) }
func (r *pluginRunner) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (r *pluginRunner) Diagnose(context.Context) string { return "" }
func (r *pluginRunner) Name() string                    { return r.plugin.Name }
func (r *pluginRunner) ID() string                      { return r.socketDir }

func (r *pluginRunner) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (r *pluginRunner) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}
