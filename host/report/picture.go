package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/host/result"
)

// pictureVersion is the format of report.json.
const pictureVersion = 1

// Bounds on what a report keeps, whatever the size of the network.
const (
	maxPoints  = 1500
	maxMembers = 20_000
	maxTable   = 20
)

// A picture is report.json: what a report shows beyond result.json and tree.json.
type picture struct {
	Version   int        `json:"version"`
	Inputs    []string   `json:"inputs"`
	Notes     []string   `json:"notes,omitempty"`
	Matrix    *density   `json:"matrix,omitempty"`
	Scatter   *scatter   `json:"scatter,omitempty"`
	Members   *members   `json:"members,omitempty"`
	Confusion *confusion `json:"confusion,omitempty"`
	Compared  *compared  `json:"compared,omitempty"`
	// Overview is a spectrum of the report's own. Any Scatter then goes with it.
	Overview []float64 `json:"overview,omitempty"`
}

// A scatter is a sample of points, projected on a plane.
type scatter struct {
	X      []float32 `json:"x"`
	Y      []float32 `json:"y"`
	Groups []int32   `json:"groups"`
	// Dim is the points' own dimension.
	Dim int `json:"dim"`
}

// members is the nodes that a report lists, by community.
type members struct {
	Names  []string `json:"names"`
	Labels []int32  `json:"labels"`
}

// confusion counts the nodes of the largest communities (rows) in the largest true classes.
type confusion struct {
	Classes []string `json:"classes"`
	Counts  [][]int  `json:"counts"`
}

func pictureOf(r *result.Result) *picture {
	p := &picture{Version: pictureVersion, Inputs: inputsOf(r.Manifest), Notes: notesOf(r)}
	if r.Comparison != nil {
		p.Compared = comparedOf(r.Comparison)
		return p
	}
	groups := r.Labels
	if groups == nil && len(r.Truth) > 0 {
		groups = r.Truth[0].Labels.BySize()
	}
	if groups != nil {
		p.Matrix = densityOf(r.Data.Network, groups, subgroupsOf(r))
	}
	if r.Points != nil {
		p.Scatter = scatterOf(r.Points, groups)
	}
	if r.Labels != nil {
		p.Members = &members{}
		for _, node := range spread(len(r.Labels), maxMembers) {
			p.Members.Names, p.Members.Labels = append(p.Members.Names, r.Data.Names.At(node)), append(p.Members.Labels, r.Labels[node])
		}
		if len(r.Truth) > 0 {
			p.Confusion = confusionOf(r.Labels, r.Truth[0])
		}
	}
	return p
}

// subgroupsOf ranks each node's path in a hierarchy. It is nil for other results.
func subgroupsOf(r *result.Result) network.Labels {
	for _, column := range r.Columns {
		if column.Name == "path" && column.Classes != nil {
			sorted := slices.Sorted(slices.Values(column.Classes))
			rank := make([]int32, len(sorted))
			for label, path := range column.Classes {
				at, _ := slices.BinarySearch(sorted, path)
				rank[label] = int32(at)
			}
			ranks := slices.Clone(column.Labels)
			for node, label := range ranks {
				if label != network.Unassigned {
					ranks[node] = rank[label]
				}
			}
			return ranks
		}
	}
	return nil
}

// spread is at most limit indices, evenly spaced over [0, n).
func spread(n, limit int) []int {
	indices := make([]int, min(n, limit))
	for i := range indices {
		indices[i] = int(int64(i) * int64(n) / int64(len(indices)))
	}
	return indices
}

// scatterOf projects points on their two principal axes. One dimension is drawn against the node's index.
func scatterOf(points *network.Points, groups network.Labels) *scatter {
	const maxAxes = 64
	nodes := spread(points.Rows, maxPoints)
	if len(nodes) < 2 {
		return nil
	}
	sample := mat.NewDense(len(nodes), min(points.Dim, maxAxes), nil)
	for i, node := range nodes {
		copy(sample.RawRowView(i), points.Row(node))
	}
	plane := principalPlane(sample)
	s := &scatter{Dim: points.Dim, Groups: make([]int32, len(nodes))}
	for i, node := range nodes {
		x, y := float64(node), plane.At(i, 0)
		if points.Dim > 1 {
			x, y = plane.At(i, 0), plane.At(i, 1)
		}
		s.X, s.Y = append(s.X, drawable(x)), append(s.Y, drawable(y))
		if groups != nil {
			s.Groups[i] = groups[node]
		}
	}
	return s
}

func drawable(x float64) float32 { return float32(max(-math.MaxFloat32, min(x, math.MaxFloat32))) }

// principalPlane gives the rows their coordinates on the two axes of most variance, when they have more.
func principalPlane(rows *mat.Dense) mat.Matrix {
	_, dim := rows.Dims()
	if dim <= 2 {
		return rows
	}
	var covariance mat.SymDense
	var eigen mat.EigenSym
	stat.CovarianceMatrix(&covariance, rows, nil)
	if !eigen.Factorize(&covariance, true) {
		return rows
	}
	var vectors, plane mat.Dense
	eigen.VectorsTo(&vectors)
	axes := mat.NewDense(dim, 2, nil)
	axes.SetCol(0, mat.Col(nil, dim-1, &vectors))
	axes.SetCol(1, mat.Col(nil, dim-2, &vectors))
	plane.Mul(rows, axes)
	return &plane
}

func confusionOf(labels network.Labels, truth network.Labelling) *confusion {
	sizes := truth.Labels.Sizes()
	var classes []int
	for class, size := range sizes {
		if size > 0 {
			classes = append(classes, class)
		}
	}
	slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	classes = classes[:min(len(classes), maxTable)]
	counts := make([][]int, len(sizes))
	rows := min(len(labels.Sizes()), maxTable)
	for _, class := range classes {
		counts[class] = make([]int, rows)
	}
	for node, label := range labels {
		if class := truth.Labels[node]; label >= 0 && int(label) < rows && class >= 0 && counts[class] != nil {
			counts[class][label]++
		}
	}
	// Each class stands under its main community, so that agreement is a diagonal.
	main := func(class int) int {
		return slices.Index(counts[class], slices.Max(append(slices.Clip(counts[class]), 0)))
	}
	slices.SortStableFunc(classes, func(a, b int) int { return cmp.Compare(main(a), main(b)) })
	c := &confusion{Counts: make([][]int, rows)}
	for _, class := range classes {
		name := result.Grouped(class)
		if truth.Classes != nil {
			name = truth.Classes[class]
		}
		c.Classes = append(c.Classes, name)
		for row := range rows {
			c.Counts[row] = append(c.Counts[row], counts[class][row])
		}
	}
	return c
}
