package network

// A Matrix is a square sparse matrix in compressed rows. Row i has the entries
// Offsets[i] to Offsets[i+1], with its columns rising and none repeated.
type Matrix struct {
	Offsets []int64
	Columns []int32
	Values  []float64
}

// Rows is the order of the matrix.
func (m *Matrix) Rows() int { return max(0, len(m.Offsets)-1) }

// Row is the columns and values of row i, without a copy.
func (m *Matrix) Row(i int) ([]int32, []float64) {
	lo, hi := m.Offsets[i], m.Offsets[i+1]
	return m.Columns[lo:hi], m.Values[lo:hi]
}
