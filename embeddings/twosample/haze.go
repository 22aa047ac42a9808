package twosample

import "slices"

// A column with a smaller share of noise than nearly, 4% above the edge, is seldom noise alone.
const nearly = 0.57

// A haze is what a frame says of the ways in which networks of one model differ and their shuffled points do not.
type haze struct {
	// noises is the mean share of noise in each column of the pair's points.
	noises []float64
	// noisiest is the largest share of noise on an axis that was taken for its signal, in the sample
	// that shows it best. Near the edge of the noise, that signal varies from network to network as a
	// whole, so the far tail of the shuffled points' law is too light by about the share. A column
	// that was only just left out disturbs the others as much as one that was only just taken.
	noisiest float64
	// swayed is how many times more the networks differ where a few nodes carry a column or its noise: which
	// of those a network happens to have shapes all its points. The factors come from simulation.
	swayed float64
	// indefinite says that there is signal of both signs.
	indefinite bool
}

func (f frame) haze(pair [2]*sample) haze {
	h, nodes := haze{noises: make([]float64, len(f)), swayed: 1}, min(pair[0].rows(), pair[1].rows())
	var positive, negative bool
	var rarity float64
	// With no signal at all, as in a very sparse network, the points are the chance shape of a few hubs' surroundings.
	blank := !slices.ContainsFunc(f, func(a axis) bool { return !a.filler })
	for k, a := range f {
		least := 1.0
		for side, c := range a.columns {
			if c == absent {
				continue
			}
			doubt := min(1, pair[side].shrunk(c, nodes).doubt)
			h.noises[k], least = h.noises[k]+doubt/2, min(least, doubt)
			if own := pair[side].columns[c]; blank || !a.filler && own.doubt < clearly {
				h.swayed, rarity = max(h.swayed, 0.3*own.sway*min(1, own.noise)), max(rarity, own.rarity)
			}
		}
		if !a.filler {
			h.noisiest, positive, negative = max(h.noisiest, least), positive || a.sign > 0, negative || a.sign < 0
		}
	}
	// Of several blocks of a few dozen nodes or fewer, chance decides which ones show.
	h.swayed = max(h.swayed, 1+15*(min(0.08, rarity/float64(nodes))-0.025))
	if len(f) == 1 { // A core's chance size moves the whole periphery, whose own column is lost in the noise.
		h.swayed = max(h.swayed, 1+3*min(rarity, 6)*min(h.noisiest, 0.15))
	}
	if f.barelyOmits(pair, nodes) {
		h.noisiest = max(h.noisiest, clearly)
	}
	h.noises, h.indefinite = slices.Repeat(h.noises, pair[0].halves()), positive && negative
	return h
}

// barelyOmits reports whether a column that is seldom noise alone has no axis.
func (f frame) barelyOmits(pair [2]*sample, nodes int) bool {
	for side, s := range pair {
		for c := range s.columns {
			if s.shrunk(c, nodes).doubt < nearly && !slices.ContainsFunc(f, func(a axis) bool { return a.columns[side] == c }) {
				return true
			}
		}
	}
	return false
}
