package network

import (
	"fmt"

	"github.com/coterie/coterie/framework/parallel"
)

// Points gives each node a position.
type Points struct {
	// Rows is the number of points, and Dim the length of each.
	Rows, Dim int
	// Coords holds the points row after row.
	Coords []float64
	// Values holds the signed eigenvalue, or the singular value, behind each
	// column. It is nil when the columns have none.
	Values []float64
	// Halves says that the first Dim/2 columns are left points, for edges that
	// leave a node, and the rest right points, for edges that reach it.
	Halves bool
}

// NewPoints is rows points at the origin of dim dimensions.
func NewPoints(rows, dim int) *Points {
	return &Points{Rows: rows, Dim: dim, Coords: parallel.Make[float64](rows * dim)}
}

// Row is point i, without a copy.
func (p *Points) Row(i int) []float64 { return p.Coords[i*p.Dim : (i+1)*p.Dim] }

// Width is the dimension of the points, or of each half.
func (p *Points) Width() int {
	if p.Halves {
		return p.Dim / 2
	}
	return p.Dim
}

// Validate reports the first way in which p is not so many finite points.
func (p *Points) Validate(rows int) error {
	switch {
	case p.Rows != rows:
		return fmt.Errorf("%d points for %d nodes", p.Rows, rows)
	case p.Dim < 1 || p.Dim > MaxNodes || len(p.Coords) != p.Rows*p.Dim:
		return fmt.Errorf("%d coordinates do not make %d points of dimension %d", len(p.Coords), p.Rows, p.Dim)
	case p.Values != nil && len(p.Values) != p.Dim:
		return fmt.Errorf("%d eigenvalues for dimension %d", len(p.Values), p.Dim)
	case p.Halves && p.Dim%2 != 0:
		return fmt.Errorf("dimension %d does not split into left and right halves", p.Dim)
	}
	if err := finite("eigenvalue", p.Values); err != nil {
		return err
	}
	return finite("coordinate", p.Coords)
}
