package launch

import (
	"bufio"
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/testenv"
)

// These are ways in which go-plugin, left to itself, fails a well-meaning plugin or hangs the host.

func TestPrintsBreakNothing(t *testing.T) {
	for name, script := range map[string]string{
		"before the handshake":        `echo loading; printf 'no newline 1'`,
		"that look like a log record": `echo '{"@message":1}' >&2`,
		"in a long line":              `head -c 200000 /dev/zero | tr '\0' x; echo`,
		"up to the end of the buffer": `head -c 65530 /dev/zero | tr '\0' x`,
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t, script+"\n"+`exec "$SELF" rogue`)
			mustCall(t, newPool(t, Options{Plugins: []string{b.path}}), "behave", &framework.Request{Network: ring(4)})
		})
	}
}

func TestOutputIsDrainedAfterALongLine(t *testing.T) {
	b := newBench(t, `mkfifo "$PIDS.go"
(read go <"$PIDS.go"; echo '{"@message":1}' >&2; head -c 300000 /dev/zero; echo; echo end; touch "$PIDS.done") &
exec "$SELF" rogue`)
	var log bytes.Buffer
	pool := newPool(t, Options{Plugins: []string{b.path}, Log: &log})
	mustCall(t, pool, "behave", &framework.Request{Network: ring(4)})
	if err := os.WriteFile(b.pids+".go", []byte("\n"), 0); err != nil {
		t.Fatal(err)
	}
	testenv.Eventually(t, "the prints return", func() bool {
		_, err := os.Stat(b.pids + ".done")
		return err == nil
	})
	if pool.Close(); !strings.HasSuffix(log.String(), "\nend\n") {
		t.Errorf("the log stops after %d bytes", log.Len())
	}
}

func TestCloseNeverHangs(t *testing.T) {
	b := newBench(t, `setsid sleep 3600 & echo $! >"$PIDS.escaped"; exec "$SELF" rogue`)
	pool := newPool(t, Options{Plugins: []string{b.path}})
	mustCall(t, pool, "behave", &framework.Request{Network: ring(4)})
	// A grandchild outside the group holds the pipes, and the plugin cannot answer a Shutdown.
	defer (&bench{TB: t, pids: b.pids + ".escaped"}).killAll()
	_ = syscall.Kill(b.started()[0], syscall.SIGSTOP)
	pool.Close()
	b.wantNoProcess()
	b.wantNoFile()
}

func (b *bench) killAll() {
	for _, pid := range b.started() {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
}

func TestMessagesMayPassFourMegabytes(t *testing.T) {
	b := newBench(t, `exec "$SELF" rogue`)
	text := strings.Repeat("x", 5<<20)
	request := &framework.Request{Network: ring(4), Params: map[string]any{"text": text}}
	if mustCall(t, newPool(t, Options{Plugins: []string{b.path}}), "long-text", request).Facts["text"] != text {
		t.Error("the text changed on its way")
	}
}

func TestLongTemporaryFolder(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("x", 120))
	if err := os.Mkdir(long, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", long)
	mustCall(t, newPool(t, Options{}), "idle", &framework.Request{Network: ring(4)})
}

func TestHostEnvironmentDoesNotWin(t *testing.T) {
	b := newBench(t, `exec "$SELF" rogue`)
	t.Setenv("OMP_NUM_THREADS", "64")
	t.Setenv("PLUGIN_CLIENT_CERT", "from a host further up")
	pool := newPool(t, Options{Plugins: []string{b.path}, Threads: 3})
	for threads, want := range map[int]string{0: "3", 1: "1"} {
		if got := mustCall(t, pool, "environment", &framework.Request{Network: ring(4), Threads: threads}).Facts["threads"]; got != want {
			t.Errorf("a request for %d threads saw %v, want %s", threads, got, want)
		}
	}
}

func TestTCPNeedsTLS(t *testing.T) {
	defer func(was bool) { needsTLS = was }(needsTLS)
	needsTLS = true
	b := newBench(t, `echo "$PLUGIN_CLIENT_CERT" >"$PIDS.pem"; exec "$SELF" rogue`)
	mustCall(t, newPool(t, Options{Plugins: []string{b.path}}), "behave", &framework.Request{Network: ring(4)})
	if pem, _ := os.ReadFile(b.pids + ".pem"); !bytes.Contains(pem, []byte("BEGIN CERTIFICATE")) {
		t.Error("the plugin was not asked for TLS")
	}
	onLoopback := handshake{version: "1", network: "tcp", address: "127.0.0.1:0"}
	if onLoopback.check("", false) == nil || onLoopback.check("", true) != nil {
		t.Error("TCP must pass with TLS, and only with it")
	}
}

// Where the kernel does not kill a plugin for its host, Serve must see to it.
func TestServeExitsWhenItsInputEnds(t *testing.T) {
	b := newBench(t, `sleep 3600 & echo $! >>"$PIDS"; exec "$SELF" rogue`)
	cmd := exec.Command(b.path)
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), "COTERIE_PLUGIN=communities"), &syscall.SysProcAttr{Setpgid: true}
	input, _ := cmd.StdinPipe()
	printed, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(printed).ReadString('\n'); !strings.HasPrefix(line, "1|1|unix|") {
		t.Errorf("the handshake is %q", line)
	}
	input.Close()
	b.wantNoProcess()
	_ = cmd.Wait()
}

func TestServeByHandSaysWhatToDo(t *testing.T) {
	b := newBench(t, `exec "$SELF" rogue`)
	if output, err := exec.Command(b.path).CombinedOutput(); err == nil || !strings.Contains(string(output), "coterie plugin add") {
		t.Errorf("got %q, %v", output, err)
	}
}
