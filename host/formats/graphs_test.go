package formats

import (
	"strings"
	"testing"
)

var graphReadings = []reading{
	{"a", `Creator "x" graph [ node [ id 0 label "a&#38;b" graphics [ x 1 ] ] node [ id 1 label "c" ] node [ id 2 label "d" ] # why
		edge [ source 1 target 0 weight 2.5 ] directed 1 ]`, "c>a&b:2.5 |d"},
	{"a", `graph [ node [ id 5 label "x" ] node [ id 6 label "x" ] edge [ source 5 target 6 value 3 ] ]`, "5-6:3"},
	{"a", "graph [\nnode [ id 1 ]\nnode [ id 1 ] ]", "!a:3: two nodes have the id"},
	{"a", "graph [\nedge [ source 1 target 2 weight NAN ] ]", "!a:2: weight"},
	{"a", "graph [\nedge [ source 1 target 2 ]\nedge [ source", "!a:3: the file ends too soon"},
	{"a", "graph [ edge [ source 1 ] ]", "!missing"},
	{"a", "graph [ " + strings.Repeat("a [ ", 200), "!nested"},

	{"a", "% sym posweighted\n% 2 3 3\n1 2 3\n2 3 1\n", "1-2:3 2-3"},
	{"a", "% asym positive\r\n1\t2\t1\t1247658439\r\n1\t2\t1\t1247660019\r\n2\t1\r\n", "1>2:2 2>1"},
	{"a.edges", "% bip unweighted\n1 1 \n2 1 \n", "1-right-1 2-right-1"},
	{"a", "% sym unweighted\n1 2\n3\n", "!a:3: the row has 1 cell"},
	{"a konect", "1 2\n", "!a:1: a KONECT file starts with"},

	{"a", `<?xml version="1.0" encoding="ISO-8859-1"?><graphml><key id="w" for="edge" attr.name="weight"><default>2</default></key>
		<graph edgedefault="undirected"><node id="` + "\xe9" + `"/><node id="z"/><edge source="a" target="b"/>
		<edge source="b" target="c"><data key="w"> 3 </data></edge>
		<hyperedge><endpoint node="a"/><endpoint node="b"/><endpoint node="c"/></hyperedge></graph></graphml>`, "a-b:2 a-b-c b-c:3 |z |é"},
	{"a", `<graphml><key id="v" for="node" attr.name="name"/><graph edgedefault="directed"><node id="n0"><data key="v">y</data></node>
		<node id="n1"><data key="v">x</data></node><edge source="n0" target="n1"/><edge source="n0" target="n1" directed="false"/></graph></graphml>`, "[] x-y [] y>x"},
	{"a", `<gexf><graph defaultedgetype="directed"><attributes class="edge"><attribute id="0" title="layer"/></attributes>
		<nodes><node id="1" label="x"/></nodes><edges><edge source="2" target="1" weight="4"><attvalues><attvalue for="0" value="p"/></attvalues></edge>
		<edge source="2" target="3" type="undirected"/></edges></graph></gexf>`, "[] 2-3 [p] 2>1:4"},
	{"a", "<graphml><graph>\n<edge source=\"a\" target=\"b\"/>\n", "!a:3: the file ends too soon"},
	{"a", "<graphml><graph>\n<edge source=\"a\" tar", "!a:2: the XML is malformed"},
	{"a", "<graphml><graph></graphml>", "!malformed"},
	{"a", `<!DOCTYPE g [<!ENTITY a "aaaa">]><graphml><graph><node id="&a;"/></graph></graphml>`, "!malformed"},
	{"a", "<graphml>" + strings.Repeat("<a>", 200), "!nested"},

	{"a", "% c\n*Network n\n*Vertices 4\n1 \"a b\" 0.1 0.2\n2 c\n3 c\n*Arcs\n*Edges\n1 2 2.5 c Blue\n2 3 c Red\n", "a b-c:2.5 c-c (2) |4"},
	{"a", "*Vertices 3\n*Arcslist :1 \"x\"\n1 2 3\n*Edges :2 \"y\"\n1 2\n", "[x] 1>2 1>3 [y] 1-2"},
	{"a", "*Vertices 2\n*Matrix\n0 2\n2 0\n", "1-2:2"},
	{"a", "*Vertices 2\n*Matrix\n0 2\n", "!cut off"},
	{"a", "*Vertices 2\n*Edges\n1 3\n", `!a:3: node "3"`},
	{"a", "*Vertices 1000000000000\n", "!a:1: the header claims"},

	{"a", "#TYPE\nmultiplex\n#LAYERS\nw,DIRECTED\n#EDGE ATTRIBUTES\nw,weight,NUMERIC\n-- c\n#ACTORS\nz\n#EDGES\nb,a,w,3\nb,a,h\n", "[h] a-b [w] b>a:3 |z"},
	{"a.mpx", "#TYPE multilayer\n#EDGES\na,x,b,x\na,x,c,y\n", "[x] a-b [x-y] a-c"},
	{"a.mpx", "a,b,w\na,b\n", "!a.mpx:2: the edge has 2 cells"},

	{"a.hgr", "% c\n2 4 11\n5 1 2 3\n1 2 3\n1\n1\n1\n1\n", "1-2-3:5 2-3 |4"},
	{"a.hgr", "1000000000000 4\n1 2\n", "!a.hgr:1: the header claims"},
	{"a.hgr", "1 1000000000000\n1 2\n", "!the header claims"},
	{"a.txt", "4 7\n1 3\n1 2 4 5\n4 5 7\n3 6 7\n", "!--format hmetis"},
	{"a.txt", "4 5\n1 2\n2 3\n3 4\n1 3\n1 4\n", "!--format gset"},
	{"a-nverts.txt", "2\n", "!two files"},

	{"a", `{"incidences": [{"edge": 1, "node": "\u00e9"}, {"node": 2.0, "edge": 1}, {"edge": 1, "node": "a\"]"}], "nodes": [{"node": 9}],
		"edges": [{"edge": 1, "weight": 1, "attrs": {"weight": 3, "x": [{"y": "}"}]}}]}`, `2-a"]-é:3 |9`},
	{"a", `{"incidences": [{"edge": 1, "node": 1, "direction": "head"}, {"edge": 1, "node": 2, "direction": "tail"}]}`, "2>1"},
	{"a", `{"incidences": [{"edge": 1, "node": 1}, {"edge": 1, "node": "1"}]}`, "!both as a string and as an integer"},
	{"a", "{\"incidences\": [\n{\"edge\": 1, \"Node\": 1}]}", `!a:2: incidences[0]: HIF allows no field "Node"`},
	{"a", "{\"incidences\": [\n{\"edge\": 1", "!a:2: the JSON is malformed"},
	{"a", `{"metadata": ` + strings.Repeat("[", 20000), "!depth"},
	{"a", `{"hypergraph-data": {}, "node-data": {"4": {}}, "edge-data": {"0": {"weight": 2}}, "edge-dict": {"0": ["1", 2, "3"], "1": []}}`, "1-2-3:2 |4"},
	{"a", `{"edge-dict": {"0": "1"}}`, "!not a list"},
}

func TestGraphFormats(t *testing.T) { checkReadings(t, graphReadings) }

func TestSimplices(t *testing.T) {
	files := save(t, "x-nverts.txt", "2\n3\n1\n", "x-simplices.txt", "5\n1\n1\n2\n3\n9\n")
	for _, given := range [][]File{files[:1], files[1:], files} {
		if got, want := spell(mustRead(t, given, Options{})), "1-2-3 1-5 |9"; got != want {
			t.Errorf("%v: got %q, want %q", given, got, want)
		}
	}
	checkRefusal(t, save(t, "x-nverts.txt", "2\n3\n", "x-simplices.txt", "5\n1\n1\n")[:1], "cut off")
}
