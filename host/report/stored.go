package report

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/coterie/coterie/host/result"
	"github.com/coterie/coterie/host/study"
)

// A Drawing is the report of a stored result.
type Drawing struct {
	dir  string
	page *page
}

// Open reads dir, which is a result's folder or a study's.
func Open(dir string) (*Drawing, error) {
	if _, err := os.Stat(filepath.Join(dir, study.SummaryFile)); err == nil {
		summary, err := study.ReadSummary(dir)
		if err != nil {
			return nil, err
		}
		return &Drawing{dir, studyPage(summary)}, nil
	}
	summary, err := result.ReadSummary(dir)
	if err != nil {
		return nil, err
	}
	r, stored := &result.Result{Summary: *summary}, &picture{}
	if err := result.ReadJSON(filepath.Join(dir, pictureFile), pictureVersion, stored); err != nil {
		return nil, err
	}
	if slices.Contains(r.Files, result.TreeFile) {
		r.Tree = &result.Tree{}
		if err := result.ReadJSON(filepath.Join(dir, result.TreeFile), result.Version, r.Tree); err != nil {
			return nil, err
		}
	}
	return &Drawing{dir, pageOf(r, stored)}, nil
}

// SavePage writes report.html.
func (d *Drawing) SavePage(ctx context.Context) error {
	return result.WriteFiles(ctx, d.dir, true, result.File{Name: PageFile, Write: d.page.write})
}

// SaveFigures writes each figure as SVG and PDF, and gives their names. People
// retouch figures, so a file that differs from the new one needs overwrite.
func (d *Drawing) SaveFigures(ctx context.Context, overwrite bool) ([]string, error) {
	dir := filepath.Join(d.dir, FiguresDir)
	var names []string
	var files []result.File
	for _, f := range d.page.figures() {
		names = append(names, f.name)
		for _, file := range []result.File{{Name: f.name + ".svg", Write: f.writeSVG}, {Name: f.name + ".pdf", Write: f.writePDF}} {
			var drawn bytes.Buffer
			if err := file.Write(&drawn); err != nil {
				return nil, err
			}
			if stored, err := os.ReadFile(filepath.Join(dir, file.Name)); err != nil || !bytes.Equal(stored, drawn.Bytes()) {
				files = append(files, result.File{Name: file.Name, Write: func(w io.Writer) error {
					_, err := drawn.WriteTo(w)
					return err
				}})
			}
		}
	}
	return names, result.WriteFiles(ctx, dir, overwrite, files...)
}
