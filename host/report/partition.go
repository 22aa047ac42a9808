package report

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/coterie/coterie/host/result"
)

// maxLegend is the most groups that a legend names.
const maxLegend = 12

// matrixFigure boxes each community in its own hue or, in a tree, in its motif's.
func matrixFigure(d *density, tree *result.Tree) figure {
	n := float64(d.Nodes)
	p := newPlot("nodes, by community", "")
	p.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(wholeTicks), plot.TickerFunc(wholeTicks)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max, p.X.Padding, p.Y.Padding = 0, n, 0, n, 1, 1
	p.Add(painter(func(c draw.Canvas, x, y func(float64) vg.Length) {
		c.DrawImage(c.Rectangle, raster(d.Shades, d.Bins))
		start := 0.0
		for group, end := range d.Ends {
			if tree != nil && group < len(tree.Root.Children) {
				group = tree.Root.Children[group].Motif
			}
			c.StrokeLines(stroke(hue(group), 1.2), rectangle(x(start), y(start), x(float64(end)), y(float64(end))))
			start = float64(end)
		}
	}))
	caption := "Darker cells hold more weight. Each box is a community, from the largest."
	if d.Sampled {
		caption += " Drawn from a sample of the edges."
	}
	f := chart("matrix", "The matrix, ordered by community", caption, p)
	f.height = figureWidth
	return f
}

// addPoints draws points in the colours of their groups, and names the first groups in the legend.
func addPoints(p *plot.Plot, xys plotter.XYs, groups []int32, name func(group int) string) {
	radius := vg.Length(max(1.3, 3-float64(len(xys))/400))
	p.Add(&plotter.Scatter{XYs: xys, GlyphStyle: glyph(0, radius), GlyphStyleFunc: func(i int) draw.GlyphStyle {
		style := glyph(int(groups[i]), radius)
		style.Color = translucent(hue(int(groups[i])), 180)
		return style
	}})
	count := 0
	for _, group := range groups {
		count = max(count, int(group)+1)
	}
	for group := 0; count > 1 && count <= maxLegend && group < count; group++ {
		p.Legend.Add(short(name(group), 18), &plotter.Scatter{GlyphStyle: glyph(group, 3)})
	}
}

func scatterFigure(s *scatter, nodes int) figure {
	p, caption := newPlot("first principal axis", "second principal axis"), fmt.Sprintf("The points have %d dimensions, and are seen in the plane of most variance.", s.Dim)
	switch s.Dim {
	case 1:
		p, caption = newPlot("node", "coordinate"), "The points have one dimension."
	case 2:
		p, caption = newPlot("first coordinate", "second coordinate"), "The points have two dimensions."
	}
	if len(s.X) < nodes {
		caption += fmt.Sprintf(" %s of %s are drawn.", result.Grouped(len(s.X)), result.Grouped(nodes))
	}
	xys := make(plotter.XYs, len(s.X))
	for i := range xys {
		xys[i] = plotter.XY{X: float64(s.X[i]), Y: float64(s.Y[i])}
	}
	addPoints(p, xys, s.Groups, strconv.Itoa)
	f := chart("points", "The points", caption, p)
	f.height = figureWidth
	return f
}

func sizesFigure(partition *result.Partition) figure {
	const maxBars = 100
	sizes := partition.Sizes[:min(len(partition.Sizes), maxBars)]
	p := newChart("community", "nodes")
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(wholeTicks), plot.TickerFunc(wholeTicks)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max, p.Y.Padding = -0.6, float64(len(sizes))-0.4, 0, float64(sizes[0]), 0
	p.Add(painter(func(c draw.Canvas, x, y func(float64) vg.Length) {
		for group, size := range sizes {
			c.FillPolygon(hue(group), rectangle(x(float64(group)-0.4), y(0), x(float64(group)+0.4), y(float64(size))))
		}
	}))
	caption := "Communities are numbered from the largest."
	if len(sizes) < partition.Communities {
		caption = fmt.Sprintf("The largest %d of %s.", len(sizes), result.Count(partition.Communities, "community"))
	}
	return chart("sizes", "Community sizes", caption, p)
}

// spectrumFigure marks the first kept eigenvalues, which the mark names.
func spectrumFigure(values []float64, kept int, mark string) figure {
	values = values[:min(len(values), max(30, 2*kept))]
	p := newChart("rank", "eigenvalue")
	p.X.Tick.Marker = plot.TickerFunc(wholeTicks)
	xys := make(plotter.XYs, len(values))
	for i, value := range values {
		xys[i] = plotter.XY{X: float64(i + 1), Y: value}
	}
	p.Add(&plotter.Scatter{XYs: xys, GlyphStyle: glyph(0, 2.5), GlyphStyleFunc: func(i int) draw.GlyphStyle {
		if i < kept {
			return glyph(0, 2.5)
		}
		return glyph(-1, 2)
	}})
	p.X.Min, p.X.Max = 0.5, float64(max(len(values), kept))+1
	p.Add(painter(func(c draw.Canvas, x, _ func(float64) vg.Length) {
		at := x(float64(kept) + 0.5)
		c.StrokeLine2(dashed(ink()), at, c.Min.Y, at, c.Max.Y)
		style := lettering(9)
		style.YAlign = draw.YTop
		if at += 5; at > c.Center().X {
			style.XAlign, at = draw.XRight, at-10
		}
		c.FillText(style, vg.Point{X: at, Y: c.Max.Y}, mark)
	}))
	return chart("spectrum", "The spectrum", "The leading eigenvalues. A gap at the dashed line supports the choice.", p)
}

// convergenceFigure shows how far the objective lay below the final bound, and the bound above the final objective.
func convergenceFigure(step result.Step, x *result.Relaxation) (figure, bool) {
	top := x.Objective
	if x.Bound != nil {
		top = *x.Bound
	}
	const floor = 1e-12
	scale := max(math.Abs(top), math.Abs(x.Objective), math.SmallestNonzeroFloat64)
	var objectives, bounds plotter.XYs
	add := func(curve *plotter.XYs, seconds, distance float64) {
		*curve = append(*curve, plotter.XY{X: 1000 * seconds, Y: min(1/floor, max(floor, distance/scale))})
	}
	for _, iterate := range step.Trace {
		add(&objectives, iterate.Seconds, top-iterate.Objective)
		if iterate.Bound != nil {
			add(&bounds, iterate.Seconds, *iterate.Bound-x.Objective)
		}
	}
	if len(objectives) < 2 {
		return figure{}, false
	}
	p := newChart("milliseconds", "relative distance")
	for i, curve := range []plotter.XYs{objectives, bounds} {
		if len(curve) > 0 {
			line, marks := &plotter.Line{XYs: curve, LineStyle: stroke(hue(i), 1.4)}, &plotter.Scatter{XYs: curve, GlyphStyle: glyph(i, 1.6)}
			p.Add(line, marks)
			p.Legend.Add([]string{"objective", "bound"}[i], line, marks)
		}
	}
	p.X.Min = 0
	logarithmic(&p.Y)
	return chart("convergence", "Objective and bound converging",
		"How far the objective lay below the final bound, and each proved bound above the final objective. They meet at the gap.", p), true
}

func confusionTable(c *confusion, communities int) table {
	t := table{Title: "Against the truth", Caption: "Rows are communities and columns true classes. Each cell counts nodes.", Head: append([]string{"community"}, c.Classes...)}
	if len(c.Counts) < communities || len(c.Classes) == maxTable {
		t.Caption += fmt.Sprintf(" At most the largest %d of each are shown.", maxTable)
	}
	for community, counts := range c.Counts {
		total := 0
		for _, count := range counts {
			total += count
		}
		row := []cell{{Text: strconv.Itoa(community), Swatch: css(hue(community))}}
		for _, count := range counts {
			share := float64(count) / float64(max(total, 1))
			row = append(row, cell{Text: result.Grouped(count), Number: true, Fill: css(shade(share)), Ink: css(inkOn(share))})
			if count == 0 {
				row[len(row)-1] = cell{Text: "·", Number: true}
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
