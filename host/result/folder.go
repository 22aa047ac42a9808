package result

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

	"golang.org/x/sync/errgroup"

	"github.com/coterie/coterie/framework/network"
)

// A File is a name in a folder and the way to write it.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// JSON is a file that holds value.
func JSON(name string, value any) File {
	return File{name, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}}
}

// NewFolder makes a folder in the current one, named after the job and the time.
func NewFolder(job string) (string, error) {
	stem := fmt.Sprintf("coterie-%s-%s", job, time.Now().Format("20060102-150405"))
	for name, attempt := stem, 2; ; name, attempt = fmt.Sprintf("%s-%d", stem, attempt), attempt+1 {
		if err := os.Mkdir(name, 0o777); !errors.Is(err, fs.ErrExist) {
			return name, err
		}
	}
}

// CheckFree refuses a folder that is a file, or that holds any of these names unless overwrite is set.
func CheckFree(dir string, overwrite bool, names ...string) error {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return network.Refuse("%s is a file; results go into a folder", dir)
	}
	for _, name := range names {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil && !overwrite {
			return network.Refuse("%s exists; choose another folder with -o, or replace it with --overwrite", filepath.Join(dir, name))
		}
	}
	return nil
}

// WriteFiles writes the files into dir, side by side. None takes its name until
// all are whole, so a failure or an interruption loses nothing that was there.
func WriteFiles(ctx context.Context, dir string, overwrite bool, files ...File) error {
	if err := CheckFree(dir, overwrite, namesOf(files)...); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	partial := func(f File) string { return filepath.Join(dir, fmt.Sprintf(".%s.%d.partial", f.Name, os.Getpid())) }
	group, ctx := errgroup.WithContext(ctx)
	for _, f := range files {
		defer os.Remove(partial(f))
		group.Go(func() error {
			if err := writeFile(ctx, partial(f), f.Write); err != nil {
				return fmt.Errorf("writing %s: %w", filepath.Join(dir, f.Name), err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for _, f := range files {
		if err := os.Rename(partial(f), filepath.Join(dir, f.Name)); err != nil {
			return err
		}
	}
	return nil
}

func namesOf(files []File) []string {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Name
	}
	return names
}

func writeFile(ctx context.Context, path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(interruptible{ctx, file}, 1<<16)
	if err = write(buffer); err == nil {
		err = buffer.Flush()
	}
	return errors.Join(err, file.Close())
}

type interruptible struct {
	ctx context.Context
	io.Writer
}

func (w interruptible) Write(p []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

// ReadSummary reads the result.json of a result folder.
func ReadSummary(dir string) (*Summary, error) {
	summary := &Summary{}
	return summary, ReadJSON(filepath.Join(dir, SummaryFile), Version, summary)
}

// ReadJSON reads a stored file whose key "version" must be from 1 to newest.
func ReadJSON(path string, newest int, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return network.Refuse("%w", err)
	}
	var header struct{ Version int }
	if err = json.Unmarshal(text, &header); err == nil && (header.Version < 1 || header.Version > newest) {
		err = fmt.Errorf("its format is version %d, and this release reads up to %d", header.Version, newest)
	}
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		return network.Refuse("%s: %w", path, err)
	}
	return nil
}

// removeStale deletes the files of an earlier result that the new one has not
// replaced, unless the new one read them.
func removeStale(dir string, earlier, current, inputs []string) error {
	for _, name := range earlier {
		path := filepath.Join(dir, filepath.Base(name))
		info, err := os.Stat(path)
		if err != nil || info.IsDir() || slices.Contains(current, name) {
			continue
		}
		wasRead := false
		for _, input := range inputs {
			other, err := os.Stat(input)
			wasRead = wasRead || err == nil && os.SameFile(info, other)
		}
		if !wasRead {
			if err := os.Remove(path); err != nil {
				return err
			}
		}
	}
	return nil
}
