package study

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// maxOpenFiles bounds the journal files that a ledger holds open.
const maxOpenFiles = 200

// An entry says where a trial's record lies, and how it ended. It is 0 for a missing trial.
type entry uint64

const offsetBits, fileBits = 40, 21

// statuses is indexed by an entry's top bits.
var statuses = [...]string{"", statusOK, statusRefused, statusTimeout, statusFailed}

func (e entry) offset() int64  { return int64(e & (1<<offsetBits - 1)) }
func (e entry) file() int      { return int(e >> offsetBits & (1<<fileBits - 1)) }
func (e entry) status() string { return statuses[e>>(offsetBits+fileBits)] }

// A ledger is an index of the journal: one record for each trial that has any.
type ledger struct {
	roster
	paths   []string
	entries []entry
	// paces has the time that each job's records took.
	paces []pace

	open  map[int]*os.File
	lines *bufio.Reader
}

type pace struct {
	trials int
	spent  time.Duration
}

func (p *pace) add(elapsed time.Duration) { p.trials, p.spent = p.trials+1, p.spent+elapsed }

// readLedger indexes the journal in dir. Of several records of one trial, it
// takes the first that succeeded, or else the last.
func readLedger(ctx context.Context, dir string, r roster) (*ledger, error) {
	l := &ledger{roster: r, entries: make([]entry, len(r.Jobs)*r.Repeats), paces: make([]pace, len(r.Jobs))}
	jobs := map[string][]int{}
	for job, t := range r.Jobs {
		jobs[t.Key] = append(jobs[t.Key], job)
	}
	files, err := os.ReadDir(filepath.Join(dir, journalFolder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		if filepath.Ext(file.Name()) != journalExtension {
			continue
		}
		l.paths = append(l.paths, filepath.Join(dir, journalFolder, file.Name()))
		if err := scanJournal(l.paths[len(l.paths)-1], func(s stamp, offset int64) error {
			for _, job := range jobs[s.Key] {
				l.enter(job, s, offset)
			}
			return ctx.Err()
		}); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func (l *ledger) enter(job int, s stamp, offset int64) {
	status := slices.Index(statuses[:], s.Status)
	if status < 1 || s.Repeat < 0 || s.Repeat >= l.Repeats || !s.holdsUnder(l.Jobs[job].Timeout) {
		return
	}
	if e := &l.entries[job*l.Repeats+s.Repeat]; e.status() != statusOK {
		*e = (entry(status)<<fileBits|entry(len(l.paths)-1))<<offsetBits | entry(offset)
		l.paces[job].add(s.Elapsed)
	}
}

func (l *ledger) entry(job, repeat int) entry { return l.entries[job*l.Repeats+repeat] }

// due reports whether a trial is to be run.
func (l *ledger) due(job, repeat int, retry bool) bool {
	e := l.entry(job, repeat)
	return e == 0 || retry && e.status() != statusOK
}

func (l *ledger) counts() (c Counts) {
	for i, e := range l.entries {
		c.add(e.status(), l.Jobs[i/l.Repeats].Cells)
	}
	return c
}

func (c *Counts) add(status string, trials int) {
	switch c.Trials += trials; status {
	case statusOK:
		c.OK += trials
	case statusRefused:
		c.Refused += trials
	case statusTimeout:
		c.TimedOut += trials
	case statusFailed:
		c.Failed += trials
	default:
		c.Missing += trials
	}
}

// record reads a trial's record, which is empty for a missing trial. Close the ledger afterwards.
func (l *ledger) record(job, repeat int) (r record, err error) {
	e := l.entry(job, repeat)
	if e == 0 {
		return r, nil
	}
	if l.open[e.file()] == nil {
		if l.open == nil || len(l.open) == maxOpenFiles {
			l.close()
			l.open, l.lines = map[int]*os.File{}, bufio.NewReaderSize(nil, 1024)
		}
		if l.open[e.file()], err = os.Open(l.paths[e.file()]); err != nil {
			return r, err
		}
	}
	l.lines.Reset(io.NewSectionReader(l.open[e.file()], e.offset(), 1<<offsetBits))
	line, err := l.lines.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &r)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", l.paths[e.file()], err)
	}
	return r, nil
}

func (l *ledger) close() {
	for _, file := range l.open {
		file.Close()
	}
	l.open = nil
}

// workLeft estimates the time of so many more trials of each job, on one worker.
// A job that has not run yet is taken to be average. It is 0 when none has run.
func workLeft(paces []pace, left []int) time.Duration {
	var known, sum, total float64
	for _, p := range paces {
		if p.trials > 0 {
			known, sum = known+1, sum+float64(p.spent)/float64(p.trials)
		}
	}
	for job, p := range paces {
		each := sum / max(1, known)
		if p.trials > 0 {
			each = float64(p.spent) / float64(p.trials)
		}
		total += each * float64(left[job])
	}
	return time.Duration(min(total, 1<<62))
}
