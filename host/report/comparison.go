package report

import (
	"fmt"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"github.com/coterie/coterie/host/result"
)

// maxCompared is the most networks that a comparison's report shows.
const maxCompared = 150

// compared is what report.json keeps of a comparison: the pairs among its first networks, and their aligned points.
type compared struct {
	Pairs  []result.Pair `json:"pairs"`
	Clouds [][][]float32 `json:"clouds"`
}

func comparedOf(c *result.Comparison) *compared {
	kept := &compared{}
	for _, pair := range c.AllPairs {
		if max(pair.First, pair.Second) < maxCompared {
			kept.Pairs = append(kept.Pairs, pair)
		}
	}
	for _, points := range c.Aligned[:min(len(c.Aligned), maxLegend)] {
		var cloud [][]float32
		for _, point := range points {
			cloud = append(cloud, []float32{drawable(point[0]), drawable(point[1])})
		}
		kept.Clouds = append(kept.Clouds, cloud)
	}
	return kept
}

// matrixOf lays one figure of each pair out as a symmetric matrix. It is nil when the pairs lack that figure.
func (c *compared) matrixOf(count int, figure func(result.Pair) *float64) [][]float64 {
	matrix := make([][]float64, count)
	for i := range matrix {
		matrix[i] = make([]float64, count)
	}
	for _, pair := range c.Pairs {
		value := figure(pair)
		if value == nil {
			return nil
		}
		matrix[pair.First][pair.Second], matrix[pair.Second][pair.First] = *value, *value
	}
	return matrix
}

func (p *page) addComparison(r *result.Result, c *compared) {
	count := min(len(r.Networks), maxCompared)
	all := pairs{
		s:        c.matrixOf(count, func(pair result.Pair) *float64 { return &pair.Statistic }),
		effects:  c.matrixOf(count, func(pair result.Pair) *float64 { return pair.Effect }),
		pValues:  c.matrixOf(count, func(pair result.Pair) *float64 { return pair.PValue }),
		adjusted: c.matrixOf(count, func(pair result.Pair) *float64 { return pair.Adjusted }),

		dendrogram: result.As[[]result.Merge](r.Fact("dendrogram")),
	}
	for _, network := range r.Networks[:count] {
		all.names = append(all.names, network.Name)
		if network.Motif != nil {
			all.groups = append(all.groups, *network.Motif)
		}
	}
	title := "How the networks differ"
	if count < len(r.Networks) {
		title = fmt.Sprintf("How the first %d networks differ", count)
	}
	if f, ok := cloudsFigure("points", "Aligned points", "A sample of each network's points, turned into the frame of the first.", all.names, c.Clouds); ok {
		p.Figures = append(p.Figures, f)
	}
	if f, ok := dimensionsFigure(r.ByDim); ok {
		p.Figures = append(p.Figures, f)
	}
	// Two networks make one number, which the answer has given.
	if count > 2 {
		p.Figures = append([]figure{all.figure("dissimilarities", title)}, p.Figures...)
	}
	p.Tables = append(p.Tables, all.table())
}

func dimensionsFigure(findings []result.DimFinding) (figure, bool) {
	var curve plotter.XYs
	for _, finding := range findings {
		if finding.PValue != nil {
			curve = append(curve, plotter.XY{X: float64(finding.Dim), Y: max(*finding.PValue, 1e-12)})
		}
	}
	if len(curve) < 2 {
		return figure{}, false
	}
	p := newChart("dimension", "p-value")
	level := plotter.XYs{{X: curve[0].X, Y: result.TestLevel}, {X: curve[len(curve)-1].X, Y: result.TestLevel}}
	p.Add(&plotter.Line{XYs: level, LineStyle: dashed(ink())}, &plotter.Line{XYs: curve, LineStyle: stroke(hue(0), 1.4)},
		&plotter.Scatter{XYs: curve, GlyphStyle: glyph(0, 2.6)})
	p.X.Tick.Marker, p.Y.Max = plot.TickerFunc(wholeTicks), 1
	logarithmic(&p.Y)
	return chart("dimensions", "How the answer moves with the dimension", fmt.Sprintf("The same test at fixed dimensions. The dashed line is the level, %g.", result.TestLevel), p), true
}
