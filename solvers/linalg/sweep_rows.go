package linalg

import (
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// MulRows sets dst to m times src, both stored row after row, as far as the
// columns make whole groups of Lanes, and gives the number of columns done. It
// reads m once, where products with vectors would read it once for each column.
func MulRows(dst Dense[float64], m *network.Matrix, src Dense[float64]) (done int) {
	done = src.Cols - src.Cols%Lanes
	cuts := cutRows(m.Offsets, entryGrain/2)
	parallel.Each(len(cuts)-1, func(_, task int) {
		data, step := src.Data, src.RowStep
		for row := cuts[task]; row < cuts[task+1]; row++ {
			columns, values := m.Row(row)
			prefetchAfter(data, step, columns)
			for k := 0; k < done; k += Lanes {
				var a, b, c, d, e, f, g, h float64
				for at, w := range values[:len(columns)] {
					x := (*[Lanes]float64)(data[int(columns[at])*step+k:])
					a, b, c, d = a+w*x[0], b+w*x[1], c+w*x[2], d+w*x[3]
					e, f, g, h = e+w*x[4], f+w*x[5], g+w*x[6], h+w*x[7]
				}
				*(*[Lanes]float64)(dst.Data[row*dst.RowStep+k:]) = [Lanes]float64{a, b, c, d, e, f, g, h}
			}
		}
	})
	return done
}

// SolveCholesky overwrites x with the solution of R'R y = x, where Cholesky has left R in r.
func SolveCholesky(r Dense[float64], x []float64) {
	for k := range x {
		x[k] /= r.At(k, k)
		Axpy(x[k+1:], -x[k], r.Row(k)[k+1:])
	}
	for k := len(x) - 1; k >= 0; k-- {
		x[k] = (x[k] - Dot(x[k+1:], r.Row(k)[k+1:])) / r.At(k, k)
	}
}
