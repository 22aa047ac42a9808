package study

import (
	"bufio"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/coterie/coterie/framework/network"
)

// The journal is a folder with a file for each process that has run trials. A
// file is a header and then a record on each line. It has one writer and is
// never reopened, so no lock is needed and a torn line spoils only itself.
const (
	journalFolder    = "journal"
	journalExtension = ".jsonl"
	// syncInterval bounds what a power cut can lose.
	syncInterval = time.Second
)

// Statuses of a trial.
const (
	statusOK      = "ok"
	statusRefused = "refused"
	statusTimeout = "timeout"
	statusFailed  = "failed"
)

type header struct {
	Version int `json:"version"`
}

// A stamp is the part of a record that says which trial it answers.
type stamp struct {
	Key    string `json:"key"`
	Repeat int    `json:"repeat"`
	Status string `json:"status"`
	// Timeout is the limit under which the trial ran, and Elapsed includes its loading and scoring.
	Timeout time.Duration `json:"timeout,omitempty"`
	Elapsed time.Duration `json:"elapsed"`
}

// holdsUnder reports whether the trial would have gone the same way under this
// timeout: it is the same, or the trial came near neither.
func (s stamp) holdsUnder(timeout time.Duration) bool {
	clears := func(limit time.Duration) bool { return limit == 0 || s.Elapsed < limit/2 }
	return s.Timeout == timeout || s.Status != statusTimeout && clears(s.Timeout) && clears(timeout)
}

type record struct {
	stamp
	Message string `json:"message,omitempty"`
	// Values holds numbers and booleans.
	Values map[string]any `json:"values"`
}

// A journal appends this process's records. It is safe for concurrent use.
type journal struct {
	dir string

	mutex sync.Mutex
	file  *os.File
	// fault is the first failed write, after which nothing more is written.
	fault   error
	syncing *time.Timer
}

func (j *journal) append(r *record) error {
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.fault == nil && j.file == nil {
		j.fault = j.create()
	}
	if j.fault == nil {
		_, j.fault = j.file.Write(append(line, '\n'))
	}
	if j.fault != nil {
		return fmt.Errorf("writing the journal: %w; the trials so far are kept, and the same command resumes", j.fault)
	}
	if j.syncing == nil {
		j.syncing = time.AfterFunc(syncInterval, j.sync)
	}
	return nil
}

// create names the file so that later ones sort last.
func (j *journal) create() (err error) {
	folder := filepath.Join(j.dir, journalFolder)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	name := time.Now().UTC().Format("20060102-150405.000000-") + rand.Text()[:8] + journalExtension
	if j.file, err = os.OpenFile(filepath.Join(folder, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err != nil {
		return err
	}
	return json.NewEncoder(j.file).Encode(header{Version})
}

func (j *journal) sync() {
	err := j.file.Sync()
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.syncing = nil; j.fault == nil {
		j.fault = err
	}
}

func (j *journal) close() error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.syncing != nil {
		j.syncing.Stop()
	}
	if j.file == nil {
		return nil
	}
	return errors.Join(j.file.Sync(), j.file.Close())
}

// scanJournal visits every whole record of one file, with its offset.
func scanJournal(path string, visit func(s stamp, offset int64) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := bufio.NewReaderSize(file, 1<<16)
	for offset := int64(0); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var s struct {
			header
			stamp
		}
		switch {
		case json.Unmarshal(line, &s) != nil:
			// The trial of a damaged record counts as missing, and runs again.
		case s.Version > Version:
			return network.Refuse("%s: its format is version %d, and this release reads up to %d", path, s.Version, Version)
		case offset > 0:
			if err := visit(s.stamp, offset); err != nil {
				return err
			}
		}
		offset += int64(len(line))
	}
}
