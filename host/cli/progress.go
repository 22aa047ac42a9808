package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/coterie/coterie/framework"
)

// barDelay keeps the bar off the screen, and its cost off the clock, in a quick run.
const barDelay = 300 * time.Millisecond

// barSteps is the bar's resolution.
const barSteps = 1000

// progress shows one bar, for whatever runs now, when standard error is a terminal.
type progress struct {
	out     io.Writer
	verbose bool
	timer   *time.Timer

	mutex  sync.Mutex
	closed bool
	text   string
	screen *mpb.Progress
	bar    *mpb.Bar
}

// progress starts a bar, which must be closed before anything else is printed.
func (a *app) progress(verbose bool) *progress {
	p := &progress{out: a.stderr, verbose: verbose}
	if file, ok := a.stderr.(*os.File); ok && !verbose && term.IsTerminal(int(file.Fd())) {
		p.timer = time.AfterFunc(barDelay, p.open)
	}
	return p
}

func (p *progress) open() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return
	}
	p.screen = mpb.New(mpb.WithOutput(p.out), mpb.WithWidth(24))
	// One step more than is ever done keeps the bar from completing between stages.
	p.bar = p.screen.AddBar(barSteps+1, mpb.AppendDecorators(
		decor.Elapsed(decor.ET_STYLE_GO, decor.WCSyncSpace),
		decor.Any(func(decor.Statistics) string {
			p.mutex.Lock()
			defer p.mutex.Unlock()
			return "  " + p.text
		}),
	))
}

// show sets the bar's text and its share done. Total is 0 when unknown.
func (p *progress) show(text string, done, total int64) {
	p.mutex.Lock()
	p.text = printable(text)
	bar := p.bar
	p.mutex.Unlock()
	if bar != nil {
		bar.SetCurrent(int64(barSteps * min(1, max(0, float64(done)/float64(max(total, done, 1)))) * float64(min(total, 1))))
	}
}

// observe shows a step's events.
func (p *progress) observe(step string, event framework.Event) {
	switch {
	case event.Log != "":
		if p.verbose {
			fmt.Fprintf(p.out, "%s: %s\n", step, printable(event.Log))
		}
	case event.Progress != nil:
		p.show(step+": "+event.Progress.Stage, event.Progress.Done, event.Progress.Total)
	case event.Iterate == nil:
		p.show(step, 0, 0)
	}
}

func (p *progress) close() {
	if p.timer != nil {
		p.timer.Stop()
	}
	p.mutex.Lock()
	p.closed = true
	p.mutex.Unlock()
	if p.bar != nil {
		p.bar.Abort(true)
		p.screen.Wait()
	}
}
