package report

import (
	"image"
	"image/color"
	"io"
	"strings"
	"time"
	"unicode"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"
)

func (f figure) writePDF(w io.Writer) error {
	// Without the time of day and the order of maps, the same figure gives the same file.
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
	canvas := vgpdf.New(f.width, f.height)
	f.drawOn(mended{canvas})
	_, err := canvas.WriteTo(w)
	return err
}

// mended is the library's PDF canvas, made to draw as its SVG canvas does.
type mended struct{ *vgpdf.Canvas }

// SetColor keeps a translucent colour from being darkened: the canvas takes premultiplied channels for plain ones.
func (o mended) SetColor(c color.Color) {
	if c != nil {
		c = color.RGBA(color.NRGBAModel.Convert(c).(color.NRGBA))
	}
	o.Canvas.SetColor(c)
}

// DrawImage keeps an image from being drawn upside down, and with the opacity of the last line.
func (o mended) DrawImage(place vg.Rectangle, img image.Image) {
	o.Push()
	defer o.Pop()
	o.SetColor(color.Black)
	o.Translate(vg.Point{Y: place.Min.Y + place.Max.Y})
	o.Scale(1, -1)
	o.Canvas.DrawImage(place, img)
}

// FillString draws text beyond ASCII as shapes, since the canvas would read its bytes as Windows-1252.
func (o mended) FillString(face font.Face, at vg.Point, text string) {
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
