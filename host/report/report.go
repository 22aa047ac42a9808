// Package report draws results: one page that works offline, and each of its
// figures as SVG and PDF.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
)

// The files and the folder that a report adds to a result.
const (
	PageFile    = "report.html"
	pictureFile = "report.json"
	FiguresDir  = "figures"
)

// Files are what a result folder needs to be drawn at any later time, and the page itself if wanted.
func Files(r *result.Result, withPage bool) []result.File {
	picture := sync.OnceValue(func() *picture {
		p := pictureOf(r)
		if withPage && r.Task == result.Partitioned && r.Points == nil {
			p.addOverview(r.Data.Network, r.Labels, r.Sign)
		}
		return p
	})
	files := []result.File{{Name: pictureFile, Write: func(w io.Writer) error { return json.NewEncoder(w).Encode(picture()) }}}
	if withPage {
		files = append(files, result.File{Name: PageFile, Write: func(w io.Writer) error { return pageOf(r, picture()).write(w) }})
	}
	return files
}

// inputsOf names a run's inputs, without their folders: a report gets passed around.
func inputsOf(m *manifest.Manifest) []string {
	var names []string
	for _, file := range m.Data.Files {
		names = append(names, filepath.Base(file.Path))
	}
	if m.Data.Generate != nil {
		names = append(names, m.Data.Generate.Use)
	}
	const shown = 4
	if len(names) > shown {
		names = append(names[:shown-1], fmt.Sprintf("%d more", len(names)-shown+1))
	}
	return names
}

// notesOf is a run's notes, with its inputs named as inputsOf names them.
func notesOf(r *result.Result) (notes []string) {
	if len(r.Notes) == 0 {
		return nil
	}
	paths := r.Manifest.Inputs()
	slices.SortFunc(paths, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, path := range paths {
		pairs = append(pairs, path, filepath.Base(path))
	}
	shorten := strings.NewReplacer(pairs...)
	for _, note := range r.Notes {
		notes = append(notes, shorten.Replace(note))
	}
	return notes
}

func pageOf(r *result.Result, drawn *picture) *page {
	p := &page{Job: string(r.Task), Answer: r.Answer, Release: r.Release, Inputs: drawn.Inputs, Notes: drawn.Notes, Facts: r.Lines()}
	if drawn.Matrix != nil {
		p.Figures = append(p.Figures, matrixFigure(drawn.Matrix, r.Tree))
	}
	if r.Tree != nil {
		p.addTree(r.Tree.Root)
	}
	if drawn.Compared != nil && r.Comparison != nil {
		p.addComparison(r, drawn.Compared)
	}
	if drawn.Scatter != nil {
		points := scatterFigure(drawn.Scatter, r.Nodes)
		if drawn.Overview != nil {
			points.Caption += overviewNote
		}
		p.Figures = append(p.Figures, points)
	}
	if drawn.Overview != nil {
		spectrum := spectrumFigure(drawn.Overview, r.Communities, fmt.Sprintf("k = %d", r.Communities))
		spectrum.Caption = "The leading eigenvalues." + overviewNote
		p.Figures = append(p.Figures, spectrum)
	}
	if r.Partition != nil && r.Communities > 1 && r.Tree == nil {
		p.Figures = append(p.Figures, sizesFigure(r.Partition))
	}
	if spectrum := result.As[[]float64](r.Fact("spectrum")); len(spectrum) > 0 && r.Partition != nil && drawn.Overview == nil {
		p.Figures = append(p.Figures, spectrumFigure(spectrum, r.Communities, fmt.Sprintf("k = %d", r.Communities)))
	} else if len(spectrum) > 0 && r.Task == result.Embedded {
		kept := max(1, result.As[int](r.Steps[len(r.Steps)-1].Chosen["dim"]), min(r.Dim, len(spectrum)))
		p.Figures = append(p.Figures, spectrumFigure(spectrum, kept, fmt.Sprintf("dimension %d", kept)))
	}
	for _, step := range slices.Backward(r.Steps) {
		if r.Relaxation == nil {
			break
		}
		if f, ok := convergenceFigure(step, r.Relaxation); ok {
			p.Figures = append(p.Figures, f)
			break
		}
	}
	if drawn.Confusion != nil && len(drawn.Confusion.Counts) > 0 {
		p.Tables = append(p.Tables, confusionTable(drawn.Confusion, r.Communities))
	}
	if drawn.Members != nil {
		p.Members = &memberList{members: drawn.Members, Sizes: append([]int{}, r.Sizes...), Nodes: r.Nodes}
		for group := range hues {
			p.Members.Hues = append(p.Members.Hues, css(hue(group)))
		}
	}
	if len(r.Steps) > 0 {
		p.Appendix = append(p.Appendix, stepsTable(r.Steps))
	}
	return p
}

func stepsTable(steps []result.Step) table {
	const maxSteps = 40
	t := table{Title: "How it was found", Caption: "manifest.yaml has every parameter, and repeats the run.", Head: []string{"step", "role", "chose", "seconds"}}
	for _, step := range steps[:min(len(steps), maxSteps)] {
		var chosen []string
		for _, name := range slices.Sorted(maps.Keys(step.Chosen)) {
			text := fmt.Sprint(step.Chosen[name])
			if number, ok := framework.Number(step.Chosen[name]); ok {
				text = fmt.Sprintf("%.6g", number)
			}
			chosen = append(chosen, short(name+" = "+text, 60))
		}
		t.Rows = append(t.Rows, []cell{
			{Text: step.Use}, {Text: string(step.Role)}, {Text: strings.Join(chosen, ", ")}, {Text: fmt.Sprintf("%.3f", step.Seconds), Number: true},
		})
	}
	return t
}
