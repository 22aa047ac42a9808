package hierarchy

const (
	// cheapIncidences is the size up to which the fallback takes about a tenth of a second.
	cheapIncidences = 1 << 18
	// sparseDegree is the mean degree below which communities that can be recovered may lie under the noise edge.
	sparseDegree = 20
	// manyPatches is more communities than one level has, as a rule, unless they tile a mesh or a map.
	// The fallback would cut each of those again, as finely as its size allows.
	manyPatches = 100
)

// doubts are the reasons to ask the fallback about a split.
type doubts struct {
	// incomplete says that the embedding may not have seen all of the communities.
	incomplete bool
	// arbitrary says that no clear gap marks their count, so that any answer with more is better.
	arbitrary bool
	// spurious says that noise may have made all of them.
	spurious bool
}

func (s *search) doubtsOf(p *part, spectrum scree) doubts {
	if len(s.Fallback) == 0 {
		return doubts{}
	}
	found, cheap := p.count(), p.network.Incidences() < cheapIncidences
	// A small or very sparse network shows no split, and the entries of a table are too dependent for a noise edge.
	blind := found <= 1 && (p.level == 0 || !p.patch && cheap && p.network.Incidences() < sparseDegree*p.Nodes)
	table := found > 1 && !spectrum.dropsAfter(found, hugeGap) && p.network.Tabular()
	faint := p.level == 0 && len(spectrum.values) > 0 && spectrum.above(clearOfNoise) < found
	// Without a wide gap the count may stop short. That is worth a look if more eigenvalues pass the edge, or a look is cheap.
	short := p.level == 0 && len(spectrum.values) > 0 && !spectrum.dropsAfter(found, wideGap) && (spectrum.above(1) > found || cheap)
	return doubts{
		incomplete: spectrum.capped || faint || short,
		arbitrary:  blind || spectrum.capped && !spectrum.fallsAfter(found) || table && !spectrum.dropsAfter(found, wideGap),
		// Cliques lift the noise past its edge, and hubs seem to avoid each other, since they share an edge only once.
		spurious: table || found > 1 && (faint || short || spectrum.negatives(found) == found-1),
	}
}
