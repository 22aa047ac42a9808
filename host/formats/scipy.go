package formats

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const zipMagic = "PK\x03\x04"

// archive opens a zip file whose entries, which cannot outgrow their stated sizes, are no bomb.
func (in *input) archive() (*zip.Reader, error) {
	stored, err := in.randomAccess()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(stored, stored.Size())
	if err != nil {
		return nil, fmt.Errorf("the archive is cut off or damaged: %w", err)
	}
	var expanded int64
	for _, entry := range archive.File {
		expanded += int64(min(entry.UncompressedSize64, 1<<60))
		if err := checkExpansion(expanded, stored.Size()); err != nil {
			return nil, err
		}
	}
	return archive, nil
}

// readArchive reads a zip file: NumPy's arrays or a workbook.
func readArchive(in *input) (*piece, error) {
	archive, err := in.archive()
	if err != nil {
		return nil, err
	}
	if len(archive.File) == 0 || !strings.HasSuffix(archive.File[0].Name, ".npy") {
		return readWorkbook(in)
	}
	list, errs := make([]*ndarray, len(archive.File)), make([]error, len(archive.File))
	parallel.Each(len(list), func(_, i int) { list[i], errs[i] = unzipArray(archive.File[i]) })
	parts := map[string]*ndarray{}
	for i, entry := range archive.File {
		if errs[i] != nil {
			return nil, fmt.Errorf("%s: %w", quote(entry.Name), errs[i])
		}
		parts[strings.TrimSuffix(entry.Name, ".npy")] = list[i]
	}
	if len(list) == 1 {
		return list[0].read(in, "npz")
	}
	return readSparse(in, parts)
}

func unzipArray(entry *zip.File) (*ndarray, error) {
	stream, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	content := parallel.Make[byte](int(entry.UncompressedSize64))
	if _, err = io.ReadFull(stream, content); err == nil {
		_, err = io.Copy(io.Discard, stream) // The checksum is compared at the end.
	}
	if err != nil {
		return nil, err
	}
	return parseArray(content)
}

// readSparse reads the arrays of scipy.sparse.save_npz.
func readSparse(in *input, parts map[string]*ndarray) (*piece, error) {
	if parts["format"] == nil || parts["shape"] == nil || parts["shape"].count != 2 || parts["data"] == nil {
		return nil, errors.New("the archive holds several arrays, but not a matrix from scipy.sparse.save_npz")
	}
	storage := strings.ReplaceAll(string(parts["format"].data), "\x00", "")
	shape, data := parts["shape"].load(0, make([]int64, 2)), parts["data"]
	if min(shape[0], shape[1]) < 0 || max(shape[0], shape[1]) > network.MaxNodes {
		return nil, fmt.Errorf("the header claims a matrix of %d by %d, but the limit is %d", shape[0], shape[1], network.MaxNodes)
	}
	l := network.Layer{Size: 2, Members: parallel.Make[int32](2 * data.count), Weights: data.floats()}
	if at := network.FirstNotFinite(l.Weights); at >= 0 {
		return nil, fmt.Errorf("data[%d] is %v", at, l.Weights[at])
	}
	var sound bool
	switch storage {
	case "csr":
		sound = expandRows(l.Members, parts["indptr"], shape[0]) && copyIndices(l.Members[min(1, len(l.Members)):], parts["indices"], data.count, shape[1])
	case "csc":
		sound = expandRows(l.Members[min(1, len(l.Members)):], parts["indptr"], shape[1]) && copyIndices(l.Members, parts["indices"], data.count, shape[0])
	case "coo":
		sound = copyIndices(l.Members, parts["row"], data.count, shape[0]) && copyIndices(l.Members[min(1, len(l.Members)):], parts["col"], data.count, shape[1])
	default:
		return nil, fmt.Errorf("the matrix is stored as %s; save its tocsr()", quote(storage))
	}
	if !sound {
		return nil, errors.New("the indices of the matrix are missing, or do not fit its shape and data")
	}
	p := &piece{Format: "npz", Details: []string{storage}, layers: []network.Layer{l}}
	return p, p.fromEntries(in, shape[0], shape[1], 0)
}

// copyIndices writes so many indices below a limit to every second member, and reports whether it could.
func copyIndices(members []int32, indices *ndarray, count int, limit int64) bool {
	if indices == nil || indices.count != count {
		return false
	}
	return parallel.Sum(count, 1<<13, func(lo, hi int) float64 {
		var chunk [1 << 13]int64
		for i, index := range indices.load(lo, chunk[:hi-lo]) {
			if members[2*(lo+i)] = int32(index); index < 0 || index >= limit {
				return 1
			}
		}
		return 0
	}) == 0
}

// expandRows writes the row of each entry to every second member, and reports whether it could.
func expandRows(members []int32, pointers *ndarray, rows int64) bool {
	if pointers == nil || int64(pointers.count) != rows+1 {
		return false
	}
	starts := pointers.load(0, make([]int64, rows+1))
	if starts[0] != 0 || starts[rows] != int64(len(members)+1)/2 || !slices.IsSorted(starts) {
		return false
	}
	parallel.For(int(rows), 1<<12, func(lo, hi int) {
		for row := lo; row < hi; row++ {
			for e, end := starts[row], starts[row+1]; e < end; e++ {
				members[2*e] = int32(row)
			}
		}
	})
	return true
}
