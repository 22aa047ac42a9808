package report

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 255}
}

// Colours of ink, from the darkest.
func ink() color.NRGBA   { return rgb(0x1f2933) }
func muted() color.NRGBA { return rgb(0x8a939e) }
func faint() color.NRGBA { return rgb(0xe6e9ed) }

// hues are Okabe and Ito's, which readers with any common colour blindness tell
// apart, with a dark yellow that shows on white and two more of Paul Tol's.
var hues = [...]uint32{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0x332288, 0x999933, 0x882255, 0x000000}

// hue is the colour of a group. A negative one, which is unassigned, is grey.
func hue(group int) color.NRGBA {
	if group < 0 {
		return muted()
	}
	return rgb(hues[group%len(hues)])
}

func css(c color.NRGBA) string { return fmt.Sprintf("#%02x%02x%02x", c.R, c.G, c.B) }

func translucent(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}

// glyph marks a group. Shapes take over where the hues repeat.
func glyph(group int, radius vg.Length) draw.GlyphStyle {
	shapes := []draw.GlyphDrawer{draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}, draw.CrossGlyph{}, draw.RingGlyph{}}
	return draw.GlyphStyle{Color: hue(group), Radius: radius, Shape: shapes[max(group, 0)/len(hues)%len(shapes)]}
}

// shade runs from white at 0 to dark blue at 1, steadily in lightness.
func shade(share float64) color.NRGBA {
	stops := []color.NRGBA{rgb(0xffffff), rgb(0xc6dbef), rgb(0x6baed6), rgb(0x2171b5), rgb(0x08306b)}
	if !(share > 0) {
		return stops[0]
	}
	position := min(share, 1) * float64(len(stops)-1)
	at := min(int(position), len(stops)-2)
	blend := func(a, b uint8) uint8 { return uint8(float64(a) + (position-float64(at))*(float64(b)-float64(a))) }
	from, to := stops[at], stops[at+1]
	return color.NRGBA{R: blend(from.R, to.R), G: blend(from.G, to.G), B: blend(from.B, to.B), A: 255}
}

// inkOn is the colour of text on a shade.
func inkOn(share float64) color.NRGBA {
	if share > 0.6 {
		return shade(0)
	}
	return ink()
}

func lettering(size vg.Length) text.Style {
	return text.Style{Color: ink(), Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

func stroke(c color.Color, width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: width}
}

func dashed(c color.Color) draw.LineStyle {
	return draw.LineStyle{Color: c, Width: 0.8, Dashes: []vg.Length{3, 2}}
}

// newPlot is an empty plot in the report's style.
func newPlot(xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = short(xLabel, 60), short(yLabel, 40)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = lettering(10).Font, lettering(9).Font
		axis.Label.TextStyle.Color, axis.Tick.Label.Color = ink(), ink()
		axis.LineStyle, axis.Tick.LineStyle = stroke(muted(), 0.5), stroke(muted(), 0.5)
		axis.Tick.Length, axis.Label.Padding, axis.Tick.Marker = 4, 4, plot.TickerFunc(roundTicks)
	}
	p.Legend.TextStyle, p.Legend.Top, p.Legend.ThumbnailWidth, p.Legend.Padding = lettering(9), true, 14, 2
	return p
}

// newChart is newPlot with light horizontal rules.
func newChart(xLabel, yLabel string) *plot.Plot {
	p := newPlot(xLabel, yLabel)
	p.Add(&plotter.Grid{Horizontal: stroke(faint(), 0.5)})
	return p
}

// roundTicks puts about five ticks at multiples of 1, 2 or 5 times a power of ten.
// The library's own favour the ends of the range over round numbers.
func roundTicks(low, high float64) []plot.Tick {
	step := math.Pow(10, math.Floor(math.Log10((high-low)/5)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > 6 {
			step *= factor
		}
	}
	var ticks []plot.Tick
	for i := range 8 {
		if at := (math.Ceil(low/step-1e-9) + float64(i)) * step; at <= high+1e-9*step {
			ticks = append(ticks, plot.Tick{Value: at, Label: strconv.FormatFloat(at+0, 'g', 9, 64)})
		}
	}
	return ticks
}

// wholeTicks are roundTicks for an axis that counts.
func wholeTicks(low, high float64) []plot.Tick {
	var ticks []plot.Tick
	for _, tick := range roundTicks(low, max(high, low+5)) {
		if tick.Value <= high && tick.Value == math.Trunc(tick.Value) {
			ticks = append(ticks, tick)
		}
	}
	return ticks
}

// namedTicks puts each name at its index.
func namedTicks(names []string) plot.Ticker {
	var ticks plot.ConstantTicks
	for _, at := range spread(len(names), 32) {
		ticks = append(ticks, plot.Tick{Value: float64(at), Label: short(names[at], 22)})
	}
	return ticks
}

// logarithmic gives an axis whose data are all above zero a scale of powers of ten.
func logarithmic(axis *plot.Axis) {
	axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.TickerFunc(func(low, high float64) []plot.Tick {
		var ticks []plot.Tick
		first, last := math.Round(math.Log10(low)), math.Round(math.Log10(high))
		for power := first; power <= last; power += math.Ceil((last - first) / 7) {
			ticks = append(ticks, plot.Tick{Value: math.Pow(10, power), Label: strconv.FormatFloat(math.Pow(10, power), 'g', 6, 64)})
		}
		return ticks
	})
	axis.Min = math.Pow(10, math.Floor(math.Log10(axis.Min)))
	axis.Max = max(math.Pow(10, math.Ceil(math.Log10(axis.Max))), 10*axis.Min)
}

// short fits a user's text on one line of at most limit characters.
func short(name string, limit int) string {
	letters := []rune(strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, name))
	if len(letters) > limit {
		return string(letters[:limit-1]) + "…"
	}
	return string(letters)
}

// A painter draws freely in a plot's data area. x and y turn data into positions.
type painter func(c draw.Canvas, x, y func(float64) vg.Length)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	paint(c, x, y)
}

// rectangle is the corners of a rectangle, the first again at the end.
func rectangle(x0, y0, x1, y1 vg.Length) []vg.Point {
	return []vg.Point{{X: x0, Y: y0}, {X: x1, Y: y0}, {X: x1, Y: y1}, {X: x0, Y: y1}, {X: x0, Y: y0}}
}

// raster is a grid of shades as an image, enlarged so that viewers do not blur its cells.
func raster(shades []byte, columns int) image.Image {
	palette := make(color.Palette, 256)
	for i := range palette {
		palette[i] = shade(float64(i) / 255)
	}
	rows := len(shades) / columns
	zoom := max(1, 480/max(rows, columns))
	img := image.NewPaletted(image.Rect(0, 0, columns*zoom, rows*zoom), palette)
	for y := range rows * zoom {
		for x := range columns * zoom {
			img.Pix[y*img.Stride+x] = shades[y/zoom*columns+x/zoom]
		}
	}
	return img
}
