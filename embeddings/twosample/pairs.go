package twosample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/coterie/coterie/embeddings/align"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

const (
	// Level is the chance, over all pairs together, that S exceeds its critical
	// value for networks of one model.
	Level = 0.01
	// NoPValues, as a number of resamples, leaves p-values out.
	NoPValues = -1
)

// Options are what every test can be told.
type Options struct {
	// Dim is the least number of columns to compare, in each half. With 0 each
	// pair takes just those that stand above the noise.
	Dim int
	// Resamples is the number for each pair, 0 to choose it, or NoPValues. One
	// too small to reject at 0.05 after adjustment is raised. With many pairs,
	// whose resamples would grow as their square, p-values come from the
	// statistic's limit law unless Resamples itself is large enough.
	Resamples int
	Seed      uint64
	// Progress, if set, hears of each finished pair, from any thread.
	Progress func(done, total int)
}

// A Result compares samples pair by pair. Its adjusted p-values are Holm's.
type Result struct {
	network.Dissimilarities
	// Dims is the number of columns that each pair was compared in, in each half.
	Dims []int
	// Resamples is the number used for each pair, or 0 for none.
	Resamples int
	// Notes tell the user what limits the result.
	Notes []string
}

// A verdict is the comparison of one pair.
type verdict struct {
	statistic, effect, p float64
	// null is the statistic's law when the networks share a model.
	null law
	// turn takes the second sample's points into the frame of the first.
	turn align.Map
	dim  int
	// dependent, if the edges are not independent, says so. The p-value is then that of null.
	dependent string
}

// A judge compares one pair. It resamples so many times, or gives the p-value of
// a limit law for 0, or none for NoPValues.
type judge func(ctx context.Context, pair [2]*sample, resamples int) (verdict, error)

func check(samples []Sample) error {
	if len(samples) < 2 {
		return network.Refuse("a comparison needs at least two networks, not %d", len(samples))
	}
	first := samples[0].Points
	for i, s := range samples {
		switch p := s.Points; {
		case p.Rows == 0 || p.Rows != s.Network.Nodes:
			return network.Refuse("network %d has %d nodes and %d points; each needs at least one node, and a point for each", i+1, s.Network.Nodes, p.Rows)
		case p.Halves != first.Halves:
			return network.Refuse("only one of networks 1 and %d is directed; read both as directed, or both as undirected", i+1)
		case p.Dim != first.Dim:
			return network.Refuse("networks 1 and %d have points of dimension %d and %d; embed them in one dimension", i+1, first.Dim, p.Dim)
		}
	}
	return nil
}

// plan settles the number of resamples. Left to itself it takes at least usual,
// and turns to the limit law beyond mostPairs.
func (o Options) plan(pairs, usual, mostPairs int) (resamples int, note string) {
	// The least adjusted p-value is pairs / (1 + resamples).
	needed := 20 * pairs
	switch {
	case o.Resamples == NoPValues || o.Resamples >= needed:
		return o.Resamples, ""
	case pairs > mostPairs:
		return 0, fmt.Sprintf("P-values come from the statistic's limit law, since resampling would be slow; ask for at least %d resamples to have it all the same.", needed)
	case o.Resamples > 0:
		return needed, fmt.Sprintf("Resamples were raised from %d to %d: fewer could never reject at 0.05.", o.Resamples, needed)
	}
	return max(usual, 2*needed-1), ""
}

// comparePairs judges every pair of samples.
func (o Options) comparePairs(ctx context.Context, given []Sample, usual, mostPairs int, compare judge) (*Result, error) {
	if err := check(given); err != nil {
		return nil, err
	}
	samples := make([]*sample, len(given))
	parallel.Each(len(given), func(_, i int) {
		if ctx.Err() == nil {
			samples[i] = newSample(given[i], o.Seed)
		}
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pairs := pairsOf(samples)
	resamples, note := o.plan(len(pairs), usual, mostPairs)
	r := newResult(samples, resamples)
	if note != "" {
		r.Notes = append(r.Notes, note)
	}
	var done atomic.Int64
	dependent := make([]string, len(pairs))
	failures := make([]error, parallel.Workers(len(pairs)))
	parallel.Each(len(pairs), func(worker, at int) {
		if ctx.Err() != nil || failures[worker] != nil {
			return
		}
		i, j := pairs[at][0], pairs[at][1]
		var v verdict
		if v, failures[worker] = compare(ctx, [2]*sample{samples[i], samples[j]}, resamples); failures[worker] == nil {
			r.set(i, j, v, Level/float64(len(pairs)))
		}
		dependent[at] = v.dependent
		if o.Progress != nil {
			o.Progress(int(done.Add(1)), len(pairs))
		}
	})
	if err := cmp.Or(ctx.Err(), errors.Join(failures...)); err != nil {
		return nil, err
	}
	if resamples != NoPValues {
		slices.Sort(dependent)
		if dependent = slices.Compact(dependent); dependent[0] == "" {
			dependent = dependent[1:]
		} else {
			r.Resamples, r.Notes = 0, slices.DeleteFunc(r.Notes, func(other string) bool { return other == note })
		}
		r.Notes = append(r.Notes, dependent...)
	}
	r.adjust(pairs)
	return r, nil
}

// pairsOf lists each pair once, turned the way that the samples themselves decide.
func pairsOf(samples []*sample) (pairs [][2]int) {
	for i := range samples {
		for j := range i {
			if samples[i].seed < samples[j].seed {
				pairs = append(pairs, [2]int{i, j})
			} else {
				pairs = append(pairs, [2]int{j, i})
			}
		}
	}
	return pairs
}

func newResult(samples []*sample, resamples int) *Result {
	count, dim := len(samples), samples[0].Points.Dim
	square := func() []float64 { return make([]float64, count*count) }
	r := &Result{Dims: make([]int, count*count), Resamples: max(resamples, 0)}
	r.Dissimilarities = network.Dissimilarities{
		Count: count, S: square(), Critical: square(), Effects: square(), Maps: make([]float64, count*count*dim*dim),
	}
	if resamples != NoPValues {
		r.PValues, r.Adjusted = square(), slices.Repeat([]float64{1}, count*count)
	}
	for i := range samples {
		r.set(i, i, verdict{p: 1, null: law{mean: 1, freedom: 1}, turn: align.Identity(dim)}, Level)
	}
	if slices.ContainsFunc(samples, func(s *sample) bool { return s.matrices == nil }) {
		r.Notes = append(r.Notes, "The points are no adjacency spectral embedding, so their noise is unknown: "+
			"every column is compared, unequal sizes are not corrected for, and the level is not assured.")
	}
	return r
}

func (r *Result) set(i, j int, v verdict, level float64) {
	critical := v.null.above(level)
	for _, at := range []int{i*r.Count + j, j*r.Count + i} {
		r.S[at], r.Critical[at], r.Effects[at], r.Dims[at] = v.statistic, critical, v.effect, v.dim
		if r.PValues != nil {
			r.PValues[at] = v.p
		}
	}
	copy(r.Maps[(i*r.Count+j)*len(v.turn):], v.turn)
	copy(r.Maps[(j*r.Count+i)*len(v.turn):], v.turn.Inverse())
}

// adjust applies Holm's step-down rule, which holds under any dependence between pairs.
func (r *Result) adjust(pairs [][2]int) {
	if r.PValues == nil {
		return
	}
	p := func(pair [2]int) float64 { return r.PValues[pair[0]*r.Count+pair[1]] }
	slices.SortFunc(pairs, func(a, b [2]int) int { return cmp.Compare(p(a), p(b)) })
	var adjusted float64
	for rank, pair := range pairs {
		adjusted = min(1, max(adjusted, float64(len(pairs)-rank)*p(pair)))
		r.Adjusted[pair[0]*r.Count+pair[1]], r.Adjusted[pair[1]*r.Count+pair[0]] = adjusted, adjusted
	}
}
