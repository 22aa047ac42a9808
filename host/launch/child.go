package launch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"
)

// drainTime is how long the output of a dead plugin may stay open, in the hands of a child that left its group.
const drainTime = 200 * time.Millisecond

// A child is the operating system's side of a process.
type child struct {
	*process
	cmd *exec.Cmd
	// socketDir exists from the launch until the host has connected.
	socketDir string
	started   bool
	reaped    chan struct{}
}

// launch starts the command in a group of its own, and kills that group when the process must end.
func (c *child) launch() error {
	lifeline, holder, err := os.Pipe()
	if err != nil {
		return err
	}
	defer lifeline.Close()
	printed, printer, err := os.Pipe()
	if err != nil {
		return errors.Join(err, holder.Close())
	}
	defer printer.Close()
	c.cmd.Stdin, c.cmd.Stdout, c.cmd.Stderr = lifeline, printer, printer
	group, err := startGroup(c.cmd, lifeline)
	if err != nil {
		return errors.Join(err, holder.Close(), printed.Close())
	}
	c.started = true
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		c.output.read(printed)
	}()
	go func() {
		defer close(c.reaped)
		c.reap(group)
		holder.Close()
		select {
		case <-drained:
		case <-time.After(drainTime):
		}
		printed.Close()
	}()
	return nil
}

func (c *child) reap(group *group) {
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		_ = c.cmd.Wait()
		c.kill(c.exitReason())
	}()
	<-c.alive.Done()
	group.kill()
	// The plugin itself may have left the group.
	_ = c.cmd.Process.Kill()
	<-exited
}

func (c *child) exitReason() error {
	state := c.cmd.ProcessState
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
	if c.started {
		<-c.reaped
	}
	_ = os.RemoveAll(c.socketDir)
}
