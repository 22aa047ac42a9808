package pipeline

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
)

// A Dataset is a manifest's data, ready for any number of runs. Its network is
// shared with plugins, and valid until Close.
type Dataset struct {
	*formats.Data
	// Truth has the labels to score against, the main ones first.
	Truth []network.Labelling
	// Init is where a chain's labels start, or nil.
	Init network.Labels
	// Steps records the generator and the change of weights, if any.
	Steps []result.Step
	// Digests has the digest of each file read, by path.
	Digests map[string]string

	releases []func()
}

// Close frees the dataset's shared memory.
func (d *Dataset) Close() {
	for _, release := range slices.Backward(d.releases) {
		release()
	}
	d.releases = nil
}

// TrueCount is the number of communities in the main truth, or 0 without one.
func (d *Dataset) TrueCount() int {
	if len(d.Truth) == 0 {
		return 0
	}
	return len(d.Truth[0].Labels.BySize().Sizes())
}

// Load reads or generates resolved data. Stdin may be nil unless a file is "-".
func (r *Runner) Load(ctx context.Context, data manifest.Data, seed uint64, stdin io.Reader) (*Dataset, error) {
	d := &Dataset{Digests: map[string]string{}}
	if err := d.load(ctx, r, data, seed, stdin); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Dataset) load(ctx context.Context, r *Runner, data manifest.Data, seed uint64, stdin io.Reader) (err error) {
	if data.Generate != nil {
		err = d.generate(ctx, r, data, seed)
	} else {
		r.tell("reading", framework.Event{})
		err = d.read(ctx, data, stdin)
	}
	if err == nil {
		err = d.readLabels(data)
	}
	if err != nil {
		return err
	}
	for _, source := range d.Sources {
		d.Digests[source.Path] = source.Digest
	}
	d.compareDigests(data.Digests)
	if data.LargestComponent {
		d.keepLargestComponent()
	}
	if err := d.share(r, d.Network); err != nil || data.Weights == "" || data.Weights == "raw" {
		return err
	}
	response, record, err := r.Call(ctx, manifest.Use("weights", "scheme", data.Weights), &framework.Request{Network: d.Network})
	if err != nil {
		return err
	}
	d.Steps = append(d.Steps, record)
	return d.share(r, response.Network.Canonical())
}

func (d *Dataset) share(r *Runner, n *network.Network) error {
	shared, release, err := r.Caller.Share(n)
	if err == nil {
		d.Network, d.releases = shared, append(d.releases, release)
	}
	return err
}

func (d *Dataset) generate(ctx context.Context, r *Runner, data manifest.Data, seed uint64) error {
	response, record, err := r.Call(ctx, *data.Generate, &framework.Request{Seed: parallel.Derive(seed, "generate", 0)})
	if err != nil {
		return err
	}
	// The canonical order hides any order of edges that would give the truth away.
	generated := response.Network.Canonical()
	if data.Direction == "undirected" {
		generated = generated.Undirected()
	}
	d.Data = &formats.Data{Network: generated, Names: formats.Numbered(generated.Nodes)}
	d.Truth, d.Steps = response.Truth, []result.Step{record}
	return nil
}

func (d *Dataset) read(ctx context.Context, data manifest.Data, stdin io.Reader) (err error) {
	files := make([]formats.File, len(data.Files))
	for i, file := range data.Files {
		files[i] = formats.File{Path: file.Path, Names: file.Names}
	}
	if d.Data, err = formats.Read(ctx, files, formats.Options{Format: data.Format, Direction: data.Direction, Stdin: stdin}); err != nil {
		return err
	}
	if d.Network.Edges() == 0 {
		return network.Refuse("%s: the network is empty: no edge joins two different nodes", files[0].Path)
	}
	return nil
}

func (d *Dataset) readLabels(data manifest.Data) error {
	read := func(spec string) (network.Labelling, error) {
		labelling, source, err := d.ReadLabels(spec)
		if source.Digest != "" {
			d.Digests[source.Path] = source.Digest
		}
		return labelling, err
	}
	for _, spec := range data.Truth {
		truth, err := read(spec)
		if err != nil {
			return err
		}
		d.Truth = append(d.Truth, truth)
	}
	if data.Init == "" {
		return nil
	}
	start, err := read(data.Init)
	d.Init = start.Labels.BySize()
	return err
}

// compareDigests notes the inputs that have changed since a result was stored.
func (d *Dataset) compareDigests(stored map[string]string) {
	var changed []string
	for path, digest := range d.Digests {
		if was, ok := stored[filepath.Clean(path)]; ok && was != digest {
			changed = append(changed, fmt.Sprintf("%s has changed since this manifest was stored, so the result may differ.", path))
		}
	}
	slices.Sort(changed)
	d.Notes = append(d.Notes, changed...)
}

func (d *Dataset) keepLargestComponent() {
	components := d.Network.Components()
	if !slices.Contains(components, 1) {
		return
	}
	for node, component := range components {
		if component != 0 {
			components[node] = network.Unassigned
		}
	}
	parts, members := d.Network.Split(components)
	kept := members[0]
	restrict := func(labels network.Labels) network.Labels {
		part := make(network.Labels, len(kept))
		for i, node := range kept {
			part[i] = labels[node]
		}
		return part.BySize()
	}
	note := fmt.Sprintf("Kept the largest component: %d of %d nodes.", len(kept), d.Network.Nodes)
	for i, truth := range d.Truth {
		d.Truth[i].Labels = restrict(truth.Labels)
		if truth.Classes != nil {
			d.Truth[i].Classes = make([]string, len(d.Truth[i].Labels.Sizes()))
			for at, label := range d.Truth[i].Labels {
				if label != network.Unassigned {
					d.Truth[i].Classes[label] = truth.Classes[truth.Labels[kept[at]]]
				}
			}
		}
	}
	if d.Init != nil {
		d.Init = restrict(d.Init)
	}
	d.Data = d.Restrict(kept, parts[0])
	d.Notes = append(d.Notes, note)
}
