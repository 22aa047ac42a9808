package formats

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/zeebo/blake3"

	"github.com/coterie/coterie/framework/network"
)

// save writes files, given as name and content in turn, to a new folder.
func save(t testing.TB, namesAndContents ...string) (files []File) {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(namesAndContents); i += 2 {
		path := filepath.Join(dir, namesAndContents[i])
		if err := os.WriteFile(path, []byte(namesAndContents[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
		files = append(files, File{Path: path})
	}
	return files
}

func mustRead(t testing.TB, files []File, options Options) *Data {
	t.Helper()
	d, err := Read(context.Background(), files, options)
	if err != nil {
		t.Fatal(err)
	}
	checkSound(t, d)
	return d
}

func checkSound(t testing.TB, d *Data) {
	t.Helper()
	if err := d.Network.Validate(); err != nil || d.Network.Canonical() != d.Network || d.Names.Len() != d.Network.Nodes {
		t.Fatalf("the network is not sound and canonical: %v", err)
	}
}

// spell writes a network as "[layer] a-b:2 b>c | isolated".
func spell(d *Data) string {
	var words []string
	for _, l := range d.Network.Layers {
		if len(d.Network.Layers) > 1 {
			words = append(words, "["+l.Name+"]")
		}
		for e := range l.Edges() {
			var names []string
			for _, node := range l.Edge(e) {
				names = append(names, d.Names.At(int(node)))
			}
			word := strings.Join(names, []string{"-", ">"}[flag(l.Directed)])
			if l.Weight(e) != 1 {
				word += fmt.Sprint(":", l.Weight(e))
			}
			words = append(words, word)
		}
	}
	for node, alone := range d.Network.Isolated() {
		if alone {
			words = append(words, "|"+d.Names.At(node))
		}
	}
	return strings.Join(words, " ")
}

// A reading is a file and its network, or after "!" a part of its refusal. The
// name may be followed by a format or a direction.
type reading struct{ name, content, want string }

func checkReadings(t *testing.T, readings []reading) {
	t.Helper()
	for _, r := range readings {
		name, option, _ := strings.Cut(r.name, " ")
		options := Options{Format: option}
		if strings.HasSuffix(option, "directed") {
			options = Options{Direction: option}
		}
		d, err := Read(context.Background(), save(t, name, r.content), options)
		cause, refuse := strings.CutPrefix(r.want, "!")
		switch {
		case refuse && err == nil:
			t.Errorf("%s %s: read as %s, want a refusal", r.name, quote(r.content), spell(d))
		case err != nil && (!refuse || !network.Refused(err) || !strings.Contains(err.Error(), cause)):
			t.Errorf("%s %s: %v; want %s", r.name, quote(r.content), err, r.want)
		case err == nil && spell(d) != r.want:
			t.Errorf("%s %s: got %q, want %q", r.name, quote(r.content), spell(d), r.want)
		}
	}
}

func checkRefusal(t *testing.T, files []File, cause string) {
	t.Helper()
	if _, err := Read(context.Background(), files, Options{}); !network.Refused(err) || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want a refusal with %q", err, cause)
	}
}

func TestLayersJoinByName(t *testing.T) {
	files := save(t, "b.edges", "10 3\n", "a.edges", "3 7\n", "c.csv", "source,target,layer\n3,x,p\n7,x,q\n")
	for _, given := range [][]File{files, {files[2], files[1], files[0]}} {
		if got, want := spell(mustRead(t, given, Options{})), "[a] 3-7 [b] 10-3 [c/p] 3-x [c/q] 7-x"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if got, want := spell(mustRead(t, files[:2], Options{})), "[a] 3-7 [b] 3-10"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesFilesAlignLayers(t *testing.T) {
	files := save(t, "hyperedges-a.txt", "1,2\n3,4\n", "hyperedges-b.txt", "1,2\n", "hyperedges-c.txt", "1,2\n", "hyperedges-d.txt", "1,2\n", "hyperedges-e.txt", "1,3\n",
		"node-names-a.txt", "X\nY\nX\nZ\n", "node-names-b.txt", "Z\nY\n", "node-names-d.txt", "X\nY\n", "node-names-e.txt", "X\nY\n")
	d := mustRead(t, files[:2], Options{})
	if got, want := spell(d), "[hyperedges-a] X-Y X (2)-Z [hyperedges-b] Y-Z"; got != want || len(d.Sources) != 4 || !strings.Contains(d.Notes[0], "share a name") {
		t.Errorf("got %q with notes %q, want %q", got, d.Notes, want)
	}
	checkRefusal(t, files[1:3], "has only numbers")
	checkRefusal(t, []File{files[0], files[3]}, "cannot be matched")
	checkRefusal(t, files[4:5], "leave out node 3")
}

// Many blocks, in which plain rows, other rows and quoted line ends all cross the joins.
func TestLargeTableAgreesWithItsEdges(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, names := range []string{"%d", "%d0000", "n%d", "\"a\n\n\n\n%d\""} {
		var text strings.Builder
		text.WriteString("source,target,weight\r\n")
		want := map[[2]string]float64{}
		for text.Len() < 3*blockSize {
			a, b, weight := fmt.Sprintf(names, 1+rng.IntN(20000)), fmt.Sprintf(names, 20001+rng.IntN(9)), float64(1+rng.IntN(50))/4
			fmt.Fprintf(&text, "%s,%s,%v%s", a, b, weight, []string{"\n", "\r\n", " \n\n", "\n# c\n"}[rng.IntN(4)])
			a, b = strings.Trim(a, `"`), strings.Trim(b, `"`)
			want[[2]string{min(a, b), max(a, b)}] += weight
		}
		d := mustRead(t, []File{{Path: "-"}}, Options{Stdin: strings.NewReader(text.String())})
		got, l := map[[2]string]float64{}, &d.Network.Layers[0]
		for e := range l.Edges() {
			a, b := d.Names.At(int(l.Edge(e)[0])), d.Names.At(int(l.Edge(e)[1]))
			got[[2]string{min(a, b), max(a, b)}] = l.Weight(e)
		}
		if !maps.Equal(got, want) {
			t.Errorf("names like %q: %d edges differ from the %d written", names, len(got), len(want))
		}
		if digest := fmt.Sprintf("blake3:%x", blake3.Sum256([]byte(text.String()))); d.Sources[0].Digest != digest {
			t.Errorf("the digest is %s, want %s", d.Sources[0].Digest, digest)
		}
		checkRefusal(t, save(t, "a.csv", text.String()+"1,2,x\n"), fmt.Sprintf("a.csv:%d: weight", 1+strings.Count(text.String(), "\n")))
	}
}

func TestDecimalAgreesWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 20000 {
		text := strconv.FormatFloat(rng.NormFloat64()*math.Pow(10, float64(rng.IntN(24)-8)), "fge"[rng.IntN(3)], rng.IntN(18), 64)
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := decimal(text); !ok || got != want {
			t.Fatalf("%s: got %v, want %v", text, got, want)
		}
	}
}

func compress(t testing.TB, name, text string, times int) string {
	var packed strings.Builder
	if err := Compressed(&packed, name, func(w io.Writer) (err error) {
		for i := 0; i < times && err == nil; i++ {
			_, err = io.WriteString(w, text)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func TestCompression(t *testing.T) {
	for _, name := range []string{"a.hyperedges.gz", "a.hyperedges.zst"} {
		packed := compress(t, name, "1 2 3\n", 2)
		checkReadings(t, []reading{
			{name, packed, "1-2-3:2"},
			{name, packed[:len(packed)-3], "!cut off"},
			{name, strings.Repeat(compress(t, name, "1 2\n"+strings.Repeat("#", 1<<20)+"\n", 16), 40), "!bomb"},
		})
	}
}

func TestCancellingEndsAReadThatWaits(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	stdin, writer := io.Pipe()
	defer writer.Close()
	go func() {
		io.WriteString(writer, "1 2\n") //nolint:errcheck // it returns once the reader has begun
		cancel()
	}()
	if _, err := Read(ctx, []File{{Path: "-"}}, Options{Stdin: stdin}); !errors.Is(err, context.Canceled) || network.Refused(err) {
		t.Errorf("got %v", err)
	}
}

func ExampleRead() {
	table := "from;to;weight\nAnn;Bob;0,5\nBob;Ann;1\nBob;Cy;2\n"
	d, err := Read(context.Background(), []File{{Path: "-"}}, Options{Stdin: strings.NewReader(table)})
	if err != nil {
		panic(err)
	}
	fmt.Println(d.Names.At(0), d.Network.Layers[0].Members, d.Network.Layers[0].Weights)
	// Output: Ann [0 1 1 2] [1.5 2]
}
