// Package twosample tests whether networks come from one model, by comparing
// their adjacency spectral embeddings.
//
// Unmatched is for networks whose nodes do not correspond, and Matched for
// networks on the same nodes. Both choose each pair's dimension and signature
// from the columns that stand above the noise.
package twosample

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/coterie/coterie/embeddings/align"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	// Beyond manyPairs nothing is resampled, and the alignment of fewer than fewPoints ends
	// once chance explains what is left. More points could tell that map from the best.
	manyPairs, fewPoints = 120, 200
	// Among so many, a pair whose S is at least this likely by chance is looked at no closer.
	unremarkable = 0.2
)

// Unmatched tests whether the nodes of two networks draw their latent positions
// from one distribution (Tang, Athreya, Sussman, Lyzinski and Priebe, 2017).
//
// It makes the larger network's points as noisy as the smaller's, aligns them,
// and measures their distance. A negative estimate counts as 0. The effect is
// that distance over the mean squared distance, in the kernel's space, between a
// node of one network and a node of the other: it lies from 0 to 1. The p-value
// permutes the points, leaving out the differences that a change of frame explains.
type Unmatched struct {
	Options
	Statistic Statistic
	// Align defaults to a full rotation.
	Align align.Method
	// Bandwidth is the Gaussian kernel's σ. With 0 it is 0.27 to 0.5 of the typical
	// distance between two points of one network, for each pair.
	Bandwidth float64
	// Uncorrected allows neither for unequal sizes nor for blocks lost by chance, which invalidates the test.
	Uncorrected bool
	// ExactUpTo is the most points in a pair for which S is summed over all
	// pairs of them. Beyond it, time is linear in the points. It defaults to 5,000.
	ExactUpTo int

	pairs int
}

func (t Unmatched) crowd() bool { return t.pairs > manyPairs }

// mostAligned is the widest frame that is aligned for a pair whose smaller network has so many nodes. A search
// costs about the fifth power of the width, and all of them together may take some seconds for every hundred nodes.
func (t Unmatched) mostAligned(nodes int) int {
	return max(6, min(20, int(46*math.Pow(float64(nodes)/100/float64(t.pairs), 0.2))))
}

// Compare tests every pair of samples.
func (t Unmatched) Compare(ctx context.Context, samples []Sample) (*Result, error) {
	t.pairs = len(samples) * (len(samples) - 1) / 2
	r, err := t.comparePairs(ctx, samples, 999, manyPairs, t.judge)
	if err != nil {
		return nil, err
	}
	unaligned := 0
	for at, dim := range r.Dims {
		if i, j := at/r.Count, at%r.Count; i < j && dim > t.mostAligned(min(samples[i].Points.Rows, samples[j].Points.Rows)) {
			unaligned++
		}
	}
	if unaligned > 0 {
		r.Notes = append(r.Notes, fmt.Sprintf("In %d of %d pairs there are too many dimensions to align, so only the points' lengths "+
			"are compared, which misses many differences.", unaligned, t.pairs))
	}
	return r, nil
}

func (t Unmatched) judge(ctx context.Context, pair [2]*sample, resamples int) (verdict, error) {
	f := newFrame(pair, t.Dim)
	take := func(side int) *network.Points {
		rows := pair[side].order
		if !t.Uncorrected {
			rows = rows[:f.usable(pair, side)]
		}
		return f.points(pair, side, rows, !t.Uncorrected)
	}
	x, y := take(0), take(1)
	aligned, h, nodes := f, f.haze(pair), min(pair[0].rows(), pair[1].rows())
	if len(f) > t.mostAligned(nodes) {
		aligned, h.noises, x, y = nil, nil, f.lengths(x), f.lengths(y)
		// Where a column rests on few nodes, they share its error. The factor comes from simulation.
		h.swayed *= 1 + 30*float64(len(f))/float64(nodes)
	}
	var fades []fade
	if !t.Uncorrected {
		fades = aligned.fades(pair)
	}
	guides := [2]*network.Points{x, y}
	for _, d := range fades {
		guides = d.muffled(guides)
	}
	seed, finest := pairSeed(pair), finestOf(pair)
	typical := typicalDistance(x, y, finest)
	hasty := t.crowd() && min(x.Rows, y.Rows) < fewPoints
	turn := align.Aligner{Method: t.Align, Bandwidth: typical / 2, Hasty: hasty}.Align(ctx, guides[0], guides[1], parallel.Stream(seed, "align", 0))
	y = turn.Apply(y)
	for _, d := range fades {
		if len(f) > 1 { // Without its only axis, any pair would be alike.
			d.remove([2]*network.Points{x, y}, turn)
		}
		h.noisiest = max(h.noisiest, d.share*clearly)
	}
	if fades != nil {
		typical = typicalDistance(x, y, finest)
	}
	if t.Statistic == Energy && typicalDistance(x, y, 0) < typical/2 { // It has no bandwidth to blur a lattice with.
		h.swayed *= 3
	}

	v := t.measure(ctx, alignedPair{x, y, h, wobbleOf(pair)}, cmp.Or(t.Bandwidth, bandwidthOf(typical, x.Dim)), resamples, seed)
	v.turn, v.dim = aligned.widen(turn, pair), len(f)
	return v, nil
}

// An alignedPair is points in one frame, with what the frame says of their noise.
type alignedPair struct {
	x, y *network.Points
	haze
	wobble
}

// sketched is the most points of a pair that place its landmarks.
func (t Unmatched) sketched() int {
	if t.crowd() {
		return 2000
	}
	return 20000
}

func (t Unmatched) measure(ctx context.Context, p alignedPair, bandwidth float64, resamples int, seed uint64) verdict {
	x, y := p.x, p.y
	space := grams.Get().(*gramSpace)
	defer grams.Put(space)
	k, cx, cy := t.Statistic.kernel(bandwidth, space), newCloud(x, bandwidth), newCloud(y, bandwidth)
	null := k.nullLaw(cx, cy)
	p.swayed = max(p.swayed, p.sway(k, x, bandwidth, null, seed))
	v := verdict{null: null.stretched((1 + p.noisiest) * p.swayed)}
	exact := x.Rows+y.Rows <= cmp.Or(t.ExactUpTo, 5000)
	var between float64
	if exact {
		between = k.between(cx, cy)
		v.statistic = k.within(cx) + k.within(cy) - 2*between
		v.p = v.null.tail(v.statistic)
	}
	if !t.crowd() || v.p < unremarkable {
		b := newBasis(k, x, y, bandwidth, t.sketched())
		all := b.batch(ctx, cx, cy, !exact || resamples != NoPValues)
		if !exact {
			between = k.between(cx.slice(0, 1024), cy.slice(0, 1024))
			v.statistic = all.discrepancy()
		}
		explained, excused := b.discount(all, x, p.noises)
		// No orthogonal map undoes the other changes of frame that some points allow,
		// and very many points feel the least error in the map itself.
		if v.null.mean += excused; !exact || x.Halves || p.indefinite {
			v.null.mean += explained
		}
		if resamples != NoPValues {
			ratio := float64(min(x.Rows, y.Rows)) / float64(max(x.Rows, y.Rows))
			v.p = all.pValue(ctx, (all.observed()-excused)/margin(ratio, p.noisiest)/p.swayed, resamples, seed)
		}
	}
	if v.statistic < resolution {
		v.statistic = 0
	} else {
		v.effect = v.statistic / max(2*(k.atZero-between), v.statistic)
	}
	v.statistic *= k.unit
	v.null.mean, v.null.scale = (v.null.mean+10*resolution)*k.unit, v.null.scale*k.unit
	return v
}
