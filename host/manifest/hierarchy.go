package manifest

import (
	"cmp"

	"github.com/coterie/coterie/framework"
)

const (
	defaultMinSize     = 100
	defaultMaxCompared = 200
	// pointResidual leaves an error in the points far below their noise.
	pointResidual = 3e-3
	// Eigenvectors cost the square of their number. Other steps find more communities
	// than splitDims sooner, and more columns than comparedDims add little to a test.
	splitDims, comparedDims = 24, 56
)

// Hierarchy says how to recurse, and how to group communities into motifs.
type Hierarchy struct {
	MinSize     int    `key:"min_size" min:"2" help:"a community with fewer nodes is not split again"`
	Depth       int    `key:"depth" min:"0" help:"most levels to find; no limit when left out"`
	Below       []Step `key:"below" help:"the steps that split the levels below the top; the pipeline when left out"`
	Fallback    []Step `key:"fallback" help:"the steps that split a level where the embedding sees no end of eigenvalues above the noise, or sees no split at the top or in a sparse community"`
	Structure   []Step `key:"structure" help:"the steps whose choice of k = 1 says that a community has no structure"`
	Embed       Step   `key:"embed" help:"the embedding of each community"`
	Compare     Step   `key:"compare" help:"the dissimilarity between communities"`
	Motifs      Step   `key:"motifs" help:"the clusterer that groups communities into motifs; its k is for the top level"`
	MaxCompared int    `key:"max_compared" min:"2" help:"most communities of one split to compare; the smaller ones get no motif"`
}

// structureSteps embed a network and count its communities. A few heavy edges
// would drown the rest, and so would a few large ones. So unless the data names
// a scheme, weights are evened out by a power, and then shared among an edge's nodes.
func structureSteps(data Data) []Step {
	embed := Use("laplacian", "residual", pointResidual, "max_dim", splitDims)
	if data.Weights != "" {
		return []Step{embed}
	}
	return []Step{Use("weights", "scheme", "power"), Use("weights", "scheme", "size"), embed}
}

// HierarchyPipeline is the pipeline of a hierarchy that names none.
func HierarchyPipeline(data Data) []Step {
	return append(structureSteps(data), Use("sphere"), Use("kmeans"))
}

// hierarchy fills in and checks the pipeline and the hierarchy of m.
func (c *checker) hierarchy(m *Manifest) {
	h := m.Hierarchy
	h.MinSize, h.MaxCompared = cmp.Or(h.MinSize, defaultMinSize), cmp.Or(h.MaxCompared, defaultMaxCompared)
	if m.Pipeline == nil {
		if m.Pipeline = HierarchyPipeline(m.Data); h.Fallback == nil {
			h.Fallback = DefaultPipeline()
		}
	}
	given := m.Data.Init != ""
	if m.Pipeline = c.splitter(m.Pipeline, given, c.root.near("pipeline")); given && h.Below == nil {
		if h.Below = HierarchyPipeline(m.Data); h.Fallback == nil {
			h.Fallback = DefaultPipeline()
		}
	}
	if len(h.Fallback) > 0 {
		h.Fallback = c.splitter(h.Fallback, false, c.root.near("hierarchy", "fallback"))
	}
	if h.Below != nil {
		h.Below = c.splitter(h.Below, false, c.root.near("hierarchy", "below"))
	}
	if h.Structure == nil {
		h.Structure = structureSteps(m.Data)
	}
	h.Structure, _ = c.pipeline(h.Structure, false)
	c.stepOr(&h.Embed, Use("ase", "residual", pointResidual, "max_dim", comparedDims), framework.Embedding)
	c.stepOr(&h.Compare, Use("mmd"), framework.Dissimilarity)
	c.stepOr(&h.Motifs, Use("linkage"), framework.Clusterer, framework.ClustersDissimilarities)
	if m.Stability > 0 {
		c.add(c.root.near("stability"), "stability is not measured for a hierarchy; leave one of them out")
	}
}

// splitter checks steps that must end with labels.
func (c *checker) splitter(written []Step, labels bool, at *node) []Step {
	steps, labels := c.pipeline(written, labels)
	if !labels {
		c.add(at, "a hierarchy needs steps that give labels; end with a clusterer or a partitioner")
	}
	return steps
}

// stepOr checks a step that starts from a network alone, or from what its traits
// say. One that names no component takes the usual one.
func (c *checker) stepOr(step *Step, usual Step, role framework.Role, traits ...framework.Trait) {
	if step.Use == "" {
		step.Use = usual.Use
		for name, value := range usual.With {
			if step.With[name] == nil {
				*step = step.Set(name, value)
			}
		}
	}
	entry, known := c.step(step, role)
	if entry.Has(framework.NeedsPoints) {
		c.add(step.source, "%s needs points, but here it would get only a network; use %s", step.Use, usual.Use)
	}
	for _, trait := range traits {
		if known && !entry.Has(trait) {
			c.add(step.source, "%s cannot stand here, since it lacks the trait %s; use %s", step.Use, trait, usual.Use)
		}
	}
}
