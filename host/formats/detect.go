package formats

import (
	"bytes"
	"slices"
)

// A format is a way of storing networks.
type format struct {
	name string
	// magic starts every file of a binary format.
	magic string
	// looksLike recognises a text format from its name or its first lines.
	looksLike func(in *input) bool
	read      func(in *input) (*piece, error)
}

// known lists the formats in the order in which they are tried.
func known() []format {
	return []format{
		{name: "edges", read: readTable},
		{name: "hyperedges", read: readTable},
		{name: "incidence", read: readTable},
		{name: "adjlist", read: readTable},
		{name: "matrix", read: readTable},
		{name: "incidence-matrix", read: readTable},
		{name: "gset", read: readGset},
		{name: "mtx", looksLike: isMarket, read: readMarket},
		{name: "konect", looksLike: isKonect, read: readKonect},
		{name: "graphml", looksLike: isXML("graphml"), read: readXML},
		{name: "gexf", looksLike: isXML("gexf"), read: readXML},
		{name: "hif", looksLike: isJSON, read: readJSON},
		{name: "xgi", looksLike: isJSON, read: readJSON},
		{name: "gml", looksLike: isGML, read: readGML},
		{name: "pajek", looksLike: isPajek, read: readPajek},
		{name: "mpx", looksLike: isMultinet, read: readMultinet},
		{name: "hmetis", looksLike: isHMetis, read: readHMetis},
		{name: "simplices", looksLike: isSimplices, read: readSimplices},
		{name: "npy", magic: numpyMagic, read: readNumPy},
		{name: "npz", magic: zipMagic, read: readArchive},
		{name: "xlsx", magic: zipMagic, read: readArchive},
		{name: "parquet", magic: parquetMagic, read: readParquet},
		{name: "coterie", magic: binaryMagic, read: readBinary},
	}
}

// Formats lists the names that Options.Format accepts.
func Formats() []string {
	var names []string
	for _, f := range known() {
		names = append(names, f.name)
	}
	return names
}

// readNetwork reads the file in the format that was asked for, or else in the one that it has.
func (in *input) readNetwork() (*piece, error) {
	formats := known()
	asked := format{read: readTable}
	if at := slices.IndexFunc(formats, func(f format) bool { return f.name == in.Format }); at >= 0 {
		asked = formats[at]
	}
	if asked.magic != "" {
		return asked.read(in)
	}
	// A binary file may hold the table or the matrix that was asked for.
	for _, f := range formats {
		if f.magic != "" && in.startsWith(f.magic) {
			return f.read(in)
		}
	}
	if err := in.decode(in.raw); err != nil {
		return nil, err
	}
	if in.hasDirective() && in.Format == "" {
		return readTable(in)
	}
	for _, f := range formats {
		if f.looksLike != nil && (in.Format == "" || f.name == "mtx" && among("matrix incidence-matrix", in.Format)) && f.looksLike(in) {
			return f.read(in)
		}
	}
	return asked.read(in)
}

// opensWith reports whether the text starts so, in any letter case, after any white space.
func (in *input) opensWith(start string) bool {
	text := bytes.TrimLeft(in.head, " \t\r\n")
	return len(text) >= len(start) && bytes.EqualFold(text[:len(start)], []byte(start))
}

func isMarket(in *input) bool {
	return in.opensWith("%%MatrixMarket") || in.opensWith("%MatrixMarket") || in.Format == "" && extension(in.path) == ".mtx"
}
