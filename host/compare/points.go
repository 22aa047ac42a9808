package compare

import (
	"context"
	"slices"

	"github.com/coterie/coterie/framework"
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/manifest"
	"github.com/coterie/coterie/solvers/linalg"
)

const (
	// spareDims beyond the chosen dimension show what lies past it, and keep a tie
	// at the edge of the noise whole.
	spareDims = 2
	// Columns in the noise converge slowly, so networks with more nodes get no spare ones.
	spareUpTo = 20000
	// More pairs than sweepUpTo are tested at one dimension only, unless the manifest asks.
	sweepUpTo = 45
	// drawnPoints is how many points of a network a report shows.
	drawnPoints = 300
)

// embed gives the networks' points, wide enough for every test, and the dimensions at which to repeat it.
func (c *comparison) embed(ctx context.Context) (samples []framework.Sample, sweep []int, err error) {
	fewest, most := c.networks[0].Nodes, 0
	for _, n := range c.networks {
		fewest, most = min(fewest, n.Nodes), max(most, n.Nodes)
	}
	dim, open := c.Dim, c.Embed.With["dim"] == framework.AutoWord
	if needed := slices.Max(append([]int{dim}, c.Sweep...)); needed > fewest {
		return nil, nil, network.Refuse("dimension %d is more than the %d nodes of the smallest network; choose a lower one", needed, fewest)
	}
	step := c.Embed
	if dim == 0 || !open {
		if samples, err = c.embedWith(ctx, step); err != nil {
			return nil, nil, err
		}
		if dim == 0 {
			dim = samples[0].Points.Width()
		}
	}
	wide := slices.Max(append([]int{dim}, c.Sweep...))
	if open && most <= spareUpTo {
		wide = max(wide, min(dim+spareDims, fewest))
	}
	if open && (samples == nil || wide > dim) {
		if samples, err = c.embedWith(ctx, step.Set("dim", wide)); err != nil {
			return nil, nil, err
		}
	}
	if have := samples[0].Points.Width(); have < wide {
		return nil, nil, network.Refuse("%s gave %d dimensions, but the comparison needs %d; leave its dim at auto", step.Use, have, wide)
	}
	// Only eigenvectors come in an order that makes the leading ones an embedding of their own.
	if c.Sweep != nil || samples[0].Points.Values == nil || len(samples)*(len(samples)-1)/2 > sweepUpTo {
		return samples, c.Sweep, nil
	}
	sweep = slices.DeleteFunc([]int{1, 2, 3, 4, dim - 1, dim, dim + 1, dim + 2}, func(d int) bool { return d < 1 || d > wide })
	slices.Sort(sweep)
	return samples, slices.Compact(sweep), nil
}

func (c *comparison) embedWith(ctx context.Context, step manifest.Step) ([]framework.Sample, error) {
	samples, records, err := c.method.EmbedAll(ctx, step, c.networks, c.seed)
	c.record(records[:min(detailed, len(records))]...)
	return samples, err
}

// leading is the first dim columns of the points, or of each half.
func leading(p *network.Points, dim int) *network.Points {
	have := p.Width()
	if dim == have {
		return p
	}
	keep := func(values []float64) (kept []float64) {
		for half := range slices.Chunk(values, have) {
			kept = append(kept, half[:dim]...)
		}
		return kept
	}
	return &network.Points{Rows: p.Rows, Dim: p.Dim / have * dim, Coords: keep(p.Coords), Values: keep(p.Values), Halves: p.Halves}
}

// aligned is evenly spaced points of each sample, compared in dim dimensions, on
// the two leading axes of the first.
func aligned(samples []framework.Sample, d *network.Dissimilarities, dim int) [][][2]float64 {
	if d.Maps == nil {
		return nil
	}
	clouds := make([][][2]float64, len(samples))
	for i, sample := range samples {
		p := leading(sample.Points, dim)
		turn := linalg.DenseOf(p.Dim, p.Dim, d.Maps[i*p.Dim*p.Dim:][:p.Dim*p.Dim])
		clouds[i] = make([][2]float64, min(p.Rows, drawnPoints))
		for axis := range min(2, p.Dim) {
			direction := turn.Column(axis)
			for at := range clouds[i] {
				clouds[i][at][axis] = linalg.Dot(p.Row(at*p.Rows/len(clouds[i])), direction)
			}
		}
	}
	return clouds
}
