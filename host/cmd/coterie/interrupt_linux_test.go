package main

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/coterie/coterie/host/testenv"
)

func TestAnEndedHostLeavesNoProcessAndNoFile(t *testing.T) {
	for signal, status := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: -1} {
		u := newUser(t)
		u.write("m.yaml", "version: 1\ndata: {generate: {use: sbm, with: {n: 100000, k: 1, degree: 6}}}\npipeline: [{use: burer-monteiro, with: {tol: 1e-12, sign: 1}}]\n")
		temporary := t.TempDir()
		host := u.command(binary, "run", "m.yaml")
		host.Env = append(os.Environ(), "TMPDIR="+temporary)
		if err := host.Start(); err != nil {
			t.Fatal(err)
		}
		var plugins []string
		testenv.Eventually(t, "a plugin maps the network", func() bool {
			lists, _ := filepath.Glob("/proc/" + strconv.Itoa(host.Process.Pid) + "/task/*/children")
			for _, list := range lists {
				children, _ := os.ReadFile(list)
				for child := range strings.FieldsSeq(string(children)) {
					if maps, _ := os.ReadFile("/proc/" + child + "/maps"); strings.Contains(string(maps), "memfd:") {
						plugins = append(plugins, child)
					}
				}
			}
			return len(plugins) > 0
		})
		if err := host.Process.Signal(signal); err != nil {
			t.Fatal(err)
		}
		if err := host.Wait(); host.ProcessState.ExitCode() != status {
			t.Errorf("%v: got %v", signal, err)
		}
		testenv.Eventually(t, "the plugin is gone", func() bool {
			stat, err := os.ReadFile("/proc/" + plugins[0] + "/stat")
			return err != nil || strings.Contains(string(stat), ") Z ")
		})
		results, _ := filepath.Glob(u.path("coterie-*"))
		if left, _ := os.ReadDir(temporary); len(left)+len(results) > 0 {
			t.Errorf("%v: left %v and %v", signal, left, results)
		}
	}
}
