// Package hypergraphsbm is the generator hypergraph-sbm.
package hypergraphsbm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/plugins/internal/sampling"
	"github.com/coterie/coterie/solvers/sbm"
)

const maxLayers = 100_000

type params struct {
	N      int       `default:"50" min:"2" max:"2147483647" help:"nodes, in two equal communities"`
	D      int       `default:"4" min:"2" max:"1000" help:"nodes in a hyperedge"`
	Alpha  []float64 `default:"[18.8, 7.3, 7.3]" help:"alpha[r] is the rate of a hyperedge with r nodes in its minority"`
	Layers layers    `default:"1" help:"a count of equal layers, or a list of {d, alpha}"`
	Sample bool      `default:"true" help:"false gives the model's facts and no network"`
}

// layers is so many copies of a list.
type layers struct {
	list   []sbm.Rates
	copies int
}

func (l *layers) UnmarshalJSON(text []byte) error {
	if *l = (layers{[]sbm.Rates{{}}, 1}); !bytes.HasPrefix(text, []byte("[")) {
		return json.Unmarshal(text, &l.copies)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode(&l.list)
}

// Component declares the generator.
func Component() framework.Component {
	return framework.NewGenerator("hypergraph-sbm", "Multilayer hypergraph stochastic block model with two equal communities.", generate)
}

func generate(ctx context.Context, in framework.GeneratorInput, p params) (framework.Model, error) {
	list, copies := p.Layers.list, p.Layers.copies
	if copies < 1 || copies > maxLayers {
		return framework.Model{}, framework.Refuse("layers is %d, but must be from 1 to %d, or a list of {d, alpha}", copies, maxLayers)
	}
	for i := range list {
		if list[i].D = cmp.Or(list[i].D, p.D); list[i].Alpha == nil {
			list[i].Alpha = p.Alpha
		}
	}
	threshold, err := sbm.ThresholdOf(list, copies)
	if err != nil {
		return framework.Model{}, err
	}
	in.Record("xi", threshold.Xi)
	in.Record("information", threshold.Information)
	in.Record("information_full", threshold.Full)
	in.Record("exact_recovery", threshold.Information > 1)
	if threshold.LayersNeeded > 0 {
		in.Record("layers_needed", threshold.LayersNeeded)
	}
	if !p.Sample {
		return framework.Model{Network: &framework.Network{}}, nil
	}
	n, truth, err := sampling.Sampler(in).Hypergraph(ctx, p.N, slices.Repeat(list, copies))
	return framework.Model{Network: n, Truth: []framework.Labelling{{Name: "community", Labels: truth}}}, err
}
