package formats

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/coterie/coterie/framework/network"
)

func spellLabels(l network.Labelling) string {
	words := make([]string, len(l.Labels))
	for node, label := range l.Labels {
		if words[node] = "?"; label != network.Unassigned {
			words[node] = l.Classes[label]
		}
	}
	return strings.Join(words, " ")
}

const (
	numberedPath = "1 2\n2 3\n3 4\n"
	namedPath    = "source,target\nann,bob\nbob,cy\ncy,dé\n"
	namedMatrix  = ",c,a,b\nc,0,1,1\na,1,0,1\nb,1,1,0\n"
	namedGML     = `graph [ node [ id 1 label "b" g "x" ] node [ id 2 label "a" ] edge [ source 1 target 2 ] ]`
)

// The name of each case is its network, and then any column.
var labelReadings = []reading{
	{numberedPath, "4\t1\n1\t2\n2\t2\n9\t7\n", "2 2 ? 1"},
	{numberedPath, "1 1\n2 1\n3 2\n4 NA\n", "1 1 2 ?"},
	{numberedPath, "x\ny\n\ny\n", "x y ? y"},
	{numberedPath, "x\ny\ny\n\n", "x y y ?"},
	{numberedPath, "x\ny\n\ny\ny\n\n\n", "x y y y"},
	{numberedPath, "Class\r\n2\r\n1\r\n1\r\n2\r\n", "2 1 1 2"},
	{numberedPath, "4\n3\n2\n1\n", "4 3 2 1"},
	{numberedPath, "Mr Hi\nMr Hi\nThe Officer\nMr Hi\n", "Mr Hi Mr Hi The Officer Mr Hi"},
	{numberedPath, "1\n2\n1\n", "!3 labels do not match"},
	{numberedPath, "0 a\n1 a\n2 b\n3 b\n", "!count their nodes from 0"},
	{numberedPath, "1 a\n2 b\n1 b\n", "!labels.csv:3: node \"1\" has two labels"},
	{numberedPath, "node,community\n1,0\n2,-1\n3,1\n4,1\n", "0 ? 1 1"},
	{numberedPath, "1,1\n2,-1\n3,1\n4,-1\n", "1 -1 1 -1"},
	{numberedPath, "node,community,path,motif\n1,0,0.1,0\n2,0,0.2,0\n", "0 0 ? ?"},
	{numberedPath + ":path", "node,community,path,motif\n1,0,0.1,0\n2,0,0.10,0\n", "0.1 0.10 ? ?"},
	{numberedPath + ":3", "1,a,x\n2,a,y\n", "x y ? ?"},
	{numberedPath, "1,a,x\n2,a,y\n", "!FILE:2"},
	{numberedPath, "label,node\n1,2\n2,1\n1,3\n2,4\n", "2 1 1 2"},
	{numberedPath + ":sex", "age,sex\n30,f\n30,m\n41,f\n41,f\n", "f m f f"},
	{numberedPath, "\"x\"\n\"1\" \"a\"\n\"2\" \"b\"\n\"3\" \"a\"\n\"4\" \"a\"\n", "a b a a"},
	{numberedPath, "\"\",\"x\"\n\"1\",2\n\"2\",1\n\"3\",1\n\"4\",2\n", "2 1 1 2"},
	{"1 3\n3 4\n", "a\nb\nc\nd\n", "a c d"},
	{"0 1 0\n1 0 1\n0 1 0\n", "0 a\n1 b\n2 b\n", "a b b"},
	{namedPath, "\ufeffTeams\n\nName;Team;\nde\u0301;red;\nann;;\nbob;blue;\n", "? blue ? red"},
	{namedPath + ":TEAM", "id,age,team,name\n1,30,red,ann\n2,30,blue,cy\n", "red ? blue ?"},
	{namedPath, "name,age,sex\nann,30,f\n", "!name one as FILE:COLUMN"},
	{namedPath + ":job", "name,age,sex\nann,30,f\n", "!no column \"job\""},
	{namedPath, "x\ny\nx\ny\n", "!cannot be matched"},
	{namedPath, "eve,1\nfay,2\n", "!none of its nodes"},
	{namedPath, "ann,NA\n", "!no label for any node"},
	{namedMatrix, "x\ny\nz\n", "y z x"},
	{namedGML, "1 p\n2 q\n", "q p"},
}

func TestLabelFiles(t *testing.T) {
	for _, r := range labelReadings {
		content, column, hasColumn := strings.Cut(r.name, ":")
		files := save(t, "network", content, "labels.csv", r.content)
		spec := files[1].Path
		if hasColumn {
			spec += ":" + column
		}
		l, _, err := mustRead(t, files[:1], Options{}).ReadLabels(spec)
		cause, refuse := strings.CutPrefix(r.want, "!")
		if refuse && (!network.Refused(err) || !strings.Contains(err.Error(), cause)) || !refuse && (err != nil || spellLabels(l) != r.want) {
			t.Errorf("%q: got %q and %v, want %q", r.content, spellLabels(l), err, r.want)
		}
	}
}

func TestLabelsFollowARestriction(t *testing.T) {
	files := save(t, "network", namedGML, "labels", "p\nq\n")
	part := mustRead(t, files[:1], Options{}).Restrict([]int32{1}, network.Graph(1, nil, nil))
	for spec, want := range map[string]string{"g": "x", files[1].Path: "p"} {
		if l, _, err := part.ReadLabels(spec); err != nil || spellLabels(l) != want || part.Names.At(0) != "b" {
			t.Errorf("%s: got %q and %v, want %q", spec, spellLabels(l), err, want)
		}
	}
}

func TestLabelsPath(t *testing.T) {
	for spec, want := range map[string]string{"club": "", "a.csv": "a.csv", "a.csv:club": "a.csv", filepath.Join("a:b", "c"): filepath.Join("a:b", "c")} {
		if path, suffix := LabelsPath(spec); path != want || path+suffix != spec {
			t.Errorf("%s: got %q and %q", spec, path, suffix)
		}
	}
}
