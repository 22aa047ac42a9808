// Package spawn starts programs that cannot outlive this one. It imports next to
// nothing, so that a binary can use it before its libraries have initialised.
package spawn

import (
	"errors"
	"os"
)

// A Child is a running program, in a group with all that it starts. Its standard
// input is a pipe that stays empty, and ends when this process does.
type Child struct {
	// Printed is its standard output and error, which the caller must drain and close.
	Printed *os.File

	process *os.Process
	group   group
	holder  *os.File
}

// Start runs the program at path. The first of args is its name.
func Start(path string, args, env []string) (*Child, error) { return start(path, args, env, nil) }

func start(path string, args, env []string, extra []*os.File) (*Child, error) {
	lifeline, holder, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer lifeline.Close()
	printed, printer, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, holder.Close())
	}
	defer printer.Close()
	c := &Child{Printed: printed, holder: holder}
	attributes := &os.ProcAttr{Env: env, Files: append([]*os.File{lifeline, printer, printer}, extra...)}
	if c.process, err = os.StartProcess(path, args, apart(attributes)); err == nil {
		if c.group, err = tie(c.process.Pid, lifeline); err != nil {
			_ = c.process.Kill()
			_, _ = c.process.Wait()
		}
	}
	if err != nil {
		return nil, errors.Join(err, holder.Close(), printed.Close())
	}
	return c, nil
}

// Pid is the program's process id.
func (c *Child) Pid() int { return c.process.Pid }

// Wait waits for the program to end. The state is nil if the system cannot tell how.
func (c *Child) Wait() *os.ProcessState {
	state, _ := c.process.Wait()
	return state
}

// Kill ends the whole group. Call it once, even if the program has ended.
func (c *Child) Kill() {
	c.group.kill()
	// The program itself may have left the group.
	_ = c.process.Kill()
	c.holder.Close()
}
