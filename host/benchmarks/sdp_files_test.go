package benchmarks

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/solvers/linalg"
)

func similarityOf(b *testing.B, paths ...string) *network.Matrix {
	var files []formats.File
	for _, path := range paths {
		files = append(files, formats.File{Path: path})
	}
	data, err := formats.Read(b.Context(), files, formats.Options{})
	if err != nil {
		b.Fatal(err)
	}
	return linalg.Similarity(data.Network)
}

// appendUpper adds a line for each entry above the diagonal: the prefix, its place from 1, and scale times its value.
func appendUpper(text []byte, prefix string, w *network.Matrix, scale float64) []byte {
	for i := range w.Rows() {
		columns, values := w.Row(i)
		for k, j := range columns {
			if int(j) > i {
				text = fmt.Appendf(text, "%s%d %d %v\n", prefix, i+1, j+1, scale*values[k])
			}
		}
	}
	return text
}

// gsetFile is the similarity matrix of the files in the Gset format, in ASCII and
// in a folder where the Mixing method may write beside it.
func gsetFile(b *testing.B, name string, paths ...string) string {
	return filepath.Join(input(b, "gset-"+name, func(dir string) {
		w := similarityOf(b, paths...)
		text := appendUpper(fmt.Appendln(nil, w.Rows(), len(w.Columns)/2), "", w, 1)
		if err := os.WriteFile(filepath.Join(dir, "graph.txt"), text, 0o644); err != nil {
			b.Fatal(err)
		}
	}), "graph.txt")
}

// sdpaFile states the program as SDPLIB does: maximise <L, X> / 4 for max-cut,
// and -<L, X> / 4 with <J, X> = 0 for bisection.
func sdpaFile(b *testing.B, path string, kind network.Kind) string {
	w, sign, balances := similarityOf(b, path), 1.0, 0
	if kind == network.Bisection {
		sign, balances = -1, 1
	}
	n := w.Rows()
	text := fmt.Appendf(nil, "%d\n1\n%d\n", n+balances, n)
	for constraint := range n + balances {
		text = fmt.Appendf(text, "%d ", min(1, n-constraint))
	}
	text = appendUpper(append(text, '\n'), "0 1 ", w, -sign/4)
	for i, degree := range linalg.Degrees(linalg.FromMatrix(w)) {
		text = fmt.Appendf(text, "0 1 %d %[1]d %v\n", i+1, sign*degree/4)
	}
	for i := 1; i <= n; i++ {
		text = fmt.Appendf(text, "%d 1 %[1]d %[1]d 1\n", i)
	}
	for i := 1; i <= n*balances; i++ {
		for j := i; j <= n; j++ {
			text = fmt.Appendf(text, "%d 1 %d %d 1\n", n+1, i, j)
		}
	}
	file := filepath.Join(b.TempDir(), "program.dat-s")
	if err := os.WriteFile(file, text, 0o644); err != nil {
		b.Fatal(err)
	}
	return file
}
