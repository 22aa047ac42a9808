package report

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/coterie/coterie/host/study"
)

func studyFigures(s *study.Summary, axes []axis, measure string) (figures []figure) {
	if len(axes) >= 2 && len(s.Varied) >= 2 {
		method := axis{name: "method", levelOf: func(r study.Row) string { return r.Method }}
		for _, part := range panelsOf(s.Rows, append(slices.Clone(axes[2:]), method)) {
			figures = append(figures, gridFigure(part, axes[0], axes[1], measure))
		}
	}
	for i, along := range axes {
		// Names are no scale to draw curves along, where the study has a better one.
		if i > 0 && along.numbers == nil && i >= len(s.Varied) {
			continue
		}
		for _, part := range panelsOf(s.Rows, slices.Delete(slices.Clone(axes), i, i+1)) {
			figures = append(figures, curvesFigure(part, s.Methods, along, measure))
		}
	}
	if len(axes) == 0 {
		methods := axis{name: "method", levels: s.Methods, levelOf: func(r study.Row) string { return r.Method }}
		figures = append(figures, curvesFigure(panel{rows: s.Rows}, s.Methods, methods, measure))
	}
	if f, ok := tradeOffFigure(s, measure); ok {
		figures = append(figures, f)
	}
	return figures
}

// measureName is a column of trials.csv in words.
func measureName(measure string) string {
	switch measure {
	case "ari", "ami", "nmi":
		return strings.ToUpper(measure)
	case "exact":
		return "exact recovery rate"
	case "rejected":
		return "rejection rate"
	}
	return strings.ReplaceAll(measure, "_", " ")
}

// curvesFigure draws each method's mean along an axis: as a curve in its band
// over numbers, and as points with bars over names.
func curvesFigure(part panel, methods []string, along axis, measure string) figure {
	p := newChart(along.name, measureName(measure))
	for m, method := range methods {
		var means, lows, highs plotter.XYs
		for _, row := range part.rows {
			estimate, ok := row.Measures[measure]
			if !ok || row.Method != method {
				continue
			}
			if estimate.Rate { // Panels of rates share one scale.
				p.Y.Min, p.Y.Max = 0, 1
			}
			x := float64(along.index(row))
			if along.numbers != nil {
				x = along.numbers[along.index(row)]
			} else if along.name != "method" {
				x += 0.7 * ((float64(m)+0.5)/float64(len(methods)) - 0.5)
			}
			interval := append(slices.Clip(estimate.Interval), estimate.Mean, estimate.Mean)
			means, lows, highs = append(means, plotter.XY{X: x, Y: estimate.Mean}), append(lows, plotter.XY{X: x, Y: interval[0]}), append(highs, plotter.XY{X: x, Y: interval[1]})
		}
		if len(means) > 0 {
			addEstimates(p, m, means, lows, highs, along.numbers != nil)
		}
		if along.name != "method" {
			p.Legend.Add(short(method, 20), &plotter.Scatter{GlyphStyle: methodGlyph(m)})
		}
	}
	if along.numbers == nil {
		p.X.Min, p.X.Max = -0.5, float64(len(along.levels))-0.5
		nameColumns(p, along.levels)
	} else if !slices.ContainsFunc(along.numbers, func(x float64) bool { return x != math.Trunc(x) }) {
		p.X.Tick.Marker = plot.TickerFunc(wholeTicks)
	}
	name := measureName(measure)
	return chart("curves", strings.ToUpper(name[:1])+name[1:]+" by "+along.name+part.where, "Means over the trials that gave an answer, with 95% confidence intervals.", p)
}

// methodGlyph gives each method a shape as well as a hue, since curves often lie on one another.
func methodGlyph(method int) draw.GlyphStyle {
	style := glyph(method%4*len(hues), 2.6)
	style.Color = hue(method)
	return style
}

func addEstimates(p *plot.Plot, method int, means, lows, highs plotter.XYs, joined bool) {
	if joined {
		for _, curve := range []plotter.XYs{means, lows, highs} {
			slices.SortFunc(curve, func(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) })
		}
		slices.Reverse(highs)
		p.Add(&plotter.Polygon{XYs: []plotter.XYs{slices.Concat(lows, highs)}, Color: translucent(hue(method), 45)},
			&plotter.Line{XYs: means, LineStyle: stroke(hue(method), 1.4)})
	} else {
		for i := range means {
			p.Add(&plotter.Line{XYs: plotter.XYs{lows[i], highs[i]}, LineStyle: stroke(hue(method), 1.2)})
		}
	}
	p.Add(&plotter.Scatter{XYs: means, GlyphStyle: methodGlyph(method)})
}

func gridFigure(part panel, across, up axis, measure string) figure {
	h := heatMap{columns: across.levels, rows: slices.Clone(up.levels)}
	slices.Reverse(h.rows)
	gridOf := func(measure string) []float64 {
		values := slices.Repeat([]float64{math.NaN()}, len(h.rows)*len(h.columns))
		for _, row := range part.rows {
			if estimate, ok := row.Measures[measure]; ok {
				values[(len(h.rows)-1-up.index(row))*len(h.columns)+across.index(row)] = estimate.Mean
			}
		}
		return values
	}
	h.values = gridOf(measure)
	p, caption := h.plot(across.name, up.name), "The mean over the trials of each cell."
	if contour(p, gridOf("information"), len(h.columns), 1) {
		caption += " The orange line is I = 1, the threshold of exact recovery as the network grows."
	}
	name := measureName(measure)
	return h.figure("grid", strings.ToUpper(name[:1])+name[1:]+part.where, caption, name, p, 0)
}

func tradeOffFigure(s *study.Summary, measure string) (figure, bool) {
	p, drawn := newChart("seconds a trial", measureName(measure)), false
	for m, method := range s.Methods {
		var xys plotter.XYs
		for _, at := range spread(len(s.Rows)/len(s.Methods), maxPoints/len(s.Methods)+1) {
			row := s.Rows[at*len(s.Methods)+m]
			if estimate, ok := row.Measures[measure]; ok && row.Measures["seconds"].Mean > 0 {
				xys = append(xys, plotter.XY{X: row.Measures["seconds"].Mean, Y: estimate.Mean})
			}
		}
		if len(xys) > 0 {
			marks := &plotter.Scatter{XYs: xys, GlyphStyle: methodGlyph(m)}
			marks.Radius, drawn = vg.Length(3), true
			p.Add(marks)
			p.Legend.Add(short(method, 20), marks)
		}
	}
	if !drawn || measure == "seconds" {
		return figure{}, false
	}
	logarithmic(&p.X)
	return chart("time", "Time against accuracy", "A mark is one method at one point of the study.", p), true
}
