package pipeline

import (
	"context"
	"fmt"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/host/result"
)

// EmbedAll embeds several networks at one dimension, for a dissimilarity. When
// the step leaves "dim" at auto, that is the largest that any network chooses.
// It gives one record for each network.
func (r *Runner) EmbedAll(ctx context.Context, step manifest.Step, networks []*network.Network, seed uint64) ([]framework.Sample, []result.Step, error) {
	samples, records := make([]framework.Sample, len(networks)), make([]result.Step, len(networks))
	// embed takes the networks at these places, each with its own step.
	embed := func(places []int, stepFor func(i int) manifest.Step) error {
		sizes := make([]int, len(places))
		for at, i := range places {
			sizes[at] = networks[i].Incidences()
		}
		return r.Spread(ctx, sizes, func(ctx context.Context, r *Runner, at int) error {
			i := places[at]
			response, record, err := r.Call(ctx, stepFor(i), &framework.Request{Seed: parallel.Derive(seed, "embed", i), Network: networks[i]})
			if err == nil {
				samples[i], records[i] = framework.Sample{Network: networks[i], Points: response.Points}, record
			}
			return err
		})
	}
	places := make([]int, len(networks))
	for i := range places {
		places[i] = i
	}
	if err := embed(places, func(int) manifest.Step { return step }); err != nil {
		return nil, nil, err
	}
	dim := 0
	for _, sample := range samples {
		if sample.Points.Halves != samples[0].Points.Halves {
			return nil, nil, network.Refuse("some of the networks are directed and some are not; read them all with --directed or --undirected")
		}
		dim = max(dim, sample.Points.Width())
	}
	narrower := slices.DeleteFunc(places, func(i int) bool { return samples[i].Points.Width() == dim || step.With["dim"] != framework.AutoWord })
	if err := embed(narrower, func(i int) manifest.Step { return step.Set("dim", min(dim, networks[i].Nodes)) }); err != nil {
		return nil, nil, fmt.Errorf("at the common dimension %d: %w", dim, err)
	}
	for i := range samples {
		samples[i].Points = padded(samples[i].Points, dim)
	}
	return samples, records, nil
}

// padded adds zero columns to a network too small for the common dimension.
func padded(p *network.Points, dim int) *network.Points {
	have := p.Width()
	if have >= dim {
		return p
	}
	halves := p.Dim / have
	widen := func(dst, src []float64) {
		for half := range halves {
			copy(dst[half*dim:], src[half*have:(half+1)*have])
		}
	}
	out := network.NewPoints(p.Rows, dim*halves)
	out.Halves = p.Halves
	for i := range p.Rows {
		widen(out.Row(i), p.Row(i))
	}
	if p.Values != nil {
		out.Values = make([]float64, out.Dim)
		widen(out.Values, p.Values)
	}
	return out
}
