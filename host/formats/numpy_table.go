package formats

import (
	"fmt"
	"io"
	"strconv"

	"github.com/coterie/coterie/framework/parallel"
)

// writeTable writes an array of one or two dimensions as CSV.
func (a *ndarray) writeTable(w io.Writer) error {
	if len(a.shape) < 1 || len(a.shape) > 2 || a.count == 0 || a.kind == 'S' || a.kind == 'U' {
		return fmt.Errorf("an array of shape %v is not a table of numbers", a.shape)
	}
	rows := int(a.shape[0])
	columns := a.count / rows
	return writeRows(w, nil, rows, columns, func(to []byte, row int) []byte {
		for column := range columns {
			at := row*columns + column
			if a.fortran {
				at = column*rows + row
			}
			if a.kind == 'f' {
				to = appendNumber(to, a.load(at, make([]float64, 1))[0])
			} else {
				to = strconv.AppendInt(to, a.load(at, make([]int64, 1))[0], 10)
			}
			to = append(to, ',')
		}
		return to[:len(to)-1]
	})
}

func (a *ndarray) dataRows() (rows, line int) { return int(a.shape[0]), 1 }

func (a *ndarray) fillPairs(p *pairColumns) bool {
	width := int(a.shape[1])
	if width < 2 || width > 3 || p.nodes[0] != 0 || p.nodes[1] != 1 || width == 3 && p.weight != 2 {
		return false
	}
	if width == 2 {
		p.Weights = nil
	}
	const grain = 1 << 10
	rows := int(a.shape[0])
	return parallel.Sum(rows, grain, func(lo, hi int) (failures float64) {
		var room [3 * grain]float64
		var ends [2 * grain]float64
		count, values := hi-lo, room[:(hi-lo)*width]
		down, across := width, 1
		if a.fortran {
			down, across = 1, count
			for column := range width {
				a.load(column*rows+lo, values[column*count:][:count])
			}
		} else {
			a.load(lo*width, values)
		}
		for i := range count {
			if ends[2*i], ends[2*i+1] = values[i*down], values[i*down+across]; width == 3 {
				p.Weights[lo+i] = values[i*down+2*across]
			}
		}
		_, whole := p.numberCodes(p.Members[2*lo:2*lo], ends[:2*count])
		return float64(flag(!whole))
	}) == 0
}
