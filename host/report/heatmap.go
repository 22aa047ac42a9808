package report

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// maxAnnotated is the most rows or columns whose cells have room for a number.
const maxAnnotated = 10

// A heatMap is a grid of values, row after row from the top. NaN is a cell without a value.
type heatMap struct {
	columns, rows []string
	values        []float64
	// text is what to write in a cell. Nil writes its value.
	text func(cell int) string
}

// limits is the range of the colour scale. It starts at 0 for values that are not negative.
func (h heatMap) limits() (low, high float64) {
	for _, value := range h.values {
		if !math.IsNaN(value) {
			low, high = min(low, value), max(high, value)
		}
	}
	if high == low {
		high = low + 1
	}
	return low, high
}

func (h heatMap) plot(xLabel, yLabel string) *plot.Plot {
	columns, rows := len(h.columns), len(h.rows)
	low, high := h.limits()
	p := newPlot(xLabel, yLabel)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = -0.5, float64(columns)-0.5, -0.5, float64(rows)-0.5
	p.Y.Scale, p.X.Padding, p.Y.Padding = plot.InvertedScale{Normalizer: plot.LinearScale{}}, 0, 0
	p.Y.Tick.Marker = namedTicks(h.rows)
	nameColumns(p, h.columns)
	shades := make([]byte, len(h.values))
	for i, value := range h.values {
		if !math.IsNaN(value) {
			shades[i] = byte(8 + 247*(value-low)/(high-low))
		}
	}
	p.Add(painter(func(c draw.Canvas, x, y func(float64) vg.Length) {
		if max(rows, columns) > maxAnnotated {
			c.DrawImage(c.Rectangle, raster(shades, columns))
			return
		}
		style := lettering(vg.Length(min(10, 56/float64(max(rows, columns))+1)))
		style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
		for i, value := range h.values {
			column, row, share := float64(i%columns), float64(i/columns), float64(shades[i])/255
			c.FillPolygon(shade(share), rectangle(x(column-0.49), y(row-0.49), x(column+0.49), y(row+0.49)))
			text := strconv.FormatFloat(value, 'g', 2, 64)
			if h.text != nil {
				text = h.text(i)
			} else if math.IsNaN(value) {
				text = "none"
			}
			style.Color = inkOn(share)
			c.FillText(style, vg.Point{X: x(column), Y: y(row)}, text)
		}
	}))
	return p
}

// nameColumns names the places along the x axis, upright where they would not fit side by side.
func nameColumns(p *plot.Plot, names []string) {
	p.X.Tick.Marker = namedTicks(names)
	ticks := p.X.Tick.Marker.Ticks(0, 0)
	if slices.ContainsFunc(ticks, func(t plot.Tick) bool {
		return (p.X.Tick.Label.Width(t.Label)+3)*vg.Length(len(ticks)) > 0.75*figureWidth
	}) {
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	}
}

// figure draws the map's plot with its colour scale at the right, and room above it for what the caller adds.
func (h heatMap) figure(name, title, caption, measure string, p *plot.Plot, above vg.Length) figure {
	const scaleWidth = 62
	low, high := h.limits()
	return figure{name, title, caption, figureWidth + 30, figureWidth - 30 + above, func(c draw.Canvas) {
		c = draw.Crop(c, 0, -scaleWidth, 0, -above)
		p.Draw(c)
		area := p.DataCanvas(c)
		bar := vg.Rectangle{Min: vg.Point{X: c.Max.X + 8, Y: area.Min.Y}, Max: vg.Point{X: c.Max.X + 16, Y: area.Max.Y}}
		ramp := make([]byte, 248)
		for i := range ramp {
			ramp[i] = byte(255 - i)
		}
		c.DrawImage(bar, raster(ramp, 1))
		style := lettering(8)
		style.YAlign = draw.YCenter
		for _, tick := range roundTicks(low, high) {
			c.FillText(style, vg.Point{X: bar.Max.X + 3, Y: bar.Min.Y + bar.Size().Y*vg.Length((tick.Value-low)/(high-low))}, tick.Label)
		}
		style = lettering(9)
		style.XAlign, style.YAlign, style.Rotation = draw.XCenter, draw.YBottom, math.Pi/2
		c.FillText(style, vg.Point{X: c.Max.X + scaleWidth, Y: area.Center().Y}, measure)
	}}
}

// contour draws the line along which a grid of values, laid out like a heat
// map's, crosses level. It reports whether there is such a line.
func contour(p *plot.Plot, values []float64, columns int, level float64) bool {
	var segments [][2][2]float64
	for at := range len(values) - columns {
		if at%columns == columns-1 {
			continue
		}
		corners := []int{at, at + 1, at + columns + 1, at + columns}
		var crossings [][2]float64
		for side, from := range corners {
			to := corners[(side+1)%4]
			if t := (level - values[from]) / (values[to] - values[from]); (values[from] < level) != (values[to] < level) && !math.IsNaN(t) {
				between := func(a, b int) float64 { return float64(a) + t*float64(b-a) }
				crossings = append(crossings, [2]float64{between(from%columns, to%columns), between(from/columns, to/columns)})
			}
		}
		for ; len(crossings) >= 2; crossings = crossings[2:] {
			segments = append(segments, [2][2]float64{crossings[0], crossings[1]})
		}
	}
	p.Add(painter(func(c draw.Canvas, x, y func(float64) vg.Length) {
		for _, s := range segments {
			c.StrokeLine2(stroke(translucent(hue(1), 150), 2.5), x(s[0][0]), y(s[0][1]), x(s[1][0]), y(s[1][1]))
		}
	}))
	return len(segments) > 0
}
