package launch

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A meter measures a process from outside. Its files stay open, since each call uses them.
type meter struct {
	pid               int
	status, clearRefs *os.File
}

func newMeter(pid int) *meter {
	m := &meter{pid: pid}
	m.status, _ = os.Open(fmt.Sprintf("/proc/%d/status", pid))
	m.clearRefs, _ = os.OpenFile(fmt.Sprintf("/proc/%d/clear_refs", pid), os.O_WRONLY, 0)
	return m
}

// reset forgets the peak memory, and gives the CPU time so far.
func (m *meter) reset() time.Duration {
	_, _ = m.clearRefs.WriteString("5")
	return m.cpu()
}

// cpu reads the clock that clock_getcpuclockid names.
func (m *meter) cpu() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(int32(^m.pid<<3|2), &now)
	return time.Duration(now.Nano())
}

func (m *meter) read() reading {
	status := make([]byte, 4096)
	n, _ := m.status.ReadAt(status, 0)
	return reading{cpu: m.cpu(), peak: statusBytes(status[:n], "VmHWM"), stopped: bytes.Contains(status[:n], []byte("\nState:\tT"))}
}

// descendants is the memory of the processes below this one, without the files that they share with it.
func (m *meter) descendants() (held int64) {
	for queue := []string{strconv.Itoa(m.pid)}; len(queue) > 0; queue = queue[1:] {
		lists, _ := filepath.Glob("/proc/" + queue[0] + "/task/*/children")
		for _, list := range lists {
			children, _ := os.ReadFile(list)
			for child := range strings.FieldsSeq(string(children)) {
				status, _ := os.ReadFile("/proc/" + child + "/status")
				held += statusBytes(status, "RssAnon")
				queue = append(queue, child)
			}
		}
	}
	return held
}

func statusBytes(status []byte, key string) int64 {
	_, rest, _ := bytes.Cut(status, []byte("\n"+key+":"))
	number, _, _ := bytes.Cut(rest, []byte("kB"))
	kilobytes, _ := strconv.ParseInt(string(bytes.TrimSpace(number)), 10, 64)
	return kilobytes << 10
}

func (m *meter) close() {
	m.status.Close()
	m.clearRefs.Close()
}
