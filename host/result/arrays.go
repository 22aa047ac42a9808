package result

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/coterie/coterie/framework/network"
)

// Arrays says whether labels and points are stored as NumPy files, in place of
// CSV, and whether with the nodes' names. The Python package reads these.
type Arrays string

// The choices of Arrays, beside the empty one.
const (
	PlainArrays Arrays = "plain"
	NamedArrays Arrays = "named"
)

// arrayFiles has NAME.npy for the points and each column of labels, and
// NAME.json for the nodes' names and for what a column's labels stand for.
func (r *Result) arrayFiles(arrays Arrays) (files []File) {
	list := func(name string, texts func() []string) {
		files = append(files, File{name + ".json", func(w io.Writer) error { return json.NewEncoder(w).Encode(texts()) }})
	}
	for _, column := range r.columns() {
		files = append(files, npy(column.Name, "<i4", []int32(column.Labels), fmt.Sprintf("%d,", len(column.Labels))))
		if column.Classes != nil {
			list(column.Name, func() []string { return column.Classes })
		}
	}
	if r.storesPoints() {
		files = append(files, npy("points", "<f8", r.Points.Coords, fmt.Sprintf("%d, %d", r.Points.Rows, r.Points.Dim)))
	}
	if r.S != nil {
		files = append(files, npy("S", "<f8", r.S.Values, fmt.Sprintf("%d, %[1]d", len(r.S.Names))))
	}
	if arrays == NamedArrays && r.Data != nil {
		list("nodes", func() []string {
			names := make([]string, r.Nodes)
			for node := range names {
				names[node] = r.Data.Names.At(node)
			}
			return names
		})
	}
	return files
}

// npy is an array in version 1.0 of NumPy's format, whose header fills 128 bytes.
func npy[T int32 | float64](name, dtype string, data []T, shape string) File {
	return File{name + ".npy", func(w io.Writer) error {
		header := fmt.Sprintf("\x93NUMPY\x01\x00\x76\x00{'descr': '%s', 'fortran_order': False, 'shape': (%s)}", dtype, shape)
		_, err := io.WriteString(w, header+strings.Repeat(" ", 127-len(header))+"\n")
		if err == nil {
			_, err = w.Write(network.BytesOf(data))
		}
		return err
	}}
}
