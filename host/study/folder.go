package study

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/result"
)

// Files of a study's folder, beside SummaryFile and the journal.
const (
	rosterFile   = "plan.json"
	trialsFile   = "trials.csv"
	markdownFile = "summary.md"
	latexFile    = "summary.tex"
)

// ReadSummary reads the summary of a study's folder.
func ReadSummary(dir string) (*Summary, error) {
	s := &Summary{}
	return s, result.ReadJSON(filepath.Join(dir, SummaryFile), Version, s)
}

func readRoster(dir string) (r roster, err error) {
	path := filepath.Join(dir, rosterFile)
	if _, err := os.Stat(path); err != nil {
		return r, network.Refuse("%s holds no study; give the folder that its results go to", dir)
	}
	if err = result.ReadJSON(path, Version, &r); err == nil && (len(r.Jobs) == 0 || r.Repeats < 1 || r.Repeats > maxTrials/len(r.Jobs)) {
		err = network.Refuse("%s is not the plan of a study", path)
	}
	return r, err
}

// Claim makes the plan's folder a study's. Unless it is one already or overwrite
// is set, it refuses a folder with files that a study would replace.
func (p *Plan) Claim(ctx context.Context, overwrite bool) error {
	stored, err := readRoster(p.dir)
	if _, unjournalled := os.Stat(filepath.Join(p.dir, journalFolder)); err != nil && unjournalled != nil {
		taken := result.CheckFree(p.dir, overwrite, rosterFile, trialsFile, SummaryFile, markdownFile, latexFile, "report.html")
		// Another run of the study may have claimed the folder meanwhile.
		if stored, err = readRoster(p.dir); taken != nil && err != nil {
			return taken
		}
	}
	if reflect.DeepEqual(stored, p.roster) {
		return nil
	}
	return result.WriteFiles(ctx, p.dir, true, result.JSON(rosterFile, p.roster))
}

// Collect writes the trials so far, their summary and its tables, with the files that extra adds. Extra may be nil.
func (p *Plan) Collect(ctx context.Context, extra func(*Summary) []result.File) (*Summary, error) {
	l, err := readLedger(ctx, p.dir, p.roster)
	if err != nil {
		return nil, err
	}
	defer l.close()
	s, err := p.summarise(ctx, l)
	if err != nil {
		return nil, err
	}
	files := []result.File{
		{Name: trialsFile, Write: func(w io.Writer) error { return p.writeTrials(ctx, w, l, s) }},
		{Name: markdownFile, Write: s.writeMarkdown},
		{Name: latexFile, Write: s.writeLaTeX},
		result.JSON(SummaryFile, s),
	}
	if extra != nil {
		files = slices.Concat(extra(s), files)
	}
	return s, result.WriteFiles(ctx, p.dir, true, files...)
}

// A Status says how far a study has come.
type Status struct {
	Counts
	// Due counts the trials that a run would start.
	Due int `json:"due"`
	// SecondsLeft estimates their time on one worker. It is 0 until a trial has run.
	SecondsLeft float64 `json:"seconds_left"`
	// Queued and Running count the study's tasks in Slurm.
	Queued  int `json:"queued"`
	Running int `json:"running"`
}

// Status counts the trials, with those due for these options' Shard and Retry. It writes nothing.
func (p *Plan) Status(ctx context.Context, options Options) (Status, error) {
	l, err := readLedger(ctx, p.dir, p.roster)
	if err != nil {
		return Status{}, err
	}
	left := make([]int, len(p.jobs))
	for b := range p.batches(l, options.Shard, options.Retry) {
		for _, job := range b.jobs {
			left[job]++
		}
	}
	return l.status(left), nil
}

func (l *ledger) status(left []int) Status {
	s := Status{Counts: l.counts(), SecondsLeft: workLeft(l.paces, left).Seconds()}
	for job, trials := range left {
		s.Due += trials * l.Jobs[job].Cells
	}
	return s
}

// ReadStatus tells how far the latest plan to run in dir has come, without its manifest or plugins.
func ReadStatus(ctx context.Context, dir string) (Status, error) {
	r, err := readRoster(dir)
	if err != nil {
		return Status{}, err
	}
	// A task that ends between the two readings then counts as running, and not as lost.
	tasks, err := tasksOf(ctx, dir)
	if err != nil {
		return Status{}, err
	}
	l, err := readLedger(ctx, dir, r)
	if err != nil {
		return Status{}, err
	}
	left := make([]int, len(r.Jobs))
	for i, e := range l.entries {
		if e == 0 {
			left[i/r.Repeats]++
		}
	}
	s := l.status(left)
	for _, t := range tasks {
		if t.running {
			s.Running++
		} else {
			s.Queued++
		}
	}
	return s, nil
}
