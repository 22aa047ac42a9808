package report

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/coterie/coterie/host/result"
)

// pairs is the comparison of some networks, pair by pair. All but names and s may be nil.
type pairs struct {
	names                         []string
	s, effects, pValues, adjusted [][]float64
	dendrogram                    []result.Merge
	// groups colours each network.
	groups []int
}

// leafOrder lists the networks as the dendrogram has them, from left to right.
func (p pairs) leafOrder() []int {
	n := len(p.names)
	if len(p.dendrogram) != n-1 {
		return spread(n, n)
	}
	clusters := make([][]int, n, 2*n)
	for i := range n {
		clusters[i] = []int{i}
	}
	for _, merge := range p.dendrogram {
		if min(merge.Left, merge.Right) < 0 || max(merge.Left, merge.Right) >= len(clusters) {
			return spread(n, n)
		}
		clusters = append(clusters, slices.Concat(clusters[merge.Left], clusters[merge.Right]))
	}
	if order := clusters[len(clusters)-1]; len(order) == n {
		return order
	}
	return spread(n, n)
}

func (p pairs) figure(name, title string) figure {
	const band, treeHeight = 7, 50
	order := p.leafOrder()
	n := len(order)
	h := heatMap{}
	for _, i := range order {
		h.rows = append(h.rows, p.names[i])
		for _, j := range order {
			h.values = append(h.values, p.s[i][j])
		}
	}
	h.columns = h.rows
	caption := "Darker pairs differ more."
	if p.adjusted != nil && n <= maxAnnotated {
		caption += fmt.Sprintf(" Each cell has its p-value, adjusted for the number of pairs, with a star at %g or below.", result.TestLevel)
	}
	h.text = func(cell int) string {
		switch i, j := order[cell/n], order[cell%n]; {
		case i == j:
			return ""
		case p.adjusted == nil:
			return strconv.FormatFloat(p.s[i][j], 'g', 2, 64)
		case p.adjusted[i][j] <= result.TestLevel:
			return strconv.FormatFloat(p.adjusted[i][j], 'g', 1, 64) + "*"
		default:
			return strconv.FormatFloat(p.adjusted[i][j], 'g', 2, 64)
		}
	}
	plot, above := h.plot("", ""), vg.Length(band)
	withTree := n > 2 && len(p.dendrogram) == n-1
	if withTree {
		above += treeHeight
		caption += " The dendrogram shows the order in which they join."
	}
	plot.Add(painter(func(c draw.Canvas, x, _ func(float64) vg.Length) {
		for column, i := range order {
			if p.groups != nil {
				c.FillPolygon(hue(p.groups[i]), rectangle(x(float64(column)-0.5), c.Max.Y+2, x(float64(column)+0.5), c.Max.Y+band))
			}
		}
		if withTree {
			p.drawDendrogram(c, order, x, c.Max.Y+band+1, treeHeight-2)
		}
	}))
	return h.figure(name, title, caption, "dissimilarity S", plot, above)
}

func (p pairs) drawDendrogram(c draw.Canvas, order []int, x func(float64) vg.Length, base, height vg.Length) {
	tallest := 1e-300
	for _, merge := range p.dendrogram {
		tallest = max(tallest, merge.Height)
	}
	tips := make([]vg.Point, len(order))
	for column, leaf := range order {
		tips[leaf] = vg.Point{X: x(float64(column)), Y: base}
	}
	for _, merge := range p.dendrogram {
		if min(merge.Left, merge.Right) < 0 || max(merge.Left, merge.Right) >= len(tips) {
			return
		}
		left, right := tips[merge.Left], tips[merge.Right]
		top := base + 2 + (height-2)*vg.Length(max(0, merge.Height)/tallest)
		c.StrokeLines(stroke(ink(), 0.8), []vg.Point{left, {X: left.X, Y: top}, {X: right.X, Y: top}, right})
		tips = append(tips, vg.Point{X: (left.X + right.X) / 2, Y: top})
	}
}

func (p pairs) table() table {
	const maxPairs = 300
	t := table{Title: "Pair by pair", Caption: "A large p-value does not prove two networks alike.", Head: []string{"first", "second"}}
	var columns [][][]float64
	for i, values := range [][][]float64{p.s, p.effects, p.pValues, p.adjusted} {
		if values != nil {
			t.Head, columns = append(t.Head, []string{"S", "effect", "p-value", "adjusted"}[i]), append(columns, values)
		}
	}
	for i := range p.names {
		for j := i + 1; j < len(p.names); j++ {
			if len(t.Rows) == maxPairs {
				t.Caption += fmt.Sprintf(" These are the first %d pairs.", maxPairs)
				return t
			}
			row := []cell{{Text: p.names[i]}, {Text: p.names[j]}}
			for _, values := range columns {
				row = append(row, cell{Text: strconv.FormatFloat(values[i][j], 'g', 3, 64), Number: true})
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}

// cloudsFigure lays several networks' points over one another, a colour for each.
func cloudsFigure(name, title, caption string, names []string, clouds [][][]float32) (figure, bool) {
	var xys plotter.XYs
	var groups []int32
	p := newPlot("first coordinate", "second coordinate")
	clouds = clouds[:min(len(clouds), maxLegend)]
	// Taking a point of each in turn keeps the last network from covering the rest.
	for row := range maxPoints / max(2, len(clouds)) {
		for group, cloud := range clouds {
			if row >= len(cloud) || len(cloud[row]) == 0 {
				continue
			}
			point := plotter.XY{X: float64(cloud[row][0]), Y: float64(group) + 0.6*(float64(row%37)/37-0.5)}
			if len(cloud[row]) > 1 {
				point.Y = float64(cloud[row][1])
			} else {
				p.Y.Label.Text, p.Y.Tick.Marker = "", namedTicks(names[:len(clouds)])
			}
			xys, groups = append(xys, point), append(groups, int32(group))
		}
	}
	addPoints(p, xys, groups, func(group int) string { return names[group] })
	return chart(name, title, caption, p), len(xys) > 0
}
