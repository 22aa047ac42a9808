package report

import (
	"bytes"
	"html/template"
	"io"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A figure's size in points: one column of a journal's page.
const (
	figureWidth  = 330
	figureHeight = 250
)

// A figure is one drawing, for the page and for a paper.
type figure struct {
	// name is the stem of its files. It never holds a user's text.
	name           string
	Title, Caption string
	width, height  vg.Length
	draw           func(draw.Canvas)
}

// chart is a figure of one plot, with its legend, if it has one, at the side where it hides nothing.
func chart(name, title, caption string, p *plot.Plot) figure {
	legend := p.Legend
	p.Legend = plot.NewLegend()
	legend.Left = true
	legendWidth := 1.15 * legend.Rectangle(draw.Canvas{}).Size().X // A reader's font may be wider.
	return figure{name, title, caption, figureWidth + legendWidth/2, figureHeight, func(c draw.Canvas) {
		if legendWidth > 0 {
			legend.Draw(draw.Crop(c, c.Size().X-legendWidth, 0, 0, -4))
			c = draw.Crop(c, 0, -legendWidth-8, 0, 0)
		}
		p.Draw(c)
	}}
}

func (f figure) drawOn(canvas vg.Canvas) {
	whole := draw.NewCanvas(canvas, f.width, f.height)
	whole.FillPolygon(shade(0), rectangle(0, 0, f.width, f.height))
	f.draw(draw.Crop(whole, 2, -6, 2, -6))
}

// svg is the figure as an svg element. The library escapes the text in it.
func (f figure) svg() (string, error) {
	canvas := vgsvg.New(f.width, f.height)
	f.drawOn(canvas)
	var buffer bytes.Buffer
	_, err := canvas.WriteTo(&buffer)
	_, element, _ := strings.Cut(buffer.String(), "<svg")
	// The library calls its PNG images JPEG, lets them shrink away from their place, and
	// names a font that few readers have. Arial has the same widths.
	return "<svg" + strings.NewReplacer(
		`xlink:href="data:image/jpg`, `preserveAspectRatio="none" xlink:href="data:image/png`,
		`style="font-family:Liberation Sans`, `style="font-family:Liberation Sans,Arial,sans-serif`,
	).Replace(element), err
}

// Inline is the figure for the page.
func (f figure) Inline() (template.HTML, error) {
	element, err := f.svg()
	return template.HTML(element), err
}

func (f figure) writeSVG(w io.Writer) error {
	element, err := f.svg()
	if err == nil {
		_, err = io.WriteString(w, element)
	}
	return err
}
