package pipeline

import (
	"context"
	"fmt"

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
	embed := func(i int, step manifest.Step) error {
		response, record, err := r.Call(ctx, step, &framework.Request{Seed: parallel.Derive(seed, "embed", i), Network: networks[i]})
		if err == nil {
			samples[i], records[i] = framework.Sample{Network: networks[i], Points: response.Points}, record
		}
		return err
	}
	dim := 0
	for i := range networks {
		if err := embed(i, step); err != nil {
			return nil, nil, err
		}
		if samples[i].Points.Halves != samples[0].Points.Halves {
			return nil, nil, network.Refuse("some of the networks are directed and some are not; read them all with --directed or --undirected")
		}
		dim = max(dim, samples[i].Points.Width())
	}
	for i := range samples {
		if samples[i].Points.Width() < dim && step.With["dim"] == framework.AutoWord {
			if err := embed(i, step.Set("dim", min(dim, networks[i].Nodes))); err != nil {
				return nil, nil, fmt.Errorf("at the common dimension %d: %w", dim, err)
			}
		}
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
