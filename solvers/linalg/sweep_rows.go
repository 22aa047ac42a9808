package linalg

import (
	"github.com/coterie/coterie/framework/network"
	"github.com/coterie/coterie/framework/parallel"
)

// MulRows sets dst to m times src, both stored row after row without gaps, as far as the
// columns make whole groups of Lanes, and gives the number of columns done. It
// reads m once, where products with vectors would read it once for each column.
func MulRows(dst Dense[float64], m *network.Matrix, src Dense[float64]) (done int) {
	done = src.Cols - src.Cols%Lanes
	cuts := cutRows(m.Offsets, entryGrain/8)
	parallel.Each(len(cuts)-1, func(_, task int) {
		lo, hi := cuts[task], cuts[task+1]
		for k := 0; k < done; k += Lanes {
			gatherRows(dst.Data[lo*src.Cols+k:hi*src.Cols], src.Data[k:m.Rows()*src.Cols], src.Cols, m.Offsets[lo:hi+1], m.Columns, m.Values)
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
