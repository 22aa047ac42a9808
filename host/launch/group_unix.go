//go:build unix

package launch

import (
	"os"
	"os/exec"
	"syscall"
)

// A group is a plugin's process and all that it starts.
type group struct{ leader int }

// startGroup starts cmd out of the reach of the terminal's signals, so that the host alone decides its end.
func startGroup(cmd *exec.Cmd, lifeline *os.File) (*group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	// A second copy keeps the pipe open in a plugin that closes its standard input.
	cmd.ExtraFiles = []*os.File{lifeline}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	g := &group{cmd.Process.Pid}
	if err := g.tieTo(lifeline); err != nil {
		g.kill()
		_ = cmd.Wait()
		return nil, err
	}
	return g, nil
}

func (g *group) kill() { _ = syscall.Kill(-g.leader, syscall.SIGKILL) }
