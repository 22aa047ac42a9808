package twosample

import "slices"

// A dependence is noise whose entries move together, so that exchanging them one by one understates it.
type dependence interface {
	// share is that of noise in column c of one side.
	share(pair [2]*sample, side, c int) float64
	// variance is the nodes times that of the difference between the samples along columns of sizes a and b, or along the same one.
	variance(a, b float64, same bool) float64
}

// dependenceOf is nil if the samples' edges may be independent. Otherwise the note tells the user what was found.
func (f frame) dependenceOf(pair [2]*sample) (d dependence, note string) {
	if noises, ok := wishartsOf(pair); ok {
		return noises, "The weights look like correlations, which are not independent, so p-values come from the limit law of sample correlations."
	}
	if c, ok := f.clumpsOf(pair); ok {
		return c, "The edges may come in clumps, as those of co-occurrences and covariances do, so p-values come from a limit law that allows for it."
	}
	return nil, ""
}

// above leaves out the axes that such noise could have raised in both samples, as long as least remain.
func (f frame) above(pair [2]*sample, d dependence, least int) frame {
	for at := len(f) - 1; at > 0 && len(f) > least; at-- {
		if shares := f[at].shares(pair, d); min(shares[0], shares[1]) > clearly {
			f = slices.Delete(f, at, at+1)
		}
	}
	return f
}

func (a axis) shares(pair [2]*sample, d dependence) [2]float64 {
	shares := [2]float64{1, 1}
	for side, c := range a.columns {
		if c != absent {
			shares[side] = min(1, d.share(pair, side, c))
		}
	}
	return shares
}

// dependentLaw approximates the distance between two samples of one model. Each column has noise
// outside the frame, spread over the nodes, and each pair of columns has one term within it.
func (f frame) dependentLaw(pair [2]*sample, d dependence) law {
	nodes := float64(pair[0].rows())
	var total, squares, largest float64
	add := func(mean, freedom float64) {
		total, squares, largest = total+mean, squares+mean*mean/freedom, max(largest, mean/freedom)
	}
	sizes := make([]float64, len(f))
	for i, a := range f {
		shares := a.shares(pair, d)
		var noise float64
		for side, c := range a.columns {
			if c == absent {
				continue
			}
			if size, share := pair[side].columns[c].size, shares[side]; max(shares[0], shares[1]) < 1 {
				noise, sizes[i] = noise+size*float64(pair[side].halves())*min(1, share*(1.1+share)), sizes[i]+size/2
			} else {
				noise += size * float64(pair[side].halves())
			}
		}
		add(noise, nodes/4)
	}
	for i, a := range sizes {
		for j, b := range sizes[:i+1] {
			if a > 0 && b > 0 {
				add(d.variance(a, b, i == j)/nodes/(a+b), 1)
			}
		}
	}
	if largest == 0 {
		return law{freedom: 1}
	}
	return law{mean: total / nodes, scale: largest / nodes, freedom: squares / (largest * largest)}
}
