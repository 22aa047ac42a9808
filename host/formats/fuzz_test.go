package formats

import (
	"bytes"
	"context"
	"encoding/binary"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/zip"
	"github.com/parquet-go/parquet-go"

	"github.com/coterie/coterie/framework/network"
)

// checkAnyInput holds for all input: it is refused, or read to a sound network that survives being written.
func checkAnyInput(t *testing.T, file File, options Options) {
	d, err := Read(context.Background(), []File{file}, options)
	if err != nil {
		// Only Parquet's library may panic, which is reported as damage.
		if !network.Refused(err) || strings.Contains(err.Error(), "runtime error") && options.Format != "parquet" {
			t.Fatal(err)
		}
		return
	}
	checkSound(t, d)
	if d.Network.Nodes > 1000 || len(d.Network.Layers) != 1 {
		return
	}
	var written bytes.Buffer
	if err := WriteNetwork(&written, "hyperedges", d); err != nil {
		t.Fatal(err)
	}
	if got, want := spell(mustRead(t, []File{{Path: "-"}}, Options{Stdin: &written})), spell(d); got != want {
		t.Fatalf("%q came back as %q", want, got)
	}
}

// fuzzFormats starts from the contents of the readings that hold a mark, and from further seeds.
func fuzzFormats(f *testing.F, formats []string, readings []reading, mark string, seeds ...string) {
	for _, r := range readings {
		if strings.Contains(r.content, mark) && len(r.content) < 2000 {
			seeds = append(seeds, r.content)
		}
	}
	for i, seed := range seeds {
		f.Add([]byte(seed), uint8(0))
		f.Add([]byte(seed), uint8(i))
	}
	f.Fuzz(func(t *testing.T, content []byte, choice uint8) {
		options := Options{Format: formats[int(choice)%len(formats)], Direction: []string{"", "", "directed", "undirected"}[choice>>6], Stdin: bytes.NewReader(content)}
		checkAnyInput(t, File{Path: "-"}, options)
	})
}

func FuzzRecognition(f *testing.F) {
	fuzzFormats(f, []string{""}, append(tableReadings, graphReadings...), "")
}
func FuzzTable(f *testing.F) {
	fuzzFormats(f, []string{"edges", "hyperedges", "incidence", "adjlist"}, tableReadings, "", "# coterie 1 hyperedges: weight layer type nodes\n2 a Directed x y\n# isolated z\n")
}
func FuzzMatrix(f *testing.F) {
	fuzzFormats(f, []string{"matrix", "incidence-matrix"}, tableReadings, "0")
}
func FuzzMarket(f *testing.F) {
	fuzzFormats(f, []string{"mtx", "incidence-matrix"}, tableReadings, "%%")
}
func FuzzGset(f *testing.F)     { fuzzFormats(f, []string{"gset"}, tableReadings, "\n1 2 1\n") }
func FuzzGML(f *testing.F)      { fuzzFormats(f, []string{"gml"}, graphReadings, "graph [") }
func FuzzXML(f *testing.F)      { fuzzFormats(f, []string{"graphml"}, graphReadings, "<graph") }
func FuzzJSON(f *testing.F)     { fuzzFormats(f, []string{"hif"}, graphReadings, `{"`) }
func FuzzPajek(f *testing.F)    { fuzzFormats(f, []string{"pajek"}, graphReadings, "*Vertices") }
func FuzzMultinet(f *testing.F) { fuzzFormats(f, []string{"mpx"}, graphReadings, "#EDGES") }
func FuzzKonect(f *testing.F)   { fuzzFormats(f, []string{"konect"}, graphReadings, "weighted") }
func FuzzHMetis(f *testing.F)   { fuzzFormats(f, []string{"hmetis"}, graphReadings, "\n1 2") }

func FuzzBinary(f *testing.F) {
	n := network.Hypergraph(3, [][]int32{{2, 0, 1}, {0, 1}}, []float64{2, 3})
	fuzzFormats(f, []string{"coterie"}, nil, "", binaryOf(f, &Data{Names: Named([]string{"c", "a", "b"}), Network: n}), binaryOf(f, &Data{Names: Numbered(3), Network: n.Canonical()}))
}

func npyOf[T any](dtype, shape string, values ...T) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", dtype, shape)
	return string(binary.LittleEndian.AppendUint16([]byte(numpyMagic+"\x01\x00"), uint16(len(header)))) + header + string(network.BytesOf(values))
}

// npzOf is a CSR matrix, or another with the same arrays.
func npzOf(t testing.TB, format, shape, data, indices, pointers string) string {
	var file strings.Builder
	archive := zip.NewWriter(&file)
	for name, content := range map[string]string{"format": format, "shape": shape, "data": data, "indices": indices, "indptr": pointers, "row": indices, "col": pointers} {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy"})
		if err == nil {
			_, err = entry.Write([]byte(content))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

var (
	csrFormat   = npyOf("|S3", "", []byte("csr")...)
	csrShape    = npyOf[int64]("<i8", "2,", 2, 2)
	csrData     = npyOf("<f8", "2,", 3.0, 3.0)
	csrIndices  = npyOf[int32]("<i4", "2,", 1, 0)
	csrPointers = npyOf[int32]("<i4", "3,", 0, 1, 2)

	arrayReadings = []reading{
		{"a", npyOf[uint8]("|b1", "2, 2, 2", 0, 1, 1, 0, 0, 1, 0, 0), "[0] 0-1 [1] 0>1"},
		{"a", npyOf[int64]("<i8", "3, 2", 1, 2, 2, 3, 3, 1e17+1), "1-2 2-3 3-100000000000000001"},
		{"a", npyOf[int32]("<i4", "3, 2", 1, 2, 2, 3, 3, 7), "1-2 2-3 3-7"},
		{"a", npyOf("<f8", "2, 3", 1, 2, 0.5, 2, 4, -1.5), "1-2:0.5 2-4:-1.5"},
		{"a", npyOf("<f8", "3, 3", 7, 1, 2, 1, 0, 3, 2, 3, 0.0), "0-1 0-2:2 1-2:3"},
		{"a", npyOf("<f8", "3, 3", 0, 1, 2, 2, 0, 0, 1, 0, 0.0), "0>1 0>2:2 1>0:2 2>0"},
		{"a", npyOf("<f8", "2, 2", 0, 0.1, 0.100000001, 0), "0-1:0.1"},
		{"a", npyOf[int16]("<i2", "2, 3", 1, 2, 3, 2, 3, 4), "!three columns"},
		{"a", npyOf("<f8", "1000000, 1000000", 1.0), "!cut off"},
		{"a", npyOf("<f8", "0, 1000000000000", []float64{}...), "!"},
		{"a", npyOf[uint32]("<f4", "2, 2", 0, 0x7fc00000, 0, 0), "!entry [0, 1] is NaN"},
		{"a", strings.Replace(npyOf[uint8]("|u1", "2, 2, 2", 0, 0, 1, 0, 1, 3, 0, 0), "False", "True ", 1), "[0] 0-1 [1] 0>1:3"},
		{"a", npyOf("|O", "1,", 1.0), "!save it as"},
	}
)

func TestArrays(t *testing.T) {
	checkReadings(t, arrayReadings)
	checkReadings(t, []reading{
		{"a", npzOf(t, csrFormat, csrShape, csrData, csrIndices, csrPointers), "0-1:3"},
		{"a", npzOf(t, csrFormat, csrShape, csrData, npyOf[int32]("<i4", "2,", 2, 0), csrPointers), "!do not fit"},
		{"a", npzOf(t, csrFormat, npyOf[int64]("<i8", "2,", 1e12, 1e12), csrData, csrIndices, csrPointers), "!the header claims"},
		{"a", zipMagic + "rest", "!cut off"},
		{"a", parquetMagic + "and the rest", "!cut off"},
	})
}

func FuzzNumPy(f *testing.F) {
	fuzzFormats(f, []string{"npy", "edges", "incidence-matrix"}, arrayReadings, "")
}

// The arrays are fuzzed apart, since a changed archive would only fail its checksums.
func FuzzSciPy(f *testing.F) {
	f.Add(csrFormat, csrShape, csrData, csrIndices, csrPointers)
	f.Add(strings.Replace(csrFormat, "csr", "coo", 1), csrShape, csrData, csrIndices, csrIndices)
	f.Fuzz(func(t *testing.T, format, shape, data, indices, pointers string) {
		checkAnyInput(t, File{Path: "-"}, Options{Stdin: strings.NewReader(npzOf(t, format, shape, data, indices, pointers))})
	})
}

// A library parses Parquet, but its pages are ours to lay out.
func FuzzParquet(f *testing.F) {
	type edge struct {
		Source string  `parquet:"source,dict"`
		Target *int64  `parquet:"target,optional"`
		Weight float32 `parquet:"weight"`
	}
	var file bytes.Buffer
	if err := parquet.Write(&file, []edge{{"a", new(int64(1)), 2}, {"b", new(int64(1e12)), 0.5}}); err != nil {
		f.Fatal(err)
	}
	fuzzFormats(f, []string{"parquet"}, nil, "", file.String())
}

// fuzzFiles rewrites two files before each check.
func fuzzFiles(f *testing.F, first, second string, check func(t *testing.T, files []File)) {
	files := save(f, first, "", second, "")
	f.Fuzz(func(t *testing.T, a, b []byte) {
		for i, content := range [][]byte{a, b} {
			if err := os.WriteFile(files[i].Path, content, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		check(t, files)
	})
}

func FuzzSimplices(f *testing.F) {
	f.Add([]byte("2\n3\n"), []byte("1\n2\n2\n3\n4\n"))
	fuzzFiles(f, "a-nverts.txt", "a-simplices.txt", func(t *testing.T, files []File) { checkAnyInput(t, files[0], Options{}) })
}

func FuzzNames(f *testing.F) {
	f.Add([]byte("1,2\n2,3\n"), []byte("X\nX\n\"X (2)\"\n"))
	f.Add([]byte("0,1\n"), []byte("0 X\n1 Y\n"))
	fuzzFiles(f, "hyperedges-a", "node-names-a", func(t *testing.T, files []File) { checkAnyInput(t, files[0], Options{}) })
}

func FuzzLabels(f *testing.F) {
	for _, r := range labelReadings {
		content, _, _ := strings.Cut(r.name, ":")
		f.Add([]byte(content), []byte(r.content))
	}
	fuzzFiles(f, "network", "labels", func(t *testing.T, files []File) {
		d, err := Read(context.Background(), files[:1], Options{})
		for _, column := range []string{"", ":2", ":team"} {
			if err != nil || d.Network.Nodes > 1000 {
				return
			}
			l, _, err := d.ReadLabels(files[1].Path + column)
			if err != nil && !network.Refused(err) || err == nil && l.Labels.Validate(d.Network.Nodes) != nil {
				t.Fatalf("got %v and %v", l, err)
			}
		}
	})
}
