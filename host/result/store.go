package result

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/formats"
)

// Files that every result folder holds.
const (
	SummaryFile  = "result.json"
	ManifestFile = "manifest.yaml"
)

// TreeFile holds a hierarchy's Tree.
const TreeFile = "tree.json"

// maxIncidentalCoords bounds the points that are stored when they are a step
// towards labels: as text they would take longer to write than to compute.
const maxIncidentalCoords = 1 << 20

// Storage says where and how to store a result.
type Storage struct {
	Dir       string
	Overwrite bool
	Arrays    Arrays
	// Extra files, such as a report, are stored with the result's own.
	Extra []File
}

// Store writes the result folder, and lists its files in the summary.
func (r *Result) Store(ctx context.Context, to Storage) error {
	files := slices.Concat(r.files(to), to.Extra)
	r.Files = append(namesOf(files), SummaryFile)
	earlier, _ := ReadSummary(to.Dir) // without an earlier result, nothing is stale
	// The summary takes its name last, so a folder that has one is whole.
	if err := WriteFiles(ctx, to.Dir, to.Overwrite, append(files, JSON(SummaryFile, &r.Summary))...); err != nil {
		return err
	}
	return removeStale(to.Dir, earlier.Files, r.Files, r.Manifest.Inputs())
}

func (r *Result) files(to Storage) []File {
	files := []File{{ManifestFile, func(w io.Writer) error {
		text, err := r.Manifest.StoredIn(to.Dir).YAML()
		if err == nil {
			_, err = w.Write(text)
		}
		return err
	}}}
	if to.Arrays != "" {
		files = append(files, r.arrayFiles(to.Arrays)...)
	} else {
		files = append(files, r.tableFiles()...)
	}
	if r.Tree != nil {
		files = append(files, JSON(TreeFile, r.Tree))
	}
	if r.Task == Generated {
		files = append(files, r.modelFiles()...)
	}
	return files
}

// columns are what labels.csv holds for each node, if anything.
func (r *Result) columns() []formats.Column {
	if r.Labels == nil {
		return nil
	}
	return append([]formats.Column{{Name: "community", Labels: r.Labels}}, r.Columns...)
}

// storesPoints holds when the points are the answer, as of embed and solve, or are few.
func (r *Result) storesPoints() bool {
	return r.Points != nil && (r.Labels == nil || r.Task == Solved || len(r.Points.Coords) <= maxIncidentalCoords)
}

func (r *Result) tableFiles() (files []File) {
	add := func(name string, write func(io.Writer) error) { files = append(files, File{name, write}) }
	if r.Labels != nil {
		add("labels.csv", func(w io.Writer) error { return formats.WriteLabels(w, r.Data.Names, r.columns()...) })
	}
	if r.storesPoints() {
		add("points.csv", func(w io.Writer) error { return formats.WritePoints(w, r.Data.Names, r.Points) })
	}
	if r.S != nil {
		add("S.csv", func(w io.Writer) error { return formats.WriteMatrix(w, r.S.Names, r.S.Values) })
	}
	if r.Comparison != nil {
		add("pairs.csv", r.writePairs)
	}
	return files
}

// modelFiles are a generated network, a file for each layer, and its truth.
func (r *Result) modelFiles() []File {
	var files []File
	whole := r.Data.Network
	for i, layer := range whole.Layers {
		name, format := "network", "hyperedges"
		if len(whole.Layers) > 1 {
			name = fmt.Sprintf("layer-%0*d", len(fmt.Sprint(len(whole.Layers))), i+1)
		}
		if layer.Size == 2 {
			format = "edges"
		}
		data := &formats.Data{Network: &network.Network{Nodes: whole.Nodes, Layers: whole.Layers[i : i+1]}, Names: r.Data.Names}
		files = append(files, File{name + "." + format, func(w io.Writer) error { return formats.WriteNetwork(w, format, data) }})
	}
	var columns []formats.Column
	for _, truth := range r.Truth {
		columns = append(columns, formats.Column{Name: truth.Name, Labels: truth.Labels, Classes: truth.Classes})
	}
	if columns != nil {
		columns[0].Name = "community"
		files = append(files, File{"truth.csv", func(w io.Writer) error { return formats.WriteLabels(w, r.Data.Names, columns...) }})
	}
	return files
}
