package compare

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/host/result"
)

// groupResamples is the number of times that networks are dealt to groups at random.
const groupResamples = 9999

// separation is Anderson's (2001) permutational analysis of variance, with S as
// squared distances. It assumes only that the networks of a true null are
// exchangeable, so it allows for variation between the networks of one group.
func separation(ctx context.Context, s []float64, groups network.Labels, seed uint64) (result.Finding, error) {
	sizes := groups.Sizes()
	count, total := len(groups), scatter(s, make(network.Labels, len(groups)), []int{len(groups)})
	within := scatter(s, groups, sizes)
	const grain = 256
	asTight := parallel.Sum(groupResamples, grain, func(lo, hi int) (asTight float64) {
		rng, dealt := parallel.Stream(seed, "groups", lo/grain), slices.Clone(groups)
		for ; lo < hi && ctx.Err() == nil; lo++ {
			rng.Shuffle(count, func(i, j int) { dealt[i], dealt[j] = dealt[j], dealt[i] })
			if scatter(s, dealt, sizes) <= within+1e-12*math.Abs(total) {
				asTight++
			}
		}
		return asTight
	})
	p := (1 + asTight) / (1 + groupResamples)
	var share float64
	if total > 0 {
		share = max(0, 1-within/total)
	}
	// Chance alone explains (groups - 1) / (count - 1) of the total.
	effect := max(0, 1-(1-share)*float64(count-1)/float64(count-len(sizes)))
	return result.Finding{Statistic: &share, PValue: &p, Effect: &effect}, ctx.Err()
}

// scatter is the sum of squares within groups.
func scatter(s []float64, groups network.Labels, sizes []int) (sum float64) {
	for i, group := range groups {
		var row float64
		for j, other := range groups[:i] {
			if other == group {
				row += s[i*len(groups)+j]
			}
		}
		sum += row / float64(sizes[group])
	}
	return sum
}

// leastPValue is the chance that a random deal gives the very groups, which no p-value can go below.
func leastPValue(groups network.Labels) float64 {
	chance, left, alike := 1.0, len(groups), map[int]int{}
	for _, size := range groups.Sizes() {
		alike[size]++
		chance *= float64(alike[size]) / combin.GeneralizedBinomial(float64(left), float64(size))
		left -= size
	}
	return chance
}
