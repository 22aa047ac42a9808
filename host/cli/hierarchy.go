package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/launch"
	"github.com/coterie/coterie/host/manifest"
)

func (a *app) hierarchyCommand() *cli.Command {
	return &cli.Command{
		Name: "hierarchy", Usage: "find the tree of communities and their repeated motifs", ArgsUsage: "FILE...",
		Description: "Splits the network, groups the communities that share a structure into motifs, and does the same\n" +
			"inside each. -k, --dim and --motifs are for the top level; the levels below choose their own.",
		Flags: runFlags(append(dataFlags(), kFlag(), signFlag(), truthFlag(),
			&cli.StringFlag{Name: "method", Usage: "split with component `NAME`, such as ase, angle, burer-monteiro, louvain or default"},
			&cli.StringFlag{Name: "dim", Usage: "embed the whole network in `D` dimensions (default: choose)"},
			&cli.StringFlag{Name: "sub-dim", Usage: "embed each community in `d` dimensions to compare it (default: choose)"},
			&cli.StringFlag{Name: "motifs", Usage: "find `M` motifs (default: choose)"},
			&cli.IntFlag{Name: "depth", Usage: "find at most `L` levels", DefaultText: "no limit"},
			&cli.IntFlag{Name: "min-size", Usage: "split no community of fewer than `N` nodes", DefaultText: "100"},
			&cli.StringFlag{Name: "resamples", Usage: "take `B` resamples for each p-value; 0 leaves them out (default: choose)"},
		)...),
		Action: a.action(hierarchyManifest),
	}
}

func hierarchyManifest(c *cli.Context, components launch.Caller) (m *manifest.Manifest, err error) {
	m = &manifest.Manifest{K: valueOf(c, "k"), Sign: valueOf(c, "sign")}
	if m.Data, err = dataOf(c, c.Args().Slice()); err != nil {
		return nil, err
	}
	m.Pipeline, m.Hierarchy = manifest.HierarchyPipeline(m.Data), &manifest.Hierarchy{Fallback: manifest.DefaultPipeline()}
	h := m.Hierarchy
	for flag, key := range map[string]*int{"depth": &h.Depth, "min-size": &h.MinSize} {
		if c.IsSet(flag) {
			if *key = c.Int(flag); *key < 1 {
				return nil, network.Refuse("--%s is %d, but must be positive", flag, *key)
			}
		}
	}
	if c.IsSet("method") {
		h.Fallback = nil
		if m.Pipeline, err = pipelineAround(c.Context, components, manifest.Use(c.String("method")), m); err != nil {
			return nil, err
		}
	}
	if c.IsSet("dim") {
		at := slices.IndexFunc(m.Pipeline, func(step manifest.Step) bool {
			entry, _ := components.Describe(c.Context, step.Use) // the manifest's check explains a failure
			return entry.Role == framework.Embedding
		})
		if at < 0 {
			return nil, network.Refuse("--dim is for an embedding, and --method %s has none; leave one of them out", c.String("method"))
		}
		h.Below = slices.Clone(m.Pipeline)
		m.Pipeline[at] = withFlags(c, m.Pipeline[at], "dim")
	}
	if dim := valueOf(c, "sub-dim"); dim != nil {
		h.Embed = h.Embed.Set("dim", dim)
	}
	if count := valueOf(c, "motifs"); count != nil {
		h.Motifs = h.Motifs.Set("k", count)
	}
	h.Compare = withFlags(c, h.Compare, "resamples")
	return m, nil
}
