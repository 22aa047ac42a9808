package manifest

import (
	"cmp"

	"github.com/coterie/coterie/framework"
)

// MatchedTest is the built-in dissimilarity for networks on the same nodes.
const MatchedTest = "procrustes"

// Compare says which networks to compare, and how.
type Compare struct {
	Networks []Data `key:"networks" help:"the networks, each written like data"`
	Matched  bool   `key:"matched" help:"nodes of one name are the same node in every network"`
	Groups   string `key:"groups" help:"a file that puts each network in a group, to test whether S separates the groups"`
	Dim      int    `key:"dim" min:"1" help:"dimensions to compare; those above the noise when left out"`
	// Sweep is nil to choose the dimensions, and empty for none.
	Sweep  []int `key:"sweep" help:"other dimensions at which to repeat the test; a few when left out, none for []"`
	Embed  Step  `key:"embed" help:"the embedding of each network; ase when left out"`
	Test   Step  `key:"test" help:"the dissimilarity; mmd when left out, or procrustes for matched networks"`
	Motifs Step  `key:"motifs" help:"the clusterer that groups three or more networks; linkage when left out"`
}

// datas lists the comparison's networks, whose paths the manifest rewrites. c may be nil.
func (c *Compare) datas() []*Data {
	if c == nil {
		return nil
	}
	datas := make([]*Data, len(c.Networks))
	for i := range c.Networks {
		datas[i] = &c.Networks[i]
	}
	return datas
}

// labelSpecs lists the comparison's label files. c may be nil.
func (c *Compare) labelSpecs() []*string {
	if c == nil {
		return nil
	}
	return []*string{&c.Groups}
}

// compare fills in and checks the comparison of m.
func (c *checker) compare(m *Manifest) {
	x := m.Compare
	if len(m.Data.Files) > 0 || m.Data.Generate != nil || m.Pipeline != nil || m.Hierarchy != nil || m.Stability > 0 {
		c.add(c.root.near("compare"), "compare takes the place of data, pipeline, hierarchy and stability; list the networks under compare.networks")
	}
	x.Matched = x.Matched || x.Test.Use == MatchedTest
	c.comparedNetworks(x)
	for _, dim := range x.Sweep {
		if dim < 1 {
			c.add(c.root.near("compare", "sweep"), "sweep has dimension %d, but each must be at least 1", dim)
		}
	}
	if x.Matched {
		x.Test.Use = cmp.Or(x.Test.Use, MatchedTest)
	}
	x.Embed.Use, x.Test.Use, x.Motifs.Use = cmp.Or(x.Embed.Use, "ase"), cmp.Or(x.Test.Use, "mmd"), cmp.Or(x.Motifs.Use, "linkage")
	if entry, known := c.step(&x.Embed, framework.Embedding); known && entry.Has(framework.NeedsPoints) {
		c.add(x.Embed.source, "%s needs points, so it cannot embed a network; use ase", entry.Name)
	}
	c.step(&x.Test, framework.Dissimilarity)
	if entry, known := c.step(&x.Motifs, framework.Clusterer); known && !entry.Has(framework.ClustersDissimilarities) {
		c.add(x.Motifs.source, "%s clusters points and cannot group networks; use linkage", entry.Name)
	}
}

func (c *checker) comparedNetworks(x *Compare) {
	at := c.root.near("compare", "networks")
	if len(x.Networks) < 2 {
		c.add(at, "a comparison needs at least two networks, not %d", len(x.Networks))
	}
	generated, piped := false, 0
	for _, data := range x.datas() {
		c.data(data, at)
		generated = generated || data.Generate != nil
		for _, file := range data.Files {
			if file.Path == StandardInput {
				piped++
			}
		}
	}
	if piped > 1 {
		c.add(at, "only one network can come from standard input")
	}
	if generated && x.Matched {
		c.add(at, "generators shuffle their nodes, so generated networks cannot be matched; use mmd or energy")
	}
}
