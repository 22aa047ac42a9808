// Package formats reads networks and labels from the files that people have,
// and writes them for other tools. It never guesses between two readings of a
// file: it refuses, and names the flag for each.
package formats

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/coterie/coterie/framework/network"
)

// A File holds one or more layers.
type File struct {
	// Path is "-" for standard input.
	Path string
	// Names is an optional file whose line i names node i.
	Names string
}

// Options overrides what files say of themselves.
type Options struct {
	// Format is one of Formats, or empty to recognise each file.
	Format string
	// Direction is "directed", "undirected", or empty to follow each file.
	Direction string
	// Stdin is standard input. The default is os.Stdin.
	Stdin io.Reader
}

// A Source says how one file was understood.
type Source struct {
	Path   string `json:"path"`
	Format string `json:"format"`
	// Digest is "blake3:" and the hash of the bytes as stored, in hexadecimal.
	Digest string `json:"digest"`
	// Details are phrases such as "gzip" and "header on line 3".
	Details []string `json:"details,omitempty"`
}

// Data is a network and what the host keeps of its nodes.
type Data struct {
	Network *network.Network
	Names   Names
	// Sources has one entry for each File, in order, and then the names files and
	// the other files that were read with them.
	Sources []Source
	// Notes are sentences for the user.
	Notes []string
	// Changes counts the loops and repeats of all the files.
	Changes network.Changes

	attributes []attribute
	listings   []listing
	// unnamed says that the files give their nodes nothing but positions.
	unnamed bool
	// whole is the data that this was restricted from, to the nodes kept.
	whole *Data
	kept  []int32
}

// An attribute has a value for each node, empty where there is none.
type attribute struct {
	name   string
	values []string
}

// A listing is the nodes in the order in which one file lists them.
type listing struct {
	path  string
	nodes []int32
}

// Read joins files into one canonical network. Nodes and layers are ordered by
// name, so that nothing depends on the order of files or lines.
func Read(ctx context.Context, files []File, options Options) (*Data, error) {
	if err := options.check(files); err != nil {
		return nil, err
	}
	var pieces []*piece
	var sources, companions []Source
	for _, file := range files {
		p, err := readFile(ctx, file.Path, options)
		if err != nil {
			return nil, err
		}
		if sources = append(sources, p.Source); repeatsPair(pieces, p) {
			continue
		}
		if path := namesPath(file); path != "" {
			if err := p.rename(ctx, path); err != nil {
				return nil, err
			}
		}
		pieces, companions = append(pieces, p), append(companions, p.companions...)
	}
	d, err := join(pieces, options.Direction)
	if err != nil {
		return nil, err
	}
	d.Sources = append(sources, companions...)
	return d, ctx.Err()
}

func (o Options) check(files []File) error {
	piped := 0
	for _, file := range files {
		if file.Path == "-" {
			piped++
		}
	}
	switch {
	case len(files) == 0:
		return network.Refuse("no file to read")
	case piped > 1:
		return network.Refuse("standard input can be read only once")
	case o.Format != "" && !slices.Contains(Formats(), o.Format):
		return network.Refuse("no format %q; the formats are %s", o.Format, strings.Join(Formats(), ", "))
	case o.Direction != "" && o.Direction != "directed" && o.Direction != "undirected":
		return network.Refuse("direction %q is neither directed nor undirected", o.Direction)
	}
	return nil
}

func readFile(ctx context.Context, path string, options Options) (*piece, error) {
	var p *piece
	source, err := withInput(ctx, path, options, func(in *input) (err error) {
		if p, err = in.readNetwork(); err != nil {
			return err
		}
		// No text file could hold such a name, and so neither could labels.csv.
		if at := slices.IndexFunc(p.names.text, func(name string) bool { return strings.IndexByte(name, 0) >= 0 }); at >= 0 {
			return fmt.Errorf("the name %s holds a NUL byte", quote(p.names.text[at]))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	p.Path, p.Digest, p.Details = path, source.Digest, append(source.Details, p.Details...)
	for i, note := range p.notes {
		p.notes[i] = fmt.Sprintf("%s: %s.", shown(path), note)
	}
	return p, nil
}

// Restrict is the data of sub, the subnetwork on these rising nodes.
func (d *Data) Restrict(nodes []int32, sub *network.Network) *Data {
	part := &Data{
		Network: sub, Names: d.Names.pick(nodes), Sources: d.Sources, Notes: slices.Clip(d.Notes),
		Changes: d.Changes, whole: d, kept: nodes,
	}
	for _, a := range d.attributes {
		part.attributes = append(part.attributes, attribute{a.name, pick(a.values, nodes)})
	}
	return part
}

// Attributes names the node attributes, which ReadLabels accepts.
func (d *Data) Attributes() []string {
	var names []string
	for _, a := range d.attributes {
		names = append(names, a.name)
	}
	return names
}

// Annotate gives the nodes an attribute, in place of any of that name.
func (d *Data) Annotate(l network.Labelling) {
	values := make([]string, len(l.Labels))
	for node, label := range l.Labels {
		if label != network.Unassigned {
			values[node] = l.Classes[label]
		}
	}
	d.attributes = append(slices.DeleteFunc(d.attributes, func(a attribute) bool { return a.name == l.Name }), attribute{l.Name, values})
}

func pick[T any](values []T, at []int32) []T {
	picked := make([]T, len(at))
	for i, j := range at {
		picked[i] = values[j]
	}
	return picked
}
