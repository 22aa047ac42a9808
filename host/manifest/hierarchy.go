package manifest

import "github.com/coterie/coterie/framework"

// Hierarchy says how to recurse, and how to group communities into motifs.
type Hierarchy struct {
	MinSize int  `key:"min_size" min:"2" help:"a community with fewer nodes is not split again"`
	Depth   int  `key:"depth" min:"0" help:"most levels to find; no limit when left out"`
	Embed   Step `key:"embed" help:"the embedding of each community"`
	Compare Step `key:"compare" help:"the dissimilarity between communities"`
	Motifs  Step `key:"motifs" help:"the clusterer that groups communities into motifs"`
}

// hierarchy fills in and checks the pipeline and the hierarchy of m.
func (c *checker) hierarchy(m *Manifest) {
	m.Pipeline, _ = c.pipeline(m.Pipeline, false)
	c.step(&m.Hierarchy.Embed, framework.Embedding)
	c.step(&m.Hierarchy.Compare, framework.Dissimilarity)
	c.step(&m.Hierarchy.Motifs, framework.Clusterer)
}
