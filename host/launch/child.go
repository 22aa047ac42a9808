package launch

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/coterie/coterie/host/launch/spawn"
)

// drainTime is how long the output of a dead plugin may stay open, in the hands of a child that left its group.
const drainTime = 200 * time.Millisecond

// A child is the operating system's side of a process.
type child struct {
	*process
	cmd *exec.Cmd
	// socketDir exists from the launch until the host has connected.
	socketDir string
	// running is nil until the launch.
	running *spawn.Child
	reaped  chan struct{}
}

// launch starts the command or briefs the standby, and kills its group when the process must end.
func (c *child) launch() (err error) {
	if c.standby != nil {
		c.running = c.standby.Brief(strings.Join(c.cmd.Environ(), "\x00"))
	}
	if c.running == nil {
		if c.running, err = spawn.Start(c.cmd.Path, c.cmd.Args, c.cmd.Environ()); err != nil {
			return cmp.Or(c.cmd.Err, err)
		}
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		c.output.read(c.running.Printed)
	}()
	go func() {
		defer close(c.reaped)
		c.reap()
		select {
		case <-drained:
		case <-time.After(drainTime):
		}
		c.running.Printed.Close()
	}()
	return nil
}

func (c *child) reap() {
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		c.kill(exitReason(c.running.Wait()))
	}()
	<-c.alive.Done()
	c.running.Kill()
	<-exited
}

func exitReason(state *os.ProcessState) error {
	switch {
	case state != nil && state.Success():
		return errors.New("exited with status 0, though a plugin must call its SDK's serve function and stay in it")
	case state != nil && state.Exited():
		return fmt.Errorf("exited with status %d", state.ExitCode())
	case state.String() == "signal: killed":
		return errors.New("was killed, perhaps by the system for want of memory")
	}
	return fmt.Errorf("ended on a %v", state)
}

func (c *child) close() {
	if c.running != nil {
		<-c.reaped
	}
	_ = os.RemoveAll(c.socketDir)
}
