package align

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

// A Map is a square matrix, row after row. It acts on points as rows, from the right.
type Map []float64

// Identity is the map that moves no point of dim dimensions.
func Identity(dim int) Map {
	m := make(Map, dim*dim)
	for k := range dim {
		m[k*dim+k] = 1
	}
	return m
}

// Dim is the dimension of the points that m takes.
func (m Map) Dim() int { return int(math.Sqrt(float64(len(m)))) }

// Inverse undoes an orthogonal map.
func (m Map) Inverse() Map {
	dim := m.Dim()
	inverse := make(Map, len(m))
	for at, v := range m {
		inverse[at%dim*dim+at/dim] = v
	}
	return inverse
}

// Apply is the points after the map.
func (m Map) Apply(p *network.Points) *network.Points {
	moved := *p
	moved.Coords = m.times(p.Coords, p.Dim)
	return &moved
}

func (m Map) times(rows []float64, dim int) []float64 {
	product := make([]float64, len(rows))
	for lo := 0; lo < len(rows); lo += dim {
		out := product[lo : lo+dim]
		for c, v := range rows[lo : lo+dim] {
			for e, entry := range m[c*dim:][:len(out)] {
				out[e] += v * entry
			}
		}
	}
	return product
}

// Nearest is the orthogonal map nearest to m. Where m is singular, it keeps as
// near to the identity as it can.
func (m Map) Nearest(halves bool) Map {
	dim := m.Dim()
	return shapeOf(&network.Points{Dim: dim, Halves: halves}).nearest(m, Identity(dim))
}

// A shape says which maps are allowed.
type shape struct {
	// width is the number of columns in a half, or all dim of them.
	dim, width int
	// groups are the columns of the first half that may mix.
	groups [][]int
}

func shapeOf(p *network.Points) *shape {
	s := &shape{dim: p.Dim, width: p.Width(), groups: make([][]int, 3)}
	for c := range s.width {
		sign := 0
		if p.Values != nil {
			sign = cmp.Compare(p.Values[c], 0)
		}
		s.groups[1+sign] = append(s.groups[1+sign], c)
	}
	s.groups = slices.DeleteFunc(s.groups, func(g []int) bool { return g == nil })
	return s
}

// turns reports whether there are maps other than flips.
func (s *shape) turns() bool { return len(s.groups) < s.width }

// flip reverses column c of the points that m takes, in both halves.
func (s *shape) flip(m Map, c int) {
	for k := c; k < s.dim; k += s.width {
		floats.Scale(-1, m[k*s.dim:(k+1)*s.dim])
	}
}

// nearest is the allowed map R with the greatest trace of R' cross. The allowed
// map tie decides the directions about which cross says nothing.
func (s *shape) nearest(cross []float64, tie Map) Map {
	m := make(Map, s.dim*s.dim)
	for _, group := range s.groups {
		size := len(group)
		block := make([]float64, size*size)
		s.visit(group, func(inBlock, inMap int) { block[inBlock] += cross[inMap] })
		if norm := floats.Norm(block, math.Inf(1)); norm > 0 {
			for i := range block {
				block[i] /= norm
			}
		}
		s.visit(group, func(inBlock, inMap int) { block[inBlock] += 1e-12 * tie[inMap] })
		block = polar(block, size)
		s.visit(group, func(inBlock, inMap int) { m[inMap] = block[inBlock] })
	}
	return m
}

// visit pairs each entry of a group's own square block with its place in a map, once for each half.
func (s *shape) visit(group []int, entry func(inBlock, inMap int)) {
	for half := 0; half < s.dim; half += s.width {
		for i, c := range group {
			for j, e := range group {
				entry(i*len(group)+j, (half+c)*s.dim+half+e)
			}
		}
	}
}
