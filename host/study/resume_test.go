package study_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coterie/coterie/host/study"
	"github.com/coterie/coterie/host/testenv"
)

const slow = `
version: 1
data: {generate: {use: sbm, with: {n: 30, degree: 4}}}
vary:
  data.generate.with.mixing: [0.1, 0.3]
methods:
  a: [{use: guess, with: {sleep: 0.01}}]
  b: [guess]
repeats: 100
`

func (p project) records(out string) (count int) {
	for _, path := range p.journals(out) {
		text, _ := os.ReadFile(path)
		count += max(0, bytes.Count(text, []byte("\n"))-1)
	}
	return count
}

func TestKilledFiftyTimes(t *testing.T) {
	p, r := newProject(t, slow), rand.New(rand.NewPCG(1, 2))
	for kill := range 50 {
		command, before := p.command("study", "study.yaml", "-o", "out", "--no-report", "--jobs", "2"), p.records("out")
		if err := command.Start(); err != nil {
			t.Fatal(err)
		}
		// Most kills wait for the trials to start, however slow the machine.
		for limit := time.Now().Add(20 * time.Second); kill%5 > 0 && before < 400 && p.records("out") == before && time.Now().Before(limit); {
			time.Sleep(2 * time.Millisecond)
		}
		time.Sleep(time.Duration(r.IntN(20_000)) * time.Microsecond)
		_ = command.Process.Kill() // it may have finished
		_ = command.Wait()
	}
	p.study("out")
	if p.sameRows("out"); p.records("out") != 400 || len(p.journals("out")) < 10 {
		t.Errorf("400 trials left %d records in %d files", p.records("out"), len(p.journals("out")))
	}
}

func TestDamagedRecordsRunAgain(t *testing.T) {
	p := newProject(t, grid)
	p.study("out")
	name, _ := filepath.Rel(p.dir, p.journals("out")[0])
	text := []byte(p.read(name))
	clear(text[100:110])
	p.write(name, string(text[:len(text)-20]))
	p.write("out/journal/torn.jsonl", `{"vers`)
	if due := p.due("out"); due != 2 {
		t.Errorf("%d trials are due after two records were damaged", due)
	}
	p.study("out")
	p.sameRows("out")
	p.write("out/journal/newer.jsonl", "{\"version\": 99}\n")
	if output, err := p.command("study", "status", "out").CombinedOutput(); err == nil || !strings.Contains(string(output), "version 99") {
		t.Errorf("a newer journal was read: %s", output)
	}
}

// A limit on the size of files fails a write half-way, as a full disk does.
func TestFullDisk(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs ulimit")
	}
	p := newProject(t, grid)
	limited := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -f 16; exec "$@"`, "sh"}, p.command("study", "study.yaml", "-o", "out").Args...)...)
	limited.Dir = p.dir
	output, _ := limited.CombinedOutput()
	kept := p.records("out")
	if limited.ProcessState.ExitCode() != 1 || !strings.Contains(string(output), "resumes") || kept == 0 || p.due("out") != 40-kept {
		t.Fatalf("%d records kept: %s", kept, output)
	}
	p.study("out")
	p.sameRows("out")
}

func TestTwoRunsOnOneFolder(t *testing.T) {
	p := newProject(t, slow)
	other := p.command("study", "study.yaml", "-o", "out", "--set", "repeats=20")
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	p.study("out", "--set", "repeats=20")
	if err := other.Wait(); err != nil {
		t.Fatal(err)
	}
	p.sameRows("out", "--set", "repeats=20")
}

func TestShardsCoverEachTrialOnce(t *testing.T) {
	for _, repeats := range []int{1, 10} {
		p, setting := newProject(t, grid), fmt.Sprint("repeats=", repeats)
		for _, shard := range []string{"2/3", "3/3", "1/3"} {
			before := p.records("out")
			if p.study("out", "--shard", shard, "--set", setting); p.records("out") == before {
				t.Errorf("shard %s is empty", shard)
			}
		}
		if p.sameRows("out", "--set", setting); p.records("out") != 4*repeats {
			t.Errorf("%d trials left %d records", 4*repeats, p.records("out"))
		}
	}
}

func TestSlurm(t *testing.T) {
	testenv.Need(t, "COTERIE_SLURM") // .ci/slurm starts one
	const odd = "it's \"a\" $(touch injected) `touch injected` 100%a"
	p := project{TB: t, dir: filepath.Join(t.TempDir(), odd)}
	if err := os.Mkdir(p.dir, 0o777); err != nil {
		t.Fatal(err)
	}
	p.write("study.yaml", strings.Replace(slow, "0.01", "0.1", 1)+"slurm: {shards: 4, concurrency: 3, memory: 500M, time: 10m}\n")
	args := []string{"--set", "methods." + odd + "\r\n=[toss]", "--set", "repeats=50"}
	submit := func(out string) study.Summary { return p.study(out, append(args, "--slurm")...) }
	await := func(out string, reached func(study.Status) bool) study.Status {
		for limit := time.Now().Add(2 * time.Minute); ; time.Sleep(100 * time.Millisecond) {
			if s := run[study.Status](p, "study", "status", out); reached(s) {
				return s
			} else if time.Now().After(limit) {
				t.Fatalf("still %+v", s)
			}
		}
	}
	idle := func(s study.Status) bool { return s.Queued+s.Running == 0 }

	submit("dropped")
	if got := run[map[string]int](p, "study", "cancel", "dropped"); got["cancelled"] != 4 || await("dropped", idle).Missing == 0 {
		t.Errorf("cancel: %v", got)
	}

	submit(odd)
	submit(odd)
	if s := await(odd, func(s study.Status) bool { return s.OK >= 30 }); s.Running > 3 || s.Running+s.Queued > 4 {
		t.Errorf("the cap was ignored, or shards were submitted twice: %+v", s)
	}
	logs, err := os.ReadDir(filepath.Join(p.dir, odd, "slurm"))
	if err != nil {
		t.Fatal(err)
	}
	if output, err := exec.Command("scancel", strings.TrimSuffix(logs[0].Name(), ".log")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	if s := await(odd, idle); s.Missing == 0 || s.OK+s.Missing != s.Trials {
		t.Errorf("a cancelled task should leave trials missing, and none failed: %+v", s)
	}
	submit(odd)
	await(odd, idle)
	if s := submit(odd); s.OK != 300 {
		t.Error(s.Answer)
	}
	p.sameRows(odd, append(args, "--jobs", "8")...)
	files, _ := os.ReadDir(p.dir)
	if slices.ContainsFunc(files, func(f os.DirEntry) bool { return f.Name() == "injected" }) {
		t.Error("a name ran as a command")
	}
}
