package report

import (
	"bytes"
	"html/template"
	"io"
	"strings"
	"time"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgpdf"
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
	legendWidth := legend.Rectangle(draw.Canvas{}).Size().X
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

func (f figure) writePDF(w io.Writer) error {
	// Without the time of day and the order of maps, the same figure gives the same file.
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
	canvas := vgpdf.New(f.width, f.height)
	f.drawOn(outlining{canvas})
	_, err := canvas.WriteTo(w)
	return err
}

// outlining draws text beyond ASCII as shapes, since the PDF canvas would read its bytes as Windows-1252.
type outlining struct{ *vgpdf.Canvas }

func (o outlining) FillString(face font.Face, at vg.Point, text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		o.Canvas.FillString(face, at, text)
		return
	}
	const em = 1024
	for _, letter := range text {
		// A letter that the font lacks has index 0, an empty box.
		index, _ := face.Face.GlyphIndex(nil, letter)
		segments, _ := face.Face.LoadGlyph(nil, index, fixed.I(em), nil)
		point := func(p fixed.Point26_6) vg.Point {
			return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / (64 * em)))
		}
		var path vg.Path
		var pen vg.Point
		for _, s := range segments {
			switch end := point(s.Args[0]); s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(end)
				pen = end
			case sfnt.SegmentOpLineTo:
				path.Line(end)
				pen = end
			default:
				// TrueType's curves are quadratic, and PDF's cubic.
				control, end := end.Scale(2.0/3), point(s.Args[1])
				path.CubeTo(control.Add(pen.Scale(1.0/3)), control.Add(end.Scale(1.0/3)), end)
				pen = end
			}
		}
		if len(path) > 0 {
			o.Fill(path)
		}
		at.X += face.Width(string(letter))
	}
}
