package formats

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework/network"
)

// awkward names are in order.
var awkward = []string{"\tt", " pad ", "\"q\"", "#tag", "%p", "'=1+1", "+1", "-1.5", "-x", "007", "7", "<&>", "=1+1", "@a", "NA", "a b", "a,b", "a;b", "line\nbreak", "source", "target", "é", "名"}

func randomData(rng *rand.Rand, format string) *Data {
	d := &Data{Names: []Names{Named(awkward), Numbered(9), risingNumbers([]int32{0, 4, 9, 70, 99999999})}[rng.IntN(3)]}
	layers := []string{"=a", "b c", "d"}[:1+rng.IntN(3)]
	if among("mtx gset", format) {
		d.Names, layers = Numbered(9), layers[:1]
	}
	n := &network.Network{Nodes: d.Names.Len()}
	for _, name := range layers {
		var l edgeList
		l.Name = name
		hyper, weighted := among("hyperedges hif coterie", format) && rng.IntN(2) == 0, rng.IntN(2) == 0
		l.Directed = !hyper && format != "gset" && rng.IntN(2) == 0
		for range 1 + rng.IntN(12) {
			var edge []int32
			for _, node := range rng.Perm(n.Nodes)[:2+rng.IntN(3)*int(flag(hyper))] {
				edge = append(edge, int32(node))
			}
			l.add([]float64{1, rng.NormFloat64(), 3, 1e-300}[rng.IntN(4)*int(flag(weighted))], edge...)
		}
		n.Layers = append(n.Layers, l.layer())
	}
	d.Network = n.Canonical()
	return d
}

func TestWrittenNetworksReadBack(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, format := range OutputFormats() {
		for range 60 {
			d := randomData(rng, format)
			var file bytes.Buffer
			if err := WriteNetwork(&file, format, d); err != nil {
				t.Fatal(err)
			}
			text, want := file.String(), spell(d)
			if among("csv tsv", format) {
				want, _, _ = strings.Cut(want, " |")
			}
			if got := spell(mustRead(t, []File{{Path: "-"}}, Options{Stdin: &file})); got != want {
				t.Fatalf("%s: got %q, want %q, from\n%s", format, got, want, text)
			}
		}
	}
}

func TestLabelsStayTextAndReadBack(t *testing.T) {
	d := &Data{Names: Named(awkward)}
	want := network.Labelling{Name: "community", Labels: make(network.Labels, len(awkward)), Classes: []string{"=x", "y"}}
	for i := range want.Labels {
		want.Labels[i] = int32(i%3 - 1)
	}
	var file strings.Builder
	if err := WriteLabels(&file, d.Names, Column(want)); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(file.String())).ReadAll()
	if err != nil || len(rows) != len(awkward)+1 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	cells := slices.Concat(rows...)
	for _, cell := range cells {
		if cell != "" && cell != "-1.5" && strings.ContainsAny(cell[:1], "=+-@\t\r") {
			t.Errorf("a spreadsheet would run %q", cell)
		}
	}
	if !slices.Contains(cells, "-1.5") {
		t.Error("a negative number was changed")
	}
	if got, _, err := d.ReadLabels(save(t, "labels.csv", file.String())[0].Path + ":community"); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestPointsAndMatrices(t *testing.T) {
	var file strings.Builder
	points := &network.Points{Rows: 2, Dim: 2, Coords: []float64{1, -0.5, 0, 1e-20}, Halves: true}
	if err := WritePoints(&file, Numbered(2), points); err != nil {
		t.Fatal(err)
	}
	if err := WriteMatrix(&file, []string{"=a", "b"}, points.Coords); err != nil {
		t.Fatal(err)
	}
	if want := "node,out1,in1\n1,1,-0.5\n2,0,1e-20\n,'=a,b\n'=a,1,-0.5\nb,0,1e-20\n"; file.String() != want {
		t.Errorf("got %q, want %q", file.String(), want)
	}
}

func binaryOf(t testing.TB, d *Data) string {
	var file strings.Builder
	if err := WriteNetwork(&file, "coterie", d); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestBinaryFormIsCheckedAndMadeCanonical(t *testing.T) {
	messy := binaryOf(t, &Data{Names: Named([]string{"c", "a", "b"}), Network: network.Graph(3, []int32{2, 0, 0, 2, 1, 1}, nil)})
	readings := []reading{
		{"a coterie", messy, "b-c:2 |a"},
		{"a", messy + "12345678", "!follow the last layer"},
		{"a", strings.Replace(messy, "COTERIE\x01", "COTERIE\x02", 1), "!version 2"},
		{"a", binaryOf(t, &Data{Names: Numbered(2), Network: network.Graph(2, []int32{0, 2}, nil)}), "!outside 0 to 1"},
		{"a", binaryOf(t, &Data{Names: Numbered(2e9), Network: network.Graph(2e9, []int32{0, 2}, nil)}), "!the header claims"},
	}
	for end := len(binaryMagic); end < len(messy); end += 5 {
		readings = append(readings, reading{"a", messy[:end], "!cut off"})
	}
	checkReadings(t, readings)
}

func TestMappedFileIsNotChanged(t *testing.T) {
	ends := make([]int32, mappedFrom/2)
	for i := range ends {
		ends[i] = int32(1 - i%2)
	}
	files := save(t, "a.coterie", binaryOf(t, &Data{Names: Numbered(2), Network: network.Graph(2, ends, nil)}))
	first, second := mustRead(t, files, Options{}), mustRead(t, files, Options{Direction: "directed"})
	if spell(first) != "1-2:262144" || spell(second) != "2>1:262144" || first.Sources[0].Digest != second.Sources[0].Digest {
		t.Errorf("got %s and then %s", spell(first), spell(second))
	}
}
