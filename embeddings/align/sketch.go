package align

import (
	"gonum.org/v1/gonum/floats"

	"github.com/coterie/coterie/framework/network"
)

// A Sketch sums up points by the means of a few cells, as a k-d tree would cut them.
type Sketch struct {
	dim int
	// coords holds the points in units of the bandwidth, with each cell's together.
	coords []float64
	cells  []cell
}

type cell struct {
	lo, hi int
	mean   []float64
	// axis is the coordinate that varies most.
	axis int
	// blur is what the kernel loses by seeing the cell as one point.
	blur float64
}

// NewSketch starts a sketch of at least one point, for a kernel of this bandwidth.
func NewSketch(p *network.Points, bandwidth float64) *Sketch {
	s := &Sketch{dim: p.Dim, coords: floats.ScaleTo(make([]float64, len(p.Coords)), 1/bandwidth, p.Coords)}
	s.cells = append(s.cells, s.measure(0, p.Rows))
	return s
}

// Cells cuts the sketch until it has so many cells, or none can be cut. It gives
// their means in units of the bandwidth, row after row, and their shares of the points.
func (s *Sketch) Cells(count int) (means, shares []float64) {
	for len(s.cells) < count {
		worst := 0
		for i := range s.cells {
			if s.cells[i].blur > s.cells[worst].blur {
				worst = i
			}
		}
		if s.cells[worst].blur == 0 {
			break
		}
		s.cut(worst)
	}
	means, shares = make([]float64, 0, len(s.cells)*s.dim), make([]float64, len(s.cells))
	for i, c := range s.cells {
		means = append(means, c.mean...)
		shares[i] = float64(c.hi-c.lo) * float64(s.dim) / float64(len(s.coords))
	}
	return means, shares
}

func (s *Sketch) cut(at int) {
	c, dim := s.cells[at], s.dim
	middle, threshold := c.lo, c.mean[c.axis]
	for i := c.lo; i < c.hi; i++ {
		// Swapping always, and advancing only sometimes, spares a branch that cannot be predicted.
		row, first := s.coords[i*dim:][:dim], s.coords[middle*dim:][:dim]
		if row[c.axis] < threshold {
			middle++
		}
		for k := range row {
			row[k], first[k] = first[k], row[k]
		}
	}
	if middle == c.lo || middle == c.hi {
		s.cells[at].blur = 0
		return
	}
	s.cells[at] = s.measure(c.lo, middle)
	s.cells = append(s.cells, s.measure(middle, c.hi))
}

func (s *Sketch) measure(lo, hi int) cell {
	c := cell{lo: lo, hi: hi, mean: make([]float64, s.dim)}
	coords, count := s.coords[lo*s.dim:hi*s.dim], float64(hi-lo)
	var widest, total float64
	for k := range c.mean {
		var sum, squares float64
		origin := coords[k]
		for at := k; at < len(coords); at += s.dim {
			offset := coords[at] - origin
			sum, squares = sum+offset, squares+offset*offset
		}
		c.mean[k] = origin + sum/count
		spread := squares - sum*sum/count
		if total += spread; spread > widest {
			widest, c.axis = spread, k
		}
	}
	// Beyond the bandwidth a point is lost however far it lies, so outliers draw few cells.
	if total > 1e-8*count {
		c.blur = min(total, count)
	}
	return c
}
