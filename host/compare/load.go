package compare

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/host/formats"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/pipeline"
	"github.com/coterie/coterie/host/result"
)

// load reads the groups and the networks, and makes the networks ready to embed.
// Release frees them, and is never nil.
func (c *comparison) load(ctx context.Context, loader *pipeline.Runner, stdin io.Reader) (release func(), err error) {
	sets := make([]*pipeline.Dataset, len(c.Networks))
	release = func() {
		for _, set := range sets {
			if set != nil {
				set.Close()
			}
		}
	}
	if err := c.readGroups(); err != nil {
		return release, err
	}
	// A generator is a plugin's call, which takes all the threads and a process to itself.
	group, ctx := errgroup.WithContext(ctx)
	if group.SetLimit(1); !slices.ContainsFunc(c.Networks, func(d manifest.Data) bool { return d.Generate != nil || d.Weights != "" }) {
		group.SetLimit(min(4, runtime.GOMAXPROCS(0)))
	}
	for i, data := range c.Networks {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				sets[i], err = loader.Load(ctx, data, parallel.Derive(c.seed, "network", i), stdin)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return release, err
	}
	for i, set := range sets {
		c.describe(i, set)
	}
	if c.Matched {
		return release, c.match(sets)
	}
	if !slices.ContainsFunc(c.Networks, func(d manifest.Data) bool { return d.Weights != "" }) {
		var note string
		if c.networks, note = pipeline.TemperAlike(c.networks); note != "" {
			c.note("%s", note)
		}
	}
	return release, nil
}

func (c *comparison) describe(i int, set *pipeline.Dataset) {
	n, out := set.Network, c.out
	c.networks = append(c.networks, n)
	out.Nodes, out.Edges, out.Layers = out.Nodes+n.Nodes, out.Edges+n.Edges(), max(out.Layers, len(n.Layers))
	out.Networks = append(out.Networks, result.ComparedNetwork{Name: c.names[i], Nodes: n.Nodes, Edges: n.Edges()})
	if c.groups != nil {
		out.Networks[i].Group = out.Groups[c.groups[i]]
	}
	if len(set.Digests) > 0 {
		c.Networks[i].Digests = set.Digests
	}
	if i < detailed {
		c.record(set.Steps...)
	}
	for _, note := range set.Notes {
		switch named := strings.Contains(note, pathOf(c.Networks[i])); {
		case named:
			c.note("%s", note)
		case i < detailed:
			c.note("%s: %s", c.names[i], note)
		}
	}
}

// pathOf is a network's first file, or its generator.
func pathOf(data manifest.Data) string {
	if data.Generate != nil {
		return data.Generate.Use
	}
	return data.Files[0].Path
}

// namings are the ways to call the networks after their files, shortest first:
// without extensions, with them, and then with more and more of their folders.
func namings(networks []manifest.Data) [][]string {
	all := [][]string{make([]string, len(networks))}
	for depth, more := 1, true; more; depth++ {
		names := make([]string, len(networks))
		more = false
		for i, data := range networks {
			parts := strings.Split(filepath.ToSlash(filepath.Clean(pathOf(data))), "/")
			names[i], more = strings.Join(parts[max(0, len(parts)-depth):], "/"), more || len(parts) > depth
			if depth == 1 {
				plain := strings.TrimSuffix(strings.TrimSuffix(names[i], ".gz"), ".zst")
				all[0][i] = strings.TrimSuffix(plain, filepath.Ext(plain))
			}
		}
		all = append(all, names)
	}
	numbered := make([]string, len(networks))
	for i, name := range all[0] {
		numbered[i] = fmt.Sprintf("%s-%d", name, i+1)
	}
	return slices.DeleteFunc(append(all, numbered), func(names []string) bool {
		return len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
	})
}

// readGroups accepts any naming that tells the networks apart.
func (c *comparison) readGroups() error {
	if c.Groups == "" {
		return nil
	}
	var first error
	for _, names := range namings(c.Networks) {
		groups, _, err := (&formats.Data{Names: formats.Named(names)}).ReadLabels(c.Groups)
		if at := slices.Index(groups.Labels, network.Unassigned); err == nil && at >= 0 {
			err = network.Refuse("%s has no group for network %s", c.Groups, names[at])
		}
		if err == nil {
			return c.setGroups(groups)
		}
		if first == nil {
			first = err
		}
	}
	return network.Refuse("%w; --groups takes a row for each network, such as %q", first, c.names[0]+",control")
}

func (c *comparison) setGroups(groups network.Labelling) error {
	if count := len(groups.Classes); count < 2 || count == len(c.Networks) {
		return network.Refuse("%s puts %s in %s; a test needs at least two groups, and more networks than groups",
			c.Groups, result.Count(len(c.Networks), "network"), result.Count(count, "group"))
	}
	c.groups, c.out.Groups = groups.Labels, groups.Classes
	if least := leastPValue(c.groups); least > result.TestLevel {
		c.note("Groups of these sizes cannot give a p-value below about %.2g, however they differ; add networks.", least)
	}
	return nil
}
