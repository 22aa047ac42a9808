package launch

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/coterie/coterie/framework/wire"
	"github.com/coterie/coterie/host/launch/spawn"
)

// A process is one running copy of a plugin.
type process struct {
	plugin    *Plugin
	threads   int
	maxMemory int64
	lastUse   int
	output    *output
	// standby, unless nil, is the program, started already.
	standby *spawn.Standby

	// alive ends, with the reason as its cause, when the process has exited or must.
	alive context.Context
	kill  context.CancelCauseFunc
	// connected is closed once the fields below are set, and gone once nothing of the process is left.
	connected, gone chan struct{}

	client wire.PluginClient
	meter  *meter
	outbox *sharedFile
}

// start launches a process in the background.
func start(plugin *Plugin, threads int, options Options, standby *spawn.Standby) *process {
	p := &process{plugin: plugin, threads: threads, maxMemory: options.MaxMemory, standby: standby,
		connected: make(chan struct{}), gone: make(chan struct{})}
	p.alive, p.kill = context.WithCancelCause(context.Background())
	p.output = newOutput(options.Log, p.kill)
	go func() {
		defer close(p.gone)
		p.kill(p.live())
	}()
	return p
}

// live runs the process from its launch to its end, and leaves nothing behind.
func (p *process) live() error {
	cmd, err := p.plugin.command()
	if err == nil {
		p.outbox, err = newSharedFile(false)
	}
	if err != nil {
		return fmt.Errorf("cannot start: %w", err)
	}
	defer p.outbox.close()
	cmd.Env = append(cmd.Environ(), p.limits()...)
	child := &child{process: p, cmd: cmd, reaped: make(chan struct{})}
	defer child.close()
	if p.client, err = child.connect(); err != nil {
		p.kill(err)
		return err
	}
	p.meter = newMeter(child.running.Pid())
	defer p.meter.close()
	close(p.connected)
	<-p.alive.Done()
	return nil
}

func (p *process) limits() (env []string) {
	for _, name := range []string{"OMP_NUM", "OPENBLAS_NUM", "MKL_NUM", "JULIA_NUM", "VECLIB_MAXIMUM"} {
		env = append(env, name+"_THREADS="+strconv.Itoa(p.threads))
	}
	if p.maxMemory > 0 {
		// A Go plugin then collects its garbage instead of being killed for it.
		env = append(env, fmt.Sprintf("GOMEMLIMIT=%d", p.maxMemory/4*3))
	}
	return env
}

// await waits until the process can take a call.
func (p *process) await(ctx context.Context) error {
	select {
	case <-p.connected:
		return nil
	case <-p.alive.Done():
		return p.fail(nil)
	case <-ctx.Done():
		return fmt.Errorf("%w: %w", interruption(ctx), p.fail(errors.New("had not shaken hands yet")))
	}
}

// fail ends the process, and gives the first reason for its end with its last output.
func (p *process) fail(reason error) error {
	p.kill(reason)
	<-p.gone
	return fmt.Errorf("%s %w%s", p.plugin.title(), context.Cause(p.alive), p.output.lastWords())
}

// interruption is why ctx ended, in an error that wraps both its Err and its cause.
func interruption(ctx context.Context) error {
	cause := context.Cause(ctx)
	if errors.Is(cause, ctx.Err()) {
		return cause
	}
	return fmt.Errorf("%w (%w)", cause, ctx.Err())
}
