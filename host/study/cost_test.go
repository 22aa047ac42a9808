package study_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"
)

// BenchmarkTrivialTrials is the whole command on one worker, with a method that
// does nothing. Give the number of trials as in -benchtime 1000000x.
func BenchmarkTrivialTrials(b *testing.B) {
	for _, data := range [][2]string{{"file", "{files: [path.edges]}"}, {"generated", "{generate: {use: sbm, with: {n: 10, degree: 3}}}"}} {
		b.Run(data[0], func(b *testing.B) {
			p := newProject(b, fmt.Sprintf("version: 1\ndata: %s\nmethods: {a: [guess]}\nrepeats: %d\n", data[1], b.N))
			p.write("path.edges", "a b\nb c\nc d\n")
			command := p.command("study", "study.yaml", "--jobs", "1", "--no-report")
			if err := command.Start(); err != nil {
				b.Fatal(err)
			}
			done := make(chan error)
			go func() { done <- command.Wait() }()
			for peak := 0.0; ; {
				select {
				case <-time.After(20 * time.Millisecond):
					status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid)) // only Linux has it
					if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok {
						peak, _ = strconv.ParseFloat(strings.Fields(rest)[0], 64)
					}
				case err := <-done:
					if err != nil {
						b.Fatal(err)
					}
					b.ReportMetric(peak/1024, "host-MB")
					return
				}
			}
		})
	}
}

// BenchmarkHungPlugin reports how long after its timeout a study with one hung trial has ended.
func BenchmarkHungPlugin(b *testing.B) {
	p := newProject(b, "version: 1\ndata: {generate: {use: sbm}}\nmethods: {a: [{use: guess, with: {sleep: 3600}}]}\ntimeout: 1\n")
	for run := 0; b.Loop(); run++ {
		if s := p.study(strconv.Itoa(run)); s.TimedOut != 1 {
			b.Fatal(s.Answer)
		}
	}
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N)-1, "late-s")
}
