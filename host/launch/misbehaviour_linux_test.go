package launch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/testenv"
)

// A bench is a plugin named "culprit", in a place where all that it leaves behind shows.
type bench struct {
	testing.TB
	path, pids, temporary string
	files                 int
}

// newBench makes the plugin from a shell script, in which $SELF is the test binary.
func newBench(t testing.TB, script string) *bench {
	dir := t.TempDir()
	// A test's own folder has too long a name for a socket.
	temporary, err := os.MkdirTemp("/tmp", "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(temporary) })
	b := &bench{t, filepath.Join(dir, "culprit"), filepath.Join(dir, "pids"), temporary, sharedFiles()}
	t.Setenv("PIDS", b.pids)
	t.Setenv("TMPDIR", temporary)
	writeScript(t, b.path, `echo $$ >>"$PIDS"`+"\n"+script)
	return b
}

func sharedFiles() (count int) {
	paths, _ := filepath.Glob("/proc/self/fd/*")
	for _, path := range paths {
		if target, _ := os.Readlink(path); strings.HasPrefix(target, "/memfd:") {
			count++
		}
	}
	return count
}

func (b *bench) started() (pids []int) {
	text, _ := os.ReadFile(b.pids)
	for field := range strings.FieldsSeq(string(text)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	if len(pids) == 0 {
		b.Fatal("the plugin never started")
	}
	return pids
}

func (b *bench) wantNoProcess() {
	b.Helper()
	for _, pid := range b.started() {
		testenv.Eventually(b.TB, fmt.Sprintf("process %d is gone", pid), func() bool {
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
			return err != nil || strings.Contains(string(status), "State:\tZ")
		})
	}
}

func (b *bench) wantNoFile() {
	b.Helper()
	if left, _ := os.ReadDir(b.temporary); len(left) > 0 || sharedFiles() > b.files {
		b.Errorf("left behind %v and %d shared files", left, sharedFiles()-b.files)
	}
}

// wantError checks that err names the plugin and says want, and that the plugin has left nothing.
func (b *bench) wantError(err error, want string) {
	b.Helper()
	if err == nil || !strings.Contains(err.Error(), "plugin culprit") || !strings.Contains(err.Error(), want) || len(err.Error()) > 5000 {
		b.Errorf("got %.6000v, want a short error with the plugin's name and %q", err, want)
	}
	b.wantNoProcess()
	b.wantNoFile()
}

func TestBrokenStart(t *testing.T) {
	const rest = `|unix|$PLUGIN_UNIX_SOCKET_DIR/socket|grpc`
	for _, test := range []struct{ name, script, want string }{
		{"exits at start", `echo no module named numpy >&2; exit 3`, "exited with status 3; its last output:\n    no module named numpy"},
		{"never serves", `true`, "must call its SDK's serve function"},
		{"floods before shaking hands", `exec tr '\0' x </dev/zero`, "flooded its output"},
		{"later protocol", `echo "1|2` + rest + `"; exec sleep 3600`, "speaks protocol 2, and this Coterie speaks 1; upgrade Coterie"},
		{"earlier protocol", `echo "1|0` + rest + `"; exec sleep 3600`, "upgrade the plugin"},
		{"certificate without TLS", `echo "1|1` + rest + `|` + strings.Repeat("A", 80) + `"; exec sleep 3600`, "TLS certificate"},
		{"socket outside its folder", `echo "1|1|unix|$PIDS.socket|grpc"; exec sleep 3600`, "must listen on a socket in the folder"},
		{"shakes hands and exits", `echo "1|1` + rest + `"; exit 4`, "exited with status 4"},
		{"leaves a grandchild with its pipes", `sleep 3600 & echo $! >>"$PIDS"; exit 5`, "exited with status 5"},
		{"has no component", `exec "$SELF" named`, "no component"},
		{"has a bad name", `exec "$SELF" named Bad`, `"Bad" cannot name a component`},
		{"has a name twice", `exec "$SELF" named twin twin`, `two components are named "twin"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := newBench(t, test.script)
			_, err := newPool(t, Options{Plugins: []string{b.path}}).Entries(t.Context())
			b.wantError(err, test.want)
			if strings.Contains(test.name, "protocol") != network.Refused(err) {
				t.Errorf("refused is %v", network.Refused(err))
			}
		})
	}
}

func TestNeverShakesHands(t *testing.T) {
	t.Run("until the limit", func(t *testing.T) {
		defer func(limit time.Duration) { startTimeout = limit }(startTimeout)
		startTimeout = time.Second
		b := newBench(t, `exec sleep 3600`)
		_, err := newPool(t, Options{Plugins: []string{b.path}}).Entries(t.Context())
		b.wantError(err, "did not shake hands within 1s")
	})
	// go-plugin's Kill would wait for the lock that its Start holds.
	t.Run("until interrupted", func(t *testing.T) {
		b := newBench(t, `echo importing; exec sleep 3600`)
		ctx, cancel := context.WithCancel(t.Context())
		_, err := newPool(t, Options{Plugins: []string{b.path}, Log: cancelOnWrite(cancel)}).Entries(ctx)
		if b.wantError(err, "had not shaken hands yet; its last output:\n    importing"); !errors.Is(err, context.Canceled) {
			t.Errorf("%v does not wrap the cancellation", err)
		}
	})
}

type cancelOnWrite func()

func (cancel cancelOnWrite) Write(text []byte) (int, error) {
	cancel()
	return len(text), nil
}

func TestBrokenCall(t *testing.T) {
	for _, test := range []struct{ part, component, want string }{
		{"rogue", "panic", "failed: panic: out of ideas"},
		{"rogue", "crash", "panic: out of luck"},
		{"rogue", "exit", "exited with status 7; its last output:\n    [2Jfarewell"},
		{"rogue", "hang", "did not stop when told to"},
		{"rogue", "hang-with-child", "did not stop when told to"},
		{"rogue", "terminate", "ended on a signal: terminated"},
		{"rogue", "freeze", "was stopped by a signal"},
		{"rogue", "orphan", "exited with status 1"},
		{"rogue", "flood", "flooded its output"},
		{"rogue", "flood-events", "flooded its output"},
		{"rogue", "hoard", "more than the 96 MiB of --max-memory"},
		{"rogue", "hoard-in-child", "more than the 96 MiB of --max-memory"},
		{"rogue", "scribble", "inputs are read-only"},
		{"rogue", "too-few", "49999 labels for 50000 nodes"},
		{"rogue", "out-of-range", "label 50000 of node 49999 is outside"},
		{"rogue", "nan", "coordinate 5 is NaN"},
		{"liar", "cut-input", "operation not permitted"},
		{"liar", "rewrite-input", "operation not permitted"},
		{"liar", "cut-output", "the output file is too short"},
		{"liar", "hollow-output", "the output file is too short"},
		{"liar", "other-file", "no part of the call"},
		{"liar", "past-input", "no part of the call"},
		{"liar", "wrong-dtype", `labels: dtype "<i8" should be "<i4"`},
		{"liar", "no-answer", "no answer came"},
	} {
		t.Run(test.component, func(t *testing.T) {
			b := newBench(t, `exec "$SELF" `+test.part)
			options := Options{Plugins: []string{b.path}}
			if strings.HasPrefix(test.component, "hoard") {
				options.MaxMemory = 96 << 20
			}
			pool := newPool(t, options)
			shared, release := mustShare(t, pool, ring(large))
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			_, _, err := pool.Call(ctx, test.component, &framework.Request{Network: shared}, func(event framework.Event) {
				if event.Log == "hanging" {
					cancel()
				}
			})
			if !reflect.DeepEqual(shared, ring(large)) {
				t.Error("the host's network has changed")
			}
			release()
			if b.wantError(err, test.want); network.Refused(err) || !strings.HasPrefix(fmt.Sprint(err), test.component+": ") {
				t.Errorf("%v blames the input, or does not name the component", err)
			}
			mustCall(t, pool, "idle", &framework.Request{Network: ring(4)})
		})
	}
}

func TestHangEndsAtTheTimeLimit(t *testing.T) {
	b := newBench(t, `exec "$SELF" rogue`)
	pool := newPool(t, Options{Plugins: []string{b.path}})
	if err := pool.Ready(t.Context(), "hang", 0); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	_, _, err := pool.Call(ctx, "hang", &framework.Request{Network: ring(4)}, nil)
	if b.wantError(err, "deadline exceeded"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%v does not wrap the deadline", err)
	}
}

func TestDeadProcessIsReplaced(t *testing.T) {
	b := newBench(t, `exec "$SELF" rogue`)
	pool := newPool(t, Options{Plugins: []string{b.path}})
	mustCall(t, pool, "behave", &framework.Request{Network: ring(4)})
	_ = syscall.Kill(b.started()[0], syscall.SIGKILL)
	for process := range pool.processes {
		<-process.gone
	}
	mustCall(t, pool, "behave", &framework.Request{Network: ring(4)})
	if len(b.started()) != 2 {
		t.Errorf("started %v, want two", b.started())
	}
}

// hangingHost starts another host, and waits until its call of the plugin hangs.
func (b *bench) hangingHost() *exec.Cmd {
	host := exec.Command(os.Getenv("SELF"), "host", b.path, "hang-with-child")
	printed, _ := host.StdoutPipe()
	if err := host.Start(); err != nil {
		b.Fatal(err)
	}
	if line, _ := bufio.NewReader(printed).ReadString('\n'); line != "hanging\n" {
		b.Errorf("the host printed %q", line)
	}
	return host
}

// BenchmarkKilledHost is the time from a host's SIGKILL until its plugin and the plugin's child are seen to be gone.
func BenchmarkKilledHost(b *testing.B) {
	for b.Loop() {
		b.StopTimer()
		bench := newBench(b, `exec "$SELF" rogue`)
		host := bench.hangingHost()
		b.StartTimer()
		_, _ = host.Process.Kill(), host.Wait()
		bench.wantNoProcess()
	}
}

func TestPluginsDieWithTheHost(t *testing.T) {
	for _, test := range []struct {
		name, script string
		stop         bool
	}{
		{"in a call", `exec "$SELF" rogue`, false},
		{"while stopped", `exec "$SELF" rogue`, true},
		{"without a look at its input", `exec <&-; rmdir "$PLUGIN_UNIX_SOCKET_DIR"; sleep 3600 & echo $! >>"$PIDS"; echo hanging; wait`, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := newBench(t, test.script)
			host := b.hangingHost()
			if test.stop {
				_ = syscall.Kill(b.started()[0], syscall.SIGSTOP)
			}
			_, _ = host.Process.Kill(), host.Wait()
			b.wantNoProcess()
			b.wantNoFile()
		})
	}
}

func TestOtherUsersCannotReachAPlugin(t *testing.T) {
	b := newBench(t, `stat -c %a "$PLUGIN_UNIX_SOCKET_DIR" >"$PIDS.mode"; exec "$SELF" rogue`)
	pool := newPool(t, Options{Plugins: []string{b.path}})
	shared, _ := mustShare(t, pool, ring(large))
	mustCall(t, pool, "behave", &framework.Request{Network: shared})
	mode, _ := os.ReadFile(b.pids + ".mode")
	if left, _ := os.ReadDir(b.temporary); string(mode) != "700\n" || len(left) > 0 {
		t.Errorf("the socket's folder had mode %q, and %v is still there", mode, left)
	}
	if os.Getuid() != 0 {
		t.Skip("only root can act as another user")
	}
	for uid, want := range map[uint32]bool{0: true, 65534: false} {
		read := exec.Command("head", "-c1", pool.store.segments[0].file.path)
		read.Dir, read.SysProcAttr = "/", &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: uid, Gid: uid}}
		if output, err := read.CombinedOutput(); (err == nil) != want {
			t.Errorf("user %d reading a shared array: %q, %v", uid, output, err)
		}
	}
}

func TestCallsLeakNothing(t *testing.T) {
	b := newBench(t, `exec "$SELF" rogue`)
	pool := newPool(t, Options{Plugins: []string{b.path}})
	for range 20 {
		shared, release := mustShare(t, pool, ring(large))
		mustCall(t, pool, "behave", &framework.Request{Network: shared, Labels: make(framework.Labels, large)})
		mustCall(t, pool, "behave", &framework.Request{Network: ring(large)})
		release()
	}
	for pid, want := range map[int]int{b.started()[0]: 1, os.Getpid(): 0} {
		testenv.Eventually(t, fmt.Sprintf("process %d maps %d shared files", pid, want), func() bool {
			runtime.GC()
			maps, _ := os.ReadFile(fmt.Sprintf("/proc/%d/maps", pid))
			return strings.Count(string(maps), "/memfd:") == want
		})
	}
	pool.Close()
	b.wantNoProcess()
	b.wantNoFile()
}
