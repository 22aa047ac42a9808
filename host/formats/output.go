package formats

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/coterie/coterie/framework/network"
)

// OutputFormats lists the formats that WriteNetwork accepts. Each is also a file's extension.
func OutputFormats() []string {
	return []string{"edges", "csv", "tsv", "hyperedges", "mtx", "gset", "graphml", "hif", "coterie"}
}

// OutputFormat is the format that was asked for, or else the one that a file's name calls for.
func OutputFormat(path, asked string) (string, error) {
	format := asked
	if asked == "" {
		switch format = strings.TrimPrefix(extension(path), "."); format {
		case "json":
			format = "hif"
		case "edgelist":
			format = "edges"
		case "txt":
			format = "hyperedges"
		}
	}
	switch all := strings.Join(OutputFormats(), ", "); {
	case slices.Contains(OutputFormats(), format):
		return format, nil
	case asked != "":
		return "", network.Refuse("cannot write format %q; the formats are %s", asked, all)
	default:
		return "", network.Refuse("the name %s does not say what to write; give it one of these extensions, or name one with --to: %s", path, all)
	}
}

// Compressed runs write on w, through the compression that a file's name calls for, if any.
func Compressed(w io.Writer, path string, write func(io.Writer) error) (err error) {
	var compressor io.WriteCloser
	switch strings.ToLower(filepath.Ext(path)) {
	case ".gz":
		compressor = gzip.NewWriter(w)
	case ".zst", ".zstd":
		if compressor, err = zstd.NewWriter(w); err != nil {
			return err
		}
	default:
		return write(w)
	}
	return errors.Join(write(compressor), compressor.Close())
}

// NeedsNames reports whether a format would lose these names.
func NeedsNames(format string, names Names) bool {
	return among("mtx gset", format) && (!names.consecutive() || names.first != 1)
}

// Losses has a sentence for each part of the data that a format cannot hold.
func Losses(format string, d *Data) (losses []string) {
	lose := func(lost bool, what string) {
		if lost {
			losses = append(losses, fmt.Sprintf("Format %s %s.", format, what))
		}
	}
	n := d.Network
	lose(among("csv tsv", format) && slices.Contains(n.Isolated(), true), "leaves out the nodes that are in no edge; .edges keeps them")
	lose(format == "gset" && n.Directed(), "has no directions, so reciprocal edges are added")
	lose(len(n.Layers) > 1 && format != "coterie" && slices.ContainsFunc(n.Layers, func(l network.Layer) bool { return l.Edges() == 0 }), "leaves out the layers without edges")
	lose(len(d.attributes) > 0 && !among("graphml hif", format), "leaves out the nodes' attributes ("+some(d.Attributes())+")")
	lose(NeedsNames(format, d.Names), "numbers the nodes from 1, in the order of their names")
	return losses
}
